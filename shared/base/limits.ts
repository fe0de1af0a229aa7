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
  /** Directory entries of any kind that one listing may visit, so that opening `/` ends quickly. */
  folderEntries: 200_000,
  /** Enough for the largest allowed file, even if JSON escapes every byte as six characters. */
  requestBytes: 32 * MIB,
  /** Lines in constraints.md or in the task file. Parsing costs far more per line than per byte. */
  recordLines: 50_000,
  /** Examples in one constraint. Each is tested against all of its matchers. */
  examples: 100,
  configCharacters: 500_000,
  /** The YAML parser searches the whole file for each alias. */
  configAliases: 500,
  /** Each agent's deployment lists all the other agents. */
  agents: 1_000,
  reportCharacters: 100_000,
  tokenCharacters: 100_000,
  /** Above these sizes typing would lag, so the editor is read-only. */
  editableCharacters: 500_000,
  editableLines: 20_000,
} as const;

export const formatMegabytes = (bytes: number): string => `${Math.round((bytes / MIB) * 10) / 10} MB`;
