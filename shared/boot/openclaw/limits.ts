import type { LimitKind, LimitSetting, Profile } from '../boot.ts';
import { limitsOf } from './budget.ts';
import type { Release } from './releases.ts';

export function limitSettings(release: Release): Profile['limits'] {
  const setting = (kind: LimitKind, key: string, which: 'file' | 'total'): LimitSetting => ({
    valueIn: (settings) => limitsOf(release, settings)[which],
    line: (value, settings) =>
      release.perAgentLimits && settings.own?.[kind] !== undefined
        ? `"${key}": ${value}  // in this agent's own entry under "agents"`
        : `"agents": { "defaults": { "${key}": ${value} } }`,
  });
  return {
    fileLimit: setting('fileLimit', 'bootstrapMaxChars', 'file'),
    totalLimit: setting('totalLimit', 'bootstrapTotalMaxChars', 'total'),
  };
}
