/** Something that an agent is about to do. One tool call can set several of these fields. */
export interface PlannedAction {
  readonly command?: string | undefined;
  /** The folder in which the command runs, if the call names one. */
  readonly cwd?: string | undefined;
  readonly paths?: readonly string[] | undefined;
  /** What the action does to those paths, if that is known. */
  readonly effect?: 'read' | 'write' | undefined;
  readonly tool?: string | undefined;
  /** A tool's other arguments. */
  readonly texts?: readonly string[] | undefined;
  /** A description in words, for an action that is not a concrete call. */
  readonly words?: string | undefined;
}

/** Where an action happens. Paths are absolute. */
export interface ActionLocation {
  readonly cwd: string;
  readonly workspace: string;
  readonly home: string;
  /** Resolves the links in a path. Undefined if no disk is available. */
  readonly resolveLinks?: ((path: string) => string) | undefined;
}

/** A file or folder that an action names. */
export interface TouchedPath {
  /** Absolute, unless it is relative to an unknown folder. It can contain shell wildcards. */
  readonly path: string;
  /** The path as written in the action. */
  readonly rawPath: string;
  /** `it` means that the action changes this path, and `all` that it also changes everything below the path. */
  readonly changes?: 'it' | 'all' | undefined;
}

/** One program that a command starts. */
export interface ProgramRun {
  readonly program: string;
  readonly args: readonly string[];
  readonly paths: readonly TouchedPath[];
  /** Some of its arguments are not known until it runs. */
  readonly hasUnknownArgs: boolean;
}
