import { memoize } from '../../../base/memoize.ts';
import { basename, dirname, join } from '../../../base/paths/machine-path.ts';
import { utf8Length } from '../../../base/text/raw-bytes.ts';
import type { BootSource } from '../boot/boot.ts';
import type { FileStat, FileTree, MachineLayout } from '../boot/host.ts';
import { listFoldersUpward, resolveBootName, type AgentLocation } from '../boot/location.ts';

const FILLER_PREFIX = '[Steward does not have this text] ';

/** Filler has the real file's size, so that it uses the same share of any budget. */
const createFiller = (bytes: number): string => FILLER_PREFIX.padEnd(bytes, '.').slice(0, bytes);

/** The machine's recorded layout, with the current texts of the files. Calls `onFiller` for each file read as filler. */
export function createLayoutTree(
  location: AgentLocation,
  { seen }: MachineLayout,
  files: BootSource['files'],
  onFiller: (path: string) => void,
): FileTree {
  const texts = new Map<string, string | null>();
  const folders = new Map<string, Set<string>>();
  for (const [name, text] of Object.entries(files)) {
    const path = resolveBootName(location, name);
    if (path === undefined) continue;
    texts.set(path, text);
    for (const child of listFoldersUpward(path).slice(0, -1)) {
      const childNames = folders.get(dirname(child));
      folders.set(dirname(child), (childNames ?? new Set<string>()).add(basename(child)));
      if (childNames) break;
    }
  }

  /** A path that is not in the layout may still be under a symbolic link that is. */
  function getRealPath(path: string): string {
    const seenPath = listFoldersUpward(path).find((each) => each in seen);
    const real = seenPath === undefined ? undefined : seen[seenPath]?.real;
    return seenPath === undefined || real === undefined ? path : join(real, path.slice(seenPath.length));
  }

  // Computed lazily, because it takes a pass over the text and few boots need it.
  const getSize = memoize((real: string) => utf8Length(texts.get(real) ?? ''));

  const stat = memoize((path: string): FileStat | undefined => {
    const real = getRealPath(path);
    const text = texts.get(real);
    const { kind, bytes } = seen[path] ?? seen[real] ?? {};
    if (typeof text === 'string')
      return {
        kind: 'file',
        real,
        get bytes() {
          return getSize(real);
        },
      };
    if (text === null) return { kind: 'file', real, bytes: bytes ?? FILLER_PREFIX.length };
    if (folders.has(real) || kind === 'folder') return { kind: 'folder', real, bytes: 0 };
    // A file that is in the layout but not in `files` counts as missing, because a deployment removes it.
    return kind === 'other' ? { kind, real, bytes: 0 } : undefined;
  });

  return {
    stat,
    read(path) {
      const real = getRealPath(path);
      const text = texts.get(real);
      if (text !== null) return text;
      if ((seen[path] ?? seen[real])?.unreadable) return undefined;
      onFiller(real);
      return createFiller(stat(path)?.bytes ?? 0);
    },
    list: (path) =>
      [...new Set([...(seen[path]?.names ?? []), ...(folders.get(getRealPath(path)) ?? [])])].filter((name) =>
        stat(join(path, name)),
      ),
  };
}
