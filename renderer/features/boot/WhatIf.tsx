import { useState, type ReactNode } from 'react';
import type { Forecast } from '../../../shared/preview/boot/forecast.ts';
import { LIMIT_KINDS, LIMIT_LABELS, type BootLimits } from '../../../shared/runtimes/common/boot/boot.ts';
import { findRuntime, withRuntimeVersion, type RuntimeSpec } from '../../../shared/runtimes/runtimes.ts';
import type { PreviewOverrides } from '../../state/boot.ts';
import { NumberField } from '../../ui/Field.tsx';

interface Props {
  readonly real: Forecast;
  readonly overrides: PreviewOverrides;
  readonly onChange: (next: PreviewOverrides) => void;
}

/** Previews other limits or another version, on this screen only. `real` is the boot without these overrides. */
export function WhatIf({ real, overrides, onChange }: Props): ReactNode {
  const { profile, source } = real;
  const [version, setVersion] = useState('');
  const kinds = LIMIT_KINDS.filter((kind) => profile.limits[kind]);
  const parseVersion = (typed: string): RuntimeSpec | undefined => {
    const spec = withRuntimeVersion(profile.runtime, typed.trim());
    return spec === profile.runtime ? undefined : spec;
  };

  function setLimit(kind: keyof BootLimits, value: number | undefined): void {
    const { [kind]: _, ...others } = overrides.limits ?? {};
    onChange({ ...overrides, limits: value && value >= 1 ? { ...others, [kind]: Math.floor(value) } : others });
  }

  return (
    <section className="what-if" aria-label="What if">
      {kinds.map((kind) => {
        const now = profile.limits[kind]?.getValue(source.settings) ?? Infinity;
        return (
          <NumberField
            key={kind}
            label={`What if ${LIMIT_LABELS[kind]} were`}
            placeholder={now === Infinity ? 'none' : String(now)}
            value={overrides.limits?.[kind]}
            onChange={(value) => setLimit(kind, value)}
          />
        );
      })}
      {Boolean(findRuntime(profile)?.versions.length) && (
        <label className="field">
          <span>What if the version were</span>
          <input
            className="input"
            placeholder={profile.version}
            spellCheck={false}
            aria-invalid={version.trim() !== '' && !parseVersion(version)}
            value={version}
            onChange={({ target: { value } }) => {
              setVersion(value);
              onChange({ ...overrides, runtime: parseVersion(value) });
            }}
          />
        </label>
      )}
      <p className="muted">
        {kinds.length === 0 ? `No setting changes ${profile.title}’s limits. ` : `Limits are in ${profile.unit}. `}
        Nothing is saved.
      </p>
    </section>
  );
}
