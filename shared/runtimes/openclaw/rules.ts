// OpenClaw's boot rules: those of the first release, and what each later release changes.
import type { SessionKind } from '../../base/sessions.ts';
import type { SkipReason } from '../common/boot/boot.ts';

/** Everything that differs between the boots of OpenClaw's releases. Lengths are UTF-16 code units. */
export interface OpenClawRules {
  /** The root files, in the order in which they use the budget. */
  readonly files: readonly string[];
  /** Files that leave no placeholder when they are missing. */
  readonly optionalFiles: readonly string[];
  /** Files that are no longer loaded, each with the release that stopped it. */
  readonly retiredFiles: Readonly<Record<string, string>>;
  readonly readsLowerCaseMemory: boolean;
  /** For a session kind that loads only some files: their base names. */
  readonly filesBySession: Partial<Record<SessionKind, readonly string[]>>;
  readonly sessionsWithoutMemory: readonly SessionKind[];
  /** Whether HEARTBEAT.md is left out once the config turns the heartbeat off. */
  readonly hasHeartbeatSetting: boolean;
  /** BOOTSTRAP.md is an ordinary file, or uses budget but is never shown, or loads only until first-run setup is done. */
  readonly setupFileMode: 'plain' | 'hidden' | 'until-done';
  /** Files that OpenClaw creates from a template if they are missing from a workspace that is set up. */
  readonly templateFiles: readonly string[];
  readonly hasInjectionSetting: boolean;
  readonly rereadsEachTurn: boolean;
  /** The placeholder for a refused file. Null if the file is treated as missing. */
  readonly refusalTexts: Partial<Record<SkipReason, string | null>>;

  readonly fileLimit: number;
  readonly totalLimit: number;
  readonly fixedLimits: Readonly<Record<string, number>>;
  readonly hasAgentLimits: boolean;
  readonly cut: 'marker-on-top' | 'marker-inside';
  /** Whether a cut avoids splitting surrogate pairs. Otherwise half a pair uses budget, and is then deleted. */
  readonly keepsSurrogatePairs: boolean;
  /** The digest of a cut AGENTS.md. `framed` also includes the prose above a line, skips fences and has Chinese keywords. */
  readonly digest: 'none' | 'bare' | 'framed';

  /** OpenClaw's default heartbeat prompt, which it deletes from any file that quotes it. */
  readonly stockPrompt?: RegExp;
  readonly squeezesBlankLines: boolean;
  readonly sendsLf: boolean;
  /** Whether the last file in the prompt loses the white space that a clipped marker or a deletion leaves at its end. */
  readonly trimsLastFile: boolean;
  /** Base names in prompt order, if that differs from budget order. Files with the same name are sorted by path. */
  readonly promptOrder?: readonly string[];
  /** Files with these base names stay in budget order, and are not sorted by path. */
  readonly unsortedFiles: readonly string[];
  /** Base names that come later in the prompt, under a heading of their own. */
  readonly dynamicFiles: readonly string[];
  /** The lines above the files. A line with a base name appears only if that file is loaded. */
  readonly preamble: readonly (readonly [line: string, needs?: string])[];

  /** A refresh repeats sections of AGENTS.md after a compaction. Whether it does so even if the config names no section. */
  readonly refreshesByDefault: boolean;
  readonly refreshLimit: number;
  readonly hasRefreshLimitSetting: boolean;
  readonly refreshDash: string;
}

export interface RuleChange extends Partial<OpenClawRules> {
  readonly version: string;
  /** `read` means that the change was only read in the source code. `version` is then the first release that has it. */
  readonly evidence: 'recorded' | 'read';
}

const CORE_FILES = ['AGENTS.md', 'SOUL.md', 'TOOLS.md', 'IDENTITY.md', 'USER.md'];
const SYMLINK_REFUSAL = '[UNREADABLE: symlink path component not allowed]';
const LOADED_PREAMBLE = ['The following project context files have been loaded:'] as const;
const PERSONA_PREAMBLE = [
  'SOUL.md: persona/tone. Follow it unless higher-priority instructions override.',
  'soul.md',
] as const;

/** The release that stopped loading TOOLS.md and HEARTBEAT.md, and began to migrate them. */
export const TOOLS_RETIRED_VERSION = '2026.8.1';

export const FIRST_RULES: OpenClawRules = {
  files: [...CORE_FILES, 'HEARTBEAT.md', 'BOOTSTRAP.md', 'MEMORY.md'],
  optionalFiles: ['MEMORY.md'],
  retiredFiles: {},
  readsLowerCaseMemory: true,
  filesBySession: { subagent: CORE_FILES, cron: CORE_FILES },
  sessionsWithoutMemory: [],
  hasHeartbeatSetting: false,
  setupFileMode: 'plain',
  templateFiles: [...CORE_FILES, 'HEARTBEAT.md'],
  hasInjectionSetting: false,
  rereadsEachTurn: false,
  refusalTexts: { 'too-large': null, unreadable: null, 'link-outside': null, 'hard-link': null },
  fileLimit: 20_000,
  totalLimit: 150_000,
  fixedLimits: {},
  hasAgentLimits: false,
  cut: 'marker-on-top',
  keepsSurrogatePairs: false,
  digest: 'none',
  squeezesBlankLines: false,
  sendsLf: false,
  trimsLastFile: false,
  unsortedFiles: [],
  dynamicFiles: [],
  preamble: [
    LOADED_PREAMBLE,
    [
      'If SOUL.md is present, embody its persona and tone. Avoid stiff, generic replies; follow its guidance unless higher-priority instructions override it.',
      'soul.md',
    ],
  ],
  refreshesByDefault: true,
  refreshLimit: 3_000,
  hasRefreshLimitSetting: false,
  refreshDash: '—',
};

/** Oldest first. */
export const RULE_CHANGES: readonly RuleChange[] = [
  { version: '2026.3.13', evidence: 'recorded' },
  { version: '2026.3.22', evidence: 'recorded' },
  {
    version: '2026.4.5',
    evidence: 'read',
    promptOrder: ['AGENTS.md', 'SOUL.md', 'IDENTITY.md', 'USER.md', 'TOOLS.md', 'BOOTSTRAP.md', 'MEMORY.md'],
    dynamicFiles: ['HEARTBEAT.md'],
    refreshDash: '-',
  },
  {
    version: '2026.4.10',
    evidence: 'read',
    hasHeartbeatSetting: true,
    hasInjectionSetting: true,
    squeezesBlankLines: true,
    stockPrompt:
      /Default heartbeat prompt:\n`Read HEARTBEAT\.md if it exists \(workspace context\)\. Follow it strictly\. Do not infer or repeat old tasks from prior chats\. If nothing needs attention, reply HEARTBEAT_OK\.`/g,
  },
  {
    version: '2026.4.15',
    evidence: 'recorded',
    fileLimit: 12_000,
    totalLimit: 60_000,
    refreshLimit: 1_800,
    hasRefreshLimitSetting: true,
  },
  { version: '2026.4.20', evidence: 'read', cut: 'marker-inside', setupFileMode: 'hidden' },
  { version: '2026.4.21', evidence: 'recorded' },
  { version: '2026.4.23', evidence: 'read', readsLowerCaseMemory: false },
  { version: '2026.4.27', evidence: 'read', rereadsEachTurn: true },
  {
    version: '2026.5.12',
    evidence: 'read',
    setupFileMode: 'until-done',
    sendsLf: true,
    preamble: [LOADED_PREAMBLE, PERSONA_PREAMBLE],
  },
  {
    version: '2026.5.18',
    evidence: 'read',
    hasAgentLimits: true,
    preamble: [
      LOADED_PREAMBLE,
      PERSONA_PREAMBLE,
      [
        'MEMORY.md: durable user preferences and behavior guidance. Keep following it throughout the session unless higher-priority instructions override.',
        'memory.md',
      ],
    ],
  },
  {
    version: '2026.5.22',
    evidence: 'recorded',
    digest: 'bare',
    filesBySession: { subagent: ['AGENTS.md', 'TOOLS.md'], cron: CORE_FILES },
  },
  { version: '2026.5.28', evidence: 'read', refreshesByDefault: false },
  { version: '2026.6.1', evidence: 'recorded', fileLimit: 20_000 },
  { version: '2026.7.33', evidence: 'read', keepsSurrogatePairs: true },
  {
    version: TOOLS_RETIRED_VERSION,
    evidence: 'recorded',
    files: ['AGENTS.md', 'SOUL.md', 'IDENTITY.md', 'USER.md', 'BOOTSTRAP.md', 'MEMORY.md'],
    optionalFiles: ['USER.md', 'MEMORY.md'],
    retiredFiles: { 'TOOLS.md': TOOLS_RETIRED_VERSION, 'HEARTBEAT.md': TOOLS_RETIRED_VERSION },
    filesBySession: { subagent: ['AGENTS.md'], cron: ['AGENTS.md', 'SOUL.md', 'IDENTITY.md', 'USER.md'] },
    sessionsWithoutMemory: ['group', 'channel'],
    templateFiles: ['AGENTS.md'],
    refusalTexts: {
      'too-large': '[UNREADABLE: File exceeds 2097152 bytes]',
      unreadable: '[UNREADABLE: permission denied]',
      'link-inside': SYMLINK_REFUSAL,
      'link-outside': SYMLINK_REFUSAL,
      'hard-link': '[UNREADABLE: hardlinked path not allowed]',
    },
    fixedLimits: { 'USER.md': 4_000 },
    stockPrompt:
      /Default heartbeat prompt:\r?\n`(?:Read HEARTBEAT\.md if it exists|Follow the heartbeat monitor scratch context when provided\.)[^`\r\n]*HEARTBEAT_OK\.`/g,
    preamble: [
      ['Loaded project context:'],
      PERSONA_PREAMBLE,
      [
        'MEMORY.md: durable non-profile facts and decisions; use when relevant unless higher-priority instructions override.',
        'memory.md',
      ],
      [
        'USER.md: durable user preferences and profile directives; follow unless higher-priority instructions override.',
        'user.md',
      ],
    ],
  },
  { version: '2026.9.3', evidence: 'recorded', trimsLastFile: true },
  { version: '2026.9.5', evidence: 'read', digest: 'framed' },
  { version: '2026.9.6', evidence: 'recorded', unsortedFiles: ['USER.md'] },
];
