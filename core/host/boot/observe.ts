import { LIMITS } from '../../../shared/base/limits.ts';
import type { Profile } from '../../../shared/runtimes/common/boot/boot.ts';
import type {
  DetectedConfig,
  FileTree,
  Host,
  LayoutEntry,
  MachineLayout,
} from '../../../shared/runtimes/common/boot/host.ts';
import { getAgentLocation, toBootName } from '../../../shared/runtimes/common/boot/location.ts';

export interface BootObservation {
  readonly layout: MachineLayout;
  /** Every file that the boot found, by name. The text is null if the boot did not or could not read it. */
  readonly files: Readonly<Record<string, string | null>>;
}

/** Boots a coding agent's profile on this machine and records each file access, so that the boot can be calculated elsewhere. */
export function observeBoot(profile: Profile, host: Host, detected: DetectedConfig): BootObservation | undefined {
  if (!profile.codingAgent) return undefined;
  const seen: Record<string, LayoutEntry> = {};
  const files: Record<string, string | null> = {};
  const { cwd, userHome } = host;
  const roots = detected.roots ?? {};
  // The runtime's folders are often links into a dotfiles repository. Their files must still be named by the link's path.
  for (const folder of Object.values(roots)) {
    const real = host.stat(folder)?.real ?? folder;
    if (real !== folder) seen[folder] = { kind: 'folder', real };
  }
  const layout = { cwd, userHome, roots, seen };
  const location = getAgentLocation(host.workspace, layout);

  const tree: FileTree = {
    stat(path) {
      const stat = host.stat(path);
      if (!stat) return undefined;
      const { kind, real, bytes } = stat;
      seen[path] ??= { kind, ...(real === path ? {} : { real }) };
      if (kind === 'file') {
        files[toBootName(location, real)] ??= null;
        seen[path].bytes = bytes;
      }
      return stat;
    },
    read(path) {
      const stat = tree.stat(path);
      const text = host.read(path);
      if (stat?.kind !== 'file') return undefined;
      if (text !== undefined) files[toBootName(location, stat.real)] = text;
      else if (stat.bytes <= LIMITS.fileBytes) seen[path] = { ...seen[path], kind: 'file', unreadable: true };
      return text;
    },
    list(path) {
      const names = host.list(path);
      if (tree.stat(path)?.kind === 'folder') seen[path] = { ...seen[path], kind: 'folder', names: [...names] };
      return names;
    },
  };
  profile.codingAgent.explore(location, tree, detected.settings ?? {});
  return { layout, files };
}
