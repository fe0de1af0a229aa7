// What is particular to booting one runtime for real, and to reading what it sends.
import type { Session } from '../boot/boot.ts';
import type { Host, Survey } from '../boot/host.ts';
import type { BootSettings } from '../boot/settings.ts';

/** The user's message. It tells the turn's request from those that a runtime makes for itself. */
export const PROBE = 'steward-verify-probe';
/** What the mock model has a subagent asked. */
export const ERRAND = 'steward-verify-errand';
export const DUMMY_KEY = 'dummy';

/** The user's own machine, from which the boot's settings are taken. */
export interface Origin {
  readonly host: Host;
  readonly survey: Survey;
  /** The folders by which a config can mean this project: those above it, and a worktree's main checkout. */
  readonly projectFolders: readonly string[];
  /** Where a path of this machine lies in the copy. */
  readonly moved: (path: string) => string;
}

/** Texts by absolute path. */
export type Texts = Readonly<Record<string, string>>;

/** The copy that is booted. */
export interface Stage {
  /** The folder that holds all of it. */
  readonly root: string;
  readonly host: Host;
  /** The installed version, which may not be the one that is previewed. */
  readonly version: string;
  readonly packageFolder: string;
  readonly session: Session;
  /** As the user's own config has them. */
  readonly settings: BootSettings;
  /** The mock model's address, and a free port for a runtime that listens itself. */
  readonly modelUrl: string;
  readonly sparePort: number;
}

export interface Start {
  readonly args: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  readonly files: Texts;
  /** For a subagent's session: the model's answer, as an event stream, which sends one on the errand. */
  readonly delegation?: string | undefined;
  /** For a runtime that is a server: a second command, which asks for the turn once the first has printed `ready`. */
  readonly client?: { readonly ready: string; readonly args: readonly string[] };
}

export interface SentFile {
  readonly name: string;
  readonly injected: string;
}

/** All of a request that comes from the workspace and the home folder, cut out without help from the preview. */
export interface Sent {
  /** With the runtime's wrapping, as a boot's `prompt` has it. */
  readonly prompt: string;
  /** As a recording lists them. */
  readonly files: readonly SentFile[];
}

export interface Launch {
  /** The session kinds that can be started at will. */
  readonly sessions: readonly Session[];
  /** A script in the package that starts the runtime even where install scripts never ran. */
  readonly wrapper?: string;
  /** Folders in which it looks for markdown, from each folder that it starts in or under, and from its home. */
  readonly hiddenFolders: readonly string[];
  /** Paths that hold credentials or start programs. They are not copied even where a boot file imports them. */
  readonly neverCopied: RegExp;
  /** The user's configs, at their own paths, with nothing left in them but what bears on the boot. */
  configs(origin: Origin): Texts;
  start(stage: Stage): Start;
  read(request: unknown, stage: Stage): Sent;
  /** For a runtime whose recordings hold its config apart from the home folder. */
  recordedConfig?(stage: Stage): unknown;
}
