import { useId, useState, type ReactNode } from 'react';

interface Props {
  readonly label: string;
  readonly hint?: ReactNode;
  readonly children: (id: string) => ReactNode;
}

export function Field({ label, hint, children }: Props): ReactNode {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <div className="cluster">{children(id)}</div>
      {hint && <p>{hint}</p>}
    </div>
  );
}

export interface TextFieldProps {
  readonly label: string;
  readonly hint?: ReactNode;
  readonly value: string;
  readonly placeholder?: string;
  readonly type?: 'password';
  readonly optional?: boolean;
  readonly onChange: (value: string) => void;
  /** A control beside the text, such as a button that fills it in. */
  readonly children?: ReactNode;
}

export function TextField({ label, hint, optional = false, onChange, children, ...rest }: TextFieldProps): ReactNode {
  return (
    <Field label={label} hint={hint}>
      {(id) => (
        <>
          <input
            id={id}
            className="input"
            required={!optional}
            spellCheck={false}
            autoComplete="off"
            onChange={(event) => onChange(event.target.value)}
            {...rest}
          />
          {children}
        </>
      )}
    </Field>
  );
}

type BindField<Form> = <Key extends keyof Form>(key: Key) => { value: Form[Key]; onChange: (value: Form[Key]) => void };

/** The state of a form. `bind` returns the `value` and `onChange` props for one of its fields. */
export function useForm<Form>(initial: Form): [form: Form, bind: BindField<Form>, setForm: (form: Form) => void] {
  const [form, setForm] = useState(initial);
  return [
    form,
    (key) => ({ value: form[key], onChange: (value) => setForm((old) => ({ ...old, [key]: value })) }),
    setForm,
  ];
}

interface NumberFieldProps {
  readonly label: string;
  readonly placeholder: string;
  readonly value: number | undefined;
  readonly onChange: (value: number | undefined) => void;
}

/** The input is uncontrolled, because writing the number back would destroy a half-typed value such as "0.". */
export function NumberField({ label, placeholder, value, onChange }: NumberFieldProps): ReactNode {
  return (
    <Field label={label}>
      {(id) => (
        <input
          id={id}
          className="input"
          type="number"
          min={0}
          step="any"
          placeholder={placeholder}
          defaultValue={value}
          onChange={({ target: { valueAsNumber } }) => onChange(valueAsNumber >= 0 ? valueAsNumber : undefined)}
        />
      )}
    </Field>
  );
}

type TextAreaProps = TextFieldProps & { isCode?: boolean; 'aria-invalid'?: boolean };

export function TextAreaField({ label, hint, optional, isCode, onChange, ...rest }: TextAreaProps): ReactNode {
  return (
    <Field label={label} hint={hint}>
      {(id) => (
        <textarea
          id={id}
          className={`input lines ${isCode ? 'code' : ''}`}
          required={!optional}
          spellCheck={false}
          {...rest}
          onChange={(event) => onChange(event.target.value)}
        />
      )}
    </Field>
  );
}

interface ChoiceProps {
  /** Makes it a radio button of this group. Without it, it is a checkbox. */
  readonly group?: string;
  readonly isCard?: boolean;
  readonly checked: boolean;
  readonly onChange: (checked: boolean) => void;
  readonly children: ReactNode;
}

export function Choice({ group, isCard = false, checked, onChange, children }: ChoiceProps): ReactNode {
  return (
    <label className={isCard ? 'choice card' : 'choice'}>
      <input
        type={group ? 'radio' : 'checkbox'}
        name={group}
        checked={checked}
        onChange={(event) => onChange(event.target.checked)}
      />
      {children}
    </label>
  );
}
