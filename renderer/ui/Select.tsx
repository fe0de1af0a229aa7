import { ChevronDown } from 'lucide-react';
import type { ReactNode } from 'react';
import { Field } from './Field.tsx';

interface Props<Value extends string> {
  readonly label: string;
  readonly id?: string;
  readonly value: Value;
  readonly options: readonly (readonly [value: Value, label: string])[];
  readonly onChange: (value: Value) => void;
}

export function Select<Value extends string>({ label, id, value, options, onChange }: Props<Value>): ReactNode {
  return (
    <span className="select">
      <select
        id={id}
        aria-label={label}
        value={value}
        onChange={(event) => onChange(options[event.target.selectedIndex]?.[0] ?? value)}
      >
        {options.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
      <ChevronDown />
    </span>
  );
}

export const toNameOptions = (members: readonly { name: string }[]): [string, string][] =>
  members.map(({ name }) => [name, name]);

export function SelectField<Value extends string>(props: Props<Value>): ReactNode {
  return <Field label={props.label}>{(id) => <Select {...props} id={id} />}</Field>;
}
