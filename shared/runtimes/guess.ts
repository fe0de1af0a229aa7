import { dirname, join } from '../base/paths/machine-path.ts';
import { codex } from './codex/runtime.ts';
import type { Host } from './common/boot/host.ts';
import { isInside, nearestWith, upFrom } from './common/boot/place.ts';
import { CONFIG_NAME } from './openclaw/survey.ts';
import { DEFAULT_RUNTIME, RUNTIMES } from './runtimes.ts';

/** The runtime that a folder seems meant for. */
export function guessRuntime(host: Host): string {
  const has = (folder: string, name: string): boolean => host.stat(join(folder, name)) !== undefined;
  if (has(dirname(host.local), CONFIG_NAME)) return DEFAULT_RUNTIME;
  const folders = [host.local, ...upFrom(host.cwd).filter((folder) => isInside(host.workspace, folder))];
  const told = RUNTIMES.find(({ telltales }) => telltales.some((name) => folders.some((each) => has(each, name))));
  if (told) return told.name;
  // Several runtimes read AGENTS.md. Alone in a repository, it is the file that Codex made usual.
  const isAlone =
    has(host.local, 'AGENTS.md') && !['MEMORY.md', 'USER.md', 'memory'].some((name) => has(host.local, name));
  return isAlone && !host.config && nearestWith(host, host.local, ['.git']) ? codex.name : DEFAULT_RUNTIME;
}
