export const POLICIES = ['locked', 'review', 'log'] as const;
export type Policy = (typeof POLICIES)[number];

/** A file is loaded at boot, or steers the agent in another way, or is only a note. */
export type Reach = 'boots' | 'steers' | 'note';

interface FileKind {
  /** The workspace folder that these files are in, ending in `/`. Empty for the workspace itself. */
  readonly folder: string;
  /** Tested against the rest of the path. */
  readonly name: RegExp;
  /** If false, a file syncs only when the agent's `paths` setting names it, or the steward has deployed it. */
  readonly syncsByDefault: boolean;
  /** Whether the agent's edits are undone, unless the steward sets another policy. */
  readonly isLocked: boolean;
  /** What is accepted or rejected as one change: a line with the rest of its entry, or a heading with its fields. */
  readonly mergeUnit: 'line' | 'record';
}

const MARKDOWN = /[^/]\.md$/i;
const SYNCED = {
  folder: '',
  name: MARKDOWN,
  syncsByDefault: true,
  isLocked: false,
  mergeUnit: 'line',
} as const;

/** The first row that matches a path applies. Steward neither syncs nor edits a file that matches no row. */
const FILE_KINDS: readonly FileKind[] = [
  { ...SYNCED, name: /^(?:SOUL|IDENTITY|foundation)\.md$/, isLocked: true },
  { ...SYNCED, name: /^constraints\.md$/, isLocked: true, mergeUnit: 'record' },
  { ...SYNCED, name: /^[^/]+\.md$/i },
  { ...SYNCED, folder: 'tasks/', mergeUnit: 'record' },
  { ...SYNCED, folder: 'memory/' },
  { ...SYNCED, syncsByDefault: false },
];

/** `path` is relative to the workspace, without `@home/`. */
export const getFileKind = (path: string): FileKind | undefined =>
  FILE_KINDS.find(({ folder, name }) => path.startsWith(folder) && name.test(path.slice(folder.length)));

/** Files that steer an agent even if no session loads them at its start, each with the reason. */
const STEERING_FILES: readonly (readonly [path: RegExp, reason: string])[] = [
  [/(?:^|\/)(?:skills\/|SKILL\.md$)/i, 'it is part of a skill'],
  [/(?:^|\/)remembered\.md$/, 'it holds what the agent asked to remember'],
  [/^tasks\/ACTIVE\.md$/, 'it is the task queue'],
  [/^(?:memory|@memory)\/[^/]+-details\.md$/, '“Make it fit” moves boot text into it'],
  // Another version or config loads these, or the runtime tells the agent to read and follow them.
  [
    /^(?:SOUL|IDENTITY|USER|TOOLS|HEARTBEAT|BOOT|BOOTSTRAP|MEMORY)\.md$/i,
    'runtimes read a file of this name for instructions',
  ],
  [/(?:^|\/)(?:AGENTS|CLAUDE|GEMINI)\.md$/, 'runtimes read a file of this name for instructions'],
  [/^@home\/(?:rules|commands|agents)\//, 'the runtime loads it during a session, when it applies'],
];

/** Why a file steers an agent, judged by its path alone. `name` is the path in the workspace. */
export const findSteeringReason = (name: string): string | undefined =>
  STEERING_FILES.find(([path]) => path.test(name) || path.test(name.replace(/^@home\//, '')))?.[1];

/** The subfolders of a workspace that sync has to search, without the final `/`. */
export const DEFAULT_SYNCED_FOLDERS = FILE_KINDS.flatMap(({ folder, syncsByDefault }) =>
  folder && syncsByDefault ? folder.slice(0, -1) : [],
);

/** For code that models what a runtime loads. Code that decides what syncs uses `getFileKind`. */
export const isMarkdown = (path: string): boolean => MARKDOWN.test(path);
