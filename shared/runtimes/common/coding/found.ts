import { basename, dirname } from '../../../base/paths/machine-path.ts';
import { lengthOf, subtract, subtractAll } from '../../../base/text/lines.ts';
import { asDecoded } from '../../../base/text/raw-bytes.ts';
import { sizeIn, unsent, type BootFile, type BootStatus, type SizeUnit } from '../boot/boot.ts';
import type { Host } from '../boot/host.ts';
import { nameOf } from '../boot/place.ts';
import type { Surroundings } from './profile.ts';

/** A file that a boot found. */
export interface Found {
  /** `path` is the path that the runtime used. `real` has its links resolved. */
  readonly path: string;
  readonly real: string;
  readonly name: string;
  readonly bytes: number;
  /** Undefined if it cannot be read. */
  readonly raw: string | undefined;
  readonly decoded: string;
}

export function fileAt(surroundings: Surroundings, path: string): Found | undefined {
  const stat = surroundings.stat(path);
  if (stat?.kind !== 'file') return undefined;
  const { real } = stat;
  const raw = surroundings.read(path);
  return {
    path,
    real,
    name: nameOf(surroundings, real),
    raw,
    decoded: asDecoded(raw ?? ''),
    get bytes() {
      return stat.bytes;
    },
  };
}

export const UNREADABLE = 'It cannot be read: check its permissions';
export const BLANK = 'It is blank';

export const leftOut = (unit: SizeUnit, file: Found, reason: string, status: BootStatus = 'not-loaded'): BootFile => ({
  ...unsent(file.name, status, reason, unit === 'bytes' ? file.bytes : sizeIn(unit, file.decoded)),
  length: file.decoded.length,
});

type Told = Pick<BootFile, 'injected' | 'reason' | 'written'>;

/**
 * The ranges refer to `decoded`, and determine the file's status and survival. Without `kept`, everything that is not
 * `removed` reaches the prompt.
 */
export function loaded(name: string, decoded: string, told: Told & Partial<BootFile>): BootFile {
  const removed = told.removed ?? [];
  const meant = subtract({ from: 0, to: decoded.length }, removed);
  const kept = told.kept ? subtractAll(told.kept, removed) : meant;
  const isWhole =
    kept === meant || subtractAll(meant, kept).every(({ from, to }) => decoded.slice(from, to).trim() === '');
  return {
    ...unsent(name, isWhole ? 'whole' : 'cut', told.reason),
    length: decoded.length,
    charged: told.written,
    survival: isWhole ? 1 : lengthOf(kept) / lengthOf(meant),
    ...told,
    kept,
  };
}

/** What happened to the file that the runtime reached by this path. */
export type Turn = readonly [path: string, file: BootFile];

export const sentIn = (turns: readonly Turn[]): string[] => turns.flatMap(([, file]) => file.injected ?? []);

/**
 * Links can lead a boot to one file several times, but the app needs unique names. The first result that sends the text
 * keeps the name. The others are named by the link's path, or are left out if they send nothing.
 */
export function namedApart(surroundings: Surroundings, turns: readonly Turn[]): BootFile[] {
  const rank = ({ injected, status }: BootFile): number => (injected !== null ? 0 : status === 'not-loaded' ? 2 : 1);
  const ranked = turns.toSorted(([, a], [, b]) => rank(a) - rank(b));
  const owners = new Map(ranked.toReversed().map(([path, file]) => [file.name, { path, file }]));
  return turns.flatMap(([path, file]) => {
    const owner = owners.get(file.name);
    if (!owner || owner.file === file) return [file];
    const link = [path, owner.path].map((each) => nameOf(surroundings, each)).find((name) => name !== file.name);
    const isOwnPath = link !== undefined && link === nameOf(surroundings, path);
    return file.injected !== null || isOwnPath ? [{ ...file, name: link ?? file.name }] : [];
  });
}

/** `stat` reports a broken or looping link as missing. Only the folder's listing shows that it is there. */
export const isDeadLink = (host: Host, path: string): boolean =>
  !host.stat(path) && host.list(dirname(path)).includes(basename(path));
