import path from 'node:path';
import { localDay } from '../../shared/base/text/time.ts';

/** All that the core knows of its host. It reads no environment and prints nothing by itself. */
export interface Machine {
  /** Steward's own per-machine folder, for keys and agents' sync state. */
  readonly stateFolder: string;
  readonly userHome: string;
  /** The environment variables that runtimes go by, where those are not the ones in `environment`. */
  readonly runtimeVariables?: Readonly<Record<string, string>>;
  /** The folders in which programs are looked for. */
  readonly programFolders?: readonly string[];
  /** Node and the script of the `steward` command, where the shell is that command. */
  readonly program?: readonly string[] | undefined;
  /** This process is the desktop app, which cannot be started as Node. */
  readonly isElectron?: boolean;
  /** The password or access token for HTTP(S) remotes. */
  readonly remoteToken?: string;
  /** For the programs that the user has set up: git, with its ssh and credential helpers, the service manager and the runtimes. */
  readonly environment?: Readonly<Record<string, string | undefined>>;
}

export interface Context extends Machine {
  now(): Date;
  progress(message: string): void;
  /** Called with the id of each commit that `undo` can take back, once it is made. */
  onAction?(id: string): void;
}

export const todayOf = (context: Context): string => localDay(context.now());

/** A path as a person types it, where no shell has expanded its `~`. */
export const typedPath = (machine: Machine, typed: string, base = machine.userHome): string =>
  path.resolve(
    base,
    typed.replace(/^~(?=$|[/\\])/, () => machine.userHome),
  );
