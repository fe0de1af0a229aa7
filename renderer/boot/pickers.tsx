import type { ReactNode } from 'react';
import { SESSION_NAMES, SESSIONS } from '../../shared/boot/boot.ts';
import { knownSpecs, profileFor, specOf, titleOf } from '../../shared/boot/runtimes.ts';
import { Select } from '../ui/Select.tsx';
import { useBoot } from './store.ts';

export function SessionPicker(): ReactNode {
  const session = useBoot((state) => state.session);
  const options = SESSIONS.map((each) => [each, SESSION_NAMES[each]] as const);
  return (
    <Select
      label="Session"
      value={session}
      options={options}
      onChange={(next) => useBoot.setState({ session: next })}
    />
  );
}

/** `also` is a version to offer though it was not recorded. */
export const runtimeOptions = (...also: readonly string[]): (readonly [string, string])[] =>
  [...new Set([...knownSpecs(), ...also.map((spec) => specOf(profileFor(spec)))])].map((spec) => [
    spec,
    titleOf(profileFor(spec)),
  ]);

export function RuntimePicker({
  id,
  value,
  own,
  onChange,
}: {
  id?: string;
  value: string;
  own: string;
  onChange: (runtime: string) => void;
}): ReactNode {
  return (
    <Select
      id={id}
      label="Runtime"
      value={specOf(profileFor(value))}
      options={runtimeOptions(own, value)}
      onChange={onChange}
    />
  );
}
