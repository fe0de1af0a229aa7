export const POLICIES = ['locked', 'review', 'log'] as const;
export type Policy = (typeof POLICIES)[number];

interface FileKind {
  /** The workspace folder that these files are in, ending in `/`. Empty for the workspace itself. */
  readonly folder: string;
  /** Tested against the rest of the path. */
  readonly name: RegExp;
  /** If false, a file syncs only when the agent's `paths` setting names it, or the steward has deployed it. */
  readonly syncsByDefault: boolean;
  readonly defaultPolicy: Policy;
  /** What is accepted or rejected as one change: a line with the rest of its entry, or a heading with its fields. */
  readonly mergeUnit: 'line' | 'record';
}

const MARKDOWN = /[^/]\.md$/i;
const SYNCED = {
  folder: '',
  name: MARKDOWN,
  syncsByDefault: true,
  defaultPolicy: 'review',
  mergeUnit: 'line',
} as const;

/** The first row that matches a path applies. Steward neither syncs nor edits a file that matches no row. */
const FILE_KINDS: readonly FileKind[] = [
  { ...SYNCED, name: /^(?:SOUL|IDENTITY|foundation)\.md$/, defaultPolicy: 'locked' },
  { ...SYNCED, name: /^constraints\.md$/, defaultPolicy: 'locked', mergeUnit: 'record' },
  { ...SYNCED, name: /^[^/]+\.md$/i },
  { ...SYNCED, folder: 'tasks/', mergeUnit: 'record' },
  // "Make it fit" moves reviewed text to a details file, and the agent's edits to it still need review.
  { ...SYNCED, folder: 'memory/', name: /^(?:shared|[^/]+-details)\.md$/ },
  { ...SYNCED, folder: 'memory/', defaultPolicy: 'log' },
  { ...SYNCED, syncsByDefault: false },
];

/** `path` is relative to the workspace, without `@home/`. */
export const getFileKind = (path: string): FileKind | undefined =>
  FILE_KINDS.find(({ folder, name }) => path.startsWith(folder) && name.test(path.slice(folder.length)));

/** The subfolders of a workspace that sync has to search, without the final `/`. */
export const DEFAULT_SYNCED_FOLDERS = FILE_KINDS.flatMap(({ folder, syncsByDefault }) =>
  folder && syncsByDefault ? folder.slice(0, -1) : [],
);

/** For code that models what a runtime loads. Code that decides what syncs uses `getFileKind`. */
export const isMarkdown = (path: string): boolean => MARKDOWN.test(path);
