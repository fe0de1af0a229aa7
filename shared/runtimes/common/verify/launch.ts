// `steward verify` starts the real runtime on a temporary copy of the files, and reads what it sends to a mock model.
import type { SessionKind } from '../../../base/sessions.ts';
import type { DetectedConfig, Host } from '../boot/host.ts';
import type { BootSettings } from '../boot/settings.ts';

/** The user's message. It distinguishes the turn's request from requests that the runtime makes for itself. */
export const PROBE_MESSAGE = 'steward-verify-probe';
/** The task that the mock model gives to a subagent. */
export const SUBAGENT_MESSAGE = 'steward-verify-errand';
export const DUMMY_KEY = 'dummy';

/** The machine whose files and settings are copied. */
export interface SourceMachine {
  readonly host: Host;
  readonly detected: DetectedConfig;
  /** The folders by which a config can refer to this project: its ancestors, and a worktree's main checkout. */
  readonly projectFolders: readonly string[];
  /** Maps a path on this machine to its path in the copy. */
  readonly toCopyPath: (path: string) => string;
}

export type TextsByPath = Readonly<Record<string, string>>;

/** The copy that is booted. */
export interface LaunchContext {
  /** The folder that contains the whole copy. */
  readonly root: string;
  readonly host: Host;
  /** The installed version, which may not be the one that is previewed. */
  readonly version: string;
  readonly packageFolder: string;
  readonly session: SessionKind;
  /** From the user's own config. */
  readonly settings: BootSettings;
  /** The mock model's address, and a free port for a runtime that runs its own server. */
  readonly modelUrl: string;
  readonly sparePort: number;
}

export interface StartCommand {
  readonly args: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  readonly files: TextsByPath;
  /** For a subagent session: the model's reply that starts the subagent, as an event stream. */
  readonly delegation?: string | undefined;
  /** For a runtime that is a server: a second command, which asks for the turn once the first has printed `ready`. */
  readonly client?: { readonly ready: string; readonly args: readonly string[] };
}

export interface SentFile {
  readonly name: string;
  readonly injected: string;
}

/** The part of a request that comes from the workspace and the home folder. It is extracted independently of the preview. */
export interface SentPrompt {
  /** Includes the runtime's wrapping, like a boot's `prompt`. */
  readonly prompt: string;
  /** In the form that is saved in a recording, which is the stored result of a real run. */
  readonly files: readonly SentFile[];
}

export interface Launch {
  /** The session kinds that verify can start. */
  readonly sessions: readonly SessionKind[];
  /** A script in the package that starts the runtime even where install scripts never ran. */
  readonly wrapper?: string;
  /** The folders where the runtime looks for markdown, relative to its starting folder, each ancestor, and its home. */
  readonly hiddenFolders: readonly string[];
  /** Paths that contain credentials or start programs. They are not copied even if a boot file imports them. */
  readonly neverCopied: RegExp;
  /** The user's configs, keyed by their original paths, with only the settings that affect the boot. */
  configs(machine: SourceMachine): TextsByPath;
  start(context: LaunchContext): StartCommand;
  read(request: unknown, context: LaunchContext): SentPrompt;
  /** For a runtime whose recordings store its config separately from the home folder. */
  recordedConfig?(context: LaunchContext): unknown;
}
