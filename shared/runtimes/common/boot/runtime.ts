import type { z } from 'zod';
import type { Profile } from './boot.ts';
import type { Host } from './host.ts';
import type { BootSettings } from './settings.ts';

/**
 * A runtime, across its versions. Its folder has the same name, and may also contain hook.ts, connector.ts and launch.ts.
 * Those are found by their file names and not listed here, so that each is bundled only with the code that uses it.
 */
export interface Runtime {
  readonly name: string;
  /** The versions whose real prompts were recorded, newest first. With none, its profile is shown as unverified. */
  readonly versions: readonly string[];
  /** The command that starts it, and the npm package that provides that command. */
  readonly program: string;
  readonly packageName?: string;
  /** The environment variables that move its files or change what it loads. */
  readonly variables: readonly string[];
  /** Files or folders whose presence shows that a folder is meant for this runtime. */
  readonly markerFiles: readonly string[];
  /** Whether something other than those names shows that a folder is meant for it. */
  isOwner?(host: Host): boolean;
  /** A weaker guess, which counts only if no runtime recognises the folder. */
  isLikelyOwner?(host: Host): boolean;
  /** The hidden folder in the user's home in which it keeps workspaces, if it has one. */
  readonly workspacesFolder?: string;
  /** The schemas of the fields that it adds to the boot settings. */
  readonly settings: { readonly [Key in keyof BootSettings]?: z.ZodType<BootSettings[Key]> };
  profile(version: string | undefined): Profile;
}

/** Takes what `import.meta.glob` found in the runtimes' folders, and keys it by the name of each runtime. */
export const indexByRuntime = <Part>(modules: Record<string, Part>): ReadonlyMap<string, Part> =>
  new Map(Object.entries(modules).map(([file, part]) => [file.split('/')[1] ?? '', part]));
