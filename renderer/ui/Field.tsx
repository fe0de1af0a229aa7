import { useId, type ReactNode } from 'react';

export function Field({
  label,
  hint,
  children,
}: {
  label: string;
  hint?: ReactNode;
  children: (id: string) => ReactNode;
}): ReactNode {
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
  readonly optional?: boolean;
  readonly onChange: (value: string) => void;
  /** A control beside the text, such as a button that fills it in. */
  readonly children?: ReactNode;
}

export function TextField({
  label,
  hint,
  value,
  placeholder,
  optional = false,
  onChange,
  children,
}: TextFieldProps): ReactNode {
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
            value={value}
            placeholder={placeholder}
            onChange={(event) => onChange(event.target.value)}
          />
          {children}
        </>
      )}
    </Field>
  );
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

export function TextAreaField({
  label,
  hint,
  value,
  placeholder,
  optional = false,
  isCode = false,
  isInvalid = false,
  onChange,
}: TextFieldProps & { isCode?: boolean; isInvalid?: boolean }): ReactNode {
  return (
    <Field label={label} hint={hint}>
      {(id) => (
        <textarea
          id={id}
          className={`input lines ${isCode ? 'code' : ''}`}
          required={!optional}
          aria-invalid={isInvalid}
          spellCheck={false}
          value={value}
          placeholder={placeholder}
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
