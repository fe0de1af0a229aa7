import type { z } from 'zod';
import type { Profile } from './boot.ts';
import type { Host } from './host.ts';
import type { BootSettings } from './settings.ts';

/**
 * A runtime, across its versions. Its folder is named after it, and may also contain hook.ts, connector.ts and launch.ts.
 * Those three are found by file name and not listed here, so that each is bundled only with the code that uses it.
 */
export interface Runtime {
  readonly name: string;
  /** The versions whose real prompts were recorded, newest first. With none, its profile is shown as unverified. */
  readonly versions: readonly string[];
  /** The command that starts the runtime, and the npm package that provides the command. */
  readonly program: string;
  readonly packageName?: string;
  /** The environment variables that move its files or change what it loads. */
  readonly variables: readonly string[];
  /** Files or folders whose presence shows that a folder is meant for this runtime. */
  readonly markerFiles: readonly string[];
  /** Whether a folder belongs to this runtime, judged by something other than `markerFiles`. */
  isOwner?(host: Host): boolean;
  /** A weaker guess, which counts only if no runtime recognises the folder. */
  isLikelyOwner?(host: Host): boolean;
  /** The hidden folder in the user's home where the runtime keeps workspaces, if there is one. */
  readonly workspacesFolder?: string;
  /** The schemas of the fields that the runtime adds to `BootSettings`. */
  readonly settings: { readonly [Key in keyof BootSettings]?: z.ZodType<BootSettings[Key]> };
  profile(version: string | undefined): Profile;
}

/** Takes what `import.meta.glob` found in the runtimes' folders, and keys it by the name of each runtime. */
export const indexByRuntime = <Part>(modules: Record<string, Part>): ReadonlyMap<string, Part> =>
  new Map(Object.entries(modules).map(([file, part]) => [file.split('/')[1] ?? '', part]));
