/** Something that an agent is about to do. A tool call can be several of these things at once. */
export interface Action {
  readonly command?: string | undefined;
  /** Where the command runs, if the call says so. */
  readonly cwd?: string | undefined;
  readonly paths?: readonly string[] | undefined;
  /** What is done to those paths, where that is known. */
  readonly effect?: 'read' | 'write' | undefined;
  readonly tool?: string | undefined;
  /** A tool's other arguments. */
  readonly texts?: readonly string[] | undefined;
  /** An action that is only described. */
  readonly words?: string | undefined;
}

/** Where an action happens. Paths are absolute. */
export interface Place {
  readonly cwd: string;
  readonly workspace: string;
  readonly home: string;
  /** A path with its links resolved, where there is a disk to ask. */
  readonly realOf?: ((path: string) => string) | undefined;
}

/** A file or folder that an action names. */
export interface Touched {
  /** Absolute, unless it is relative to a folder that is not known. It can hold the shell's wildcards. */
  readonly path: string;
  /** As the action has it. */
  readonly written: string;
  /** `all` changes what lies below it too. */
  readonly changes?: 'it' | 'all' | undefined;
}

/** One program that a command starts. */
export interface Run {
  readonly program: string;
  readonly args: readonly string[];
  readonly touched: readonly Touched[];
  /** Some of its arguments are known only once it runs. */
  readonly isOpen: boolean;
}
