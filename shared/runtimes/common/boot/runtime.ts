import type { Profile } from './boot.ts';

/** A runtime, across its versions. */
export interface Runtime {
  readonly name: string;
  /** The versions that have rules of their own, newest first. */
  readonly versions: readonly string[];
  /** The command that starts it, and the npm package that holds that command. */
  readonly program: string;
  readonly packageName?: string;
  /** The environment variables that move its files or change what it loads. */
  readonly variables: readonly string[];
  /** Names at a folder's top that tell that the folder is meant for this runtime. */
  readonly telltales: readonly string[];
  profile(version: string | undefined): Profile;
}
