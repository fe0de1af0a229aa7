import type { LimitKind, LimitSetting, Profile } from '../common/boot/boot.ts';
import { limitsOf } from './budget.ts';
import type { Release } from './releases.ts';

export function limitSettings(release: Release): Profile['limits'] {
  const setting = (kind: LimitKind, key: string, which: 'file' | 'total'): LimitSetting => ({
    valueIn: (settings) => limitsOf(release, settings)[which],
    line(value, settings) {
      const isOwn = release.perAgentLimits && settings.own?.[kind] !== undefined;
      return `"${key}": ${value}, // in ${isOwn ? 'this agent’s own entry under "agents"' : 'agents.defaults'}`;
    },
  });
  return {
    fileLimit: setting('fileLimit', 'bootstrapMaxChars', 'file'),
    totalLimit: setting('totalLimit', 'bootstrapTotalMaxChars', 'total'),
  };
}
