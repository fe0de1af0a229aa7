import { StewardError, sure } from '../../errors.ts';
import type { Oddity, Session } from '../boot.ts';

/** How one OpenClaw release boots. Lengths are UTF-16 code units. */
export interface Release {
  readonly version: string;
  /** The root files, in the order in which they take from the budget. */
  readonly files: readonly string[];
  /** Files that leave no placeholder when they are missing. */
  readonly optional: readonly string[];
  readonly retired: Readonly<Record<string, string>>;
  readonly lowerCaseMemory: boolean;
  /** The only base names that these sessions load. */
  readonly only: Partial<Record<Session, readonly string[]>>;
  readonly noMemoryIn: readonly Session[];
  /** Base names in the order of the prompt, where that is not the budget's. */
  readonly promptOrder?: readonly string[];
  readonly fileLimit: number;
  readonly totalLimit: number;
  readonly ceilings: Readonly<Record<string, number>>;
  readonly perAgentLimits: boolean;
  readonly cut: 'marker-on-top' | 'marker-inside';
  readonly digest: boolean;
  readonly tidies: boolean;
  /** Whether BOOTSTRAP.md counts only until first-run setup is done. */
  readonly tracksSetup: boolean;
  readonly injectionSetting: boolean;
  readonly rereadsEachTurn: boolean;
  /** What stands in for a file that is refused; null where it passes for missing. */
  readonly refusals: Partial<Record<Oddity, string | null>>;
  readonly compaction: {
    readonly byDefault: boolean;
    readonly limit: number;
    readonly settable: boolean;
    readonly dash: string;
  };
  /** The lines above the files, each with the base name that must be loaded for it to show. */
  readonly preamble: readonly (readonly [line: string, needs?: string])[];
}

const CORE_FIVE = ['AGENTS.md', 'SOUL.md', 'TOOLS.md', 'IDENTITY.md', 'USER.md'];
const LINKED = '[UNREADABLE: symlink path component not allowed]';

const MARCH: Omit<Release, 'version'> = {
  files: [...CORE_FIVE, 'HEARTBEAT.md', 'BOOTSTRAP.md', 'MEMORY.md'],
  optional: ['MEMORY.md'],
  retired: {},
  lowerCaseMemory: true,
  only: { subagent: CORE_FIVE, cron: CORE_FIVE },
  noMemoryIn: [],
  fileLimit: 20_000,
  totalLimit: 150_000,
  ceilings: {},
  perAgentLimits: false,
  cut: 'marker-on-top',
  digest: false,
  tidies: false,
  tracksSetup: false,
  injectionSetting: false,
  rereadsEachTurn: false,
  refusals: { 'too-large': null, unreadable: null, 'link-outside': null, 'hard-link': null },
  compaction: { byDefault: true, limit: 3_000, settable: false, dash: '—' },
  preamble: [
    ['The following project context files have been loaded:'],
    [
      'If SOUL.md is present, embody its persona and tone. Avoid stiff, generic replies; follow its guidance unless higher-priority instructions override it.',
      'soul.md',
    ],
  ],
};

const SEPTEMBER: Omit<Release, 'version'> = {
  files: ['AGENTS.md', 'SOUL.md', 'IDENTITY.md', 'USER.md', 'BOOTSTRAP.md', 'MEMORY.md'],
  optional: ['USER.md', 'MEMORY.md'],
  retired: { 'TOOLS.md': '2026.8.1', 'HEARTBEAT.md': '2026.8.1' },
  lowerCaseMemory: false,
  only: { subagent: ['AGENTS.md'], cron: ['AGENTS.md', 'SOUL.md', 'IDENTITY.md', 'USER.md'] },
  noMemoryIn: ['group', 'channel'],
  promptOrder: ['AGENTS.md', 'SOUL.md', 'IDENTITY.md', 'USER.md', 'TOOLS.md', 'BOOTSTRAP.md', 'MEMORY.md'],
  fileLimit: 20_000,
  totalLimit: 60_000,
  ceilings: { 'USER.md': 4_000 },
  perAgentLimits: true,
  cut: 'marker-inside',
  digest: true,
  tidies: true,
  tracksSetup: true,
  injectionSetting: true,
  rereadsEachTurn: true,
  refusals: {
    'too-large': '[UNREADABLE: File exceeds 2097152 bytes]',
    unreadable: '[UNREADABLE: permission denied]',
    'link-inside': LINKED,
    'link-outside': LINKED,
    'hard-link': '[UNREADABLE: hardlinked path not allowed]',
  },
  compaction: { byDefault: false, limit: 1_800, settable: true, dash: '-' },
  preamble: [
    ['Loaded project context:'],
    ['SOUL.md: persona/tone. Follow it unless higher-priority instructions override.', 'soul.md'],
    [
      'MEMORY.md: durable non-profile facts and decisions; use when relevant unless higher-priority instructions override.',
      'memory.md',
    ],
    [
      'USER.md: durable user preferences and profile directives; follow unless higher-priority instructions override.',
      'user.md',
    ],
  ],
};

/** The recorded releases, oldest first. */
export const RELEASES: readonly Release[] = [
  { version: '2026.3.13', ...MARCH },
  { version: '2026.3.22', ...MARCH },
  { version: '2026.9.6', ...SEPTEMBER },
];

export const MAX_FILE_BYTES = 2_097_152;
export const VERSION = /^(\d{4})\.(\d{1,2})\.(\d{1,2})(?:-[\w.]+)?$/;

/** Versions are dates, so their distance is about a number of days. */
function dayOf(version: string): number {
  const [, year, month, day] = VERSION.exec(version) ?? [];
  if (!year) {
    throw new StewardError(
      'invalid',
      `"${version}" is not an OpenClaw version.`,
      'Write it as `openclaw --version` prints it, such as openclaw@2026.9.6.',
    );
  }
  return (Number(year) * 12 + Number(month)) * 40 + Number(day);
}

export function nearestRelease(version: string): Release {
  const distance = (release: Release): number => Math.abs(dayOf(release.version) - dayOf(version));
  return sure(RELEASES.toSorted((a, b) => distance(a) - distance(b))[0]);
}

/** The first release with the guard is not known, only its month: erring early merely makes an edit wait. */
export const guardsMemory = (version: string): boolean => dayOf(version) >= dayOf('2026.8.0');
