const MIB = 1024 * 1024;

/** Each is far above real use: the largest workspace seen has 1,462 memory files, and its largest file is 342 KB. */
export const LIMITS = {
  fileBytes: 4 * MIB,
  /** One of Steward's own records: a decision, or a manifest with its held changes. */
  recordBytes: 128 * MIB,
  workspaceFiles: 20_000,
  workspaceBytes: 256 * MIB,
  fleetFiles: 200_000,
  fleetBytes: 1024 * MIB,
  /** Entries of any kind looked at while listing a folder, so that opening `/` ends quickly. */
  folderEntries: 200_000,
  /** A file of the greatest size still fits when JSON writes each of its bytes as six. */
  requestBytes: 32 * MIB,
  /** Of constraints.md, and of the file of tasks. Each line costs far more to read than its few bytes suggest. */
  recordLines: 50_000,
  /** Each is tried against all that its constraint matches. */
  examples: 100,
  configCharacters: 500_000,
  /** YAML looks each up in the whole file. */
  configAliases: 500,
  /** Each is told of all the others. */
  agents: 1_000,
  reportCharacters: 100_000,
  tokenCharacters: 100_000,
  /** Past this, typing would lag, so the editor only shows the file. */
  editableCharacters: 500_000,
  editableLines: 20_000,
} as const;

export const inMegabytes = (bytes: number): string => `${Math.round((bytes / MIB) * 10) / 10} MB`;
