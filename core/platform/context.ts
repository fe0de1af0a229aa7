import path from 'node:path';
import { formatLocalDay } from '../../shared/base/text/time.ts';

/** What the core knows about the computer or machine that it runs on. The core itself reads no environment variables and prints nothing. */
export interface LocalSystem {
  /** Steward's own folder on this machine, for keys and sync state. */
  readonly stateFolder: string;
  readonly userHome: string;
  /** The environment variables that runtimes use, if they differ from those in `environment`. */
  readonly runtimeVariables?: Readonly<Record<string, string>>;
  /** The folders that are searched for programs. */
  readonly programFolders?: readonly string[];
  /** The paths of Node and of the `steward` script, if this process is the command. */
  readonly program?: readonly string[] | undefined;
  /** This process is the desktop app, which cannot be started as Node. */
  readonly isElectron?: boolean;
  /** The password or access token for HTTP(S) remotes. */
  readonly remoteToken?: string;
  /** The environment for the programs that Steward runs: git, ssh, credential helpers, the service manager and the runtimes. */
  readonly environment?: Readonly<Record<string, string | undefined>>;
}

export interface Context extends LocalSystem {
  now(): Date;
  progress(message: string): void;
  /** Called with the id of each new commit that `undo` can revert. */
  onAction?(id: string): void;
}

export const getToday = (context: Context): string => formatLocalDay(context.now());

/** Leaves out the variables that are unset or empty. */
export const pickVariables = ({ environment = {} }: LocalSystem, names: readonly string[]): Record<string, string> =>
  Object.fromEntries(names.flatMap((name) => (environment[name] ? [[name, environment[name]]] : [])));

/** Resolves a path that the user typed, and expands `~`, because no shell may have done so. */
export const resolveUserPath = (system: LocalSystem, typed: string, base = system.userHome): string =>
  path.resolve(
    base,
    typed.replace(/^~(?=$|[/\\])/, () => system.userHome),
  );
