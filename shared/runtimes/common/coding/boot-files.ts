import { basename, dirname } from '../../../base/paths/machine-path.ts';
import { subtractFromRange, subtractRanges, sumRangeLengths } from '../../../base/text/lines.ts';
import { replaceRawBytes } from '../../../base/text/raw-bytes.ts';
import { createUnsentFile, measureText, type BootFile, type BootStatus, type SizeUnit } from '../boot/boot.ts';
import type { Host } from '../boot/host.ts';
import { toBootName } from '../boot/location.ts';
import type { LoadContext } from './profile.ts';

/** A file that a boot found. */
export interface FoundFile {
  /** `path` is the path that the runtime used. `real` has its links resolved. */
  readonly path: string;
  readonly real: string;
  readonly name: string;
  readonly bytes: number;
  /** Undefined if it cannot be read. */
  readonly raw: string | undefined;
  readonly decoded: string;
}

export function findFile(context: LoadContext, path: string): FoundFile | undefined {
  const stat = context.stat(path);
  if (stat?.kind !== 'file') return undefined;
  const { real } = stat;
  const raw = context.read(path);
  return {
    path,
    real,
    name: toBootName(context, real),
    raw,
    decoded: replaceRawBytes(raw ?? ''),
    get bytes() {
      return stat.bytes;
    },
  };
}

export const UNREADABLE_REASON = 'It cannot be read: check its permissions';
export const BLANK_REASON = 'It is blank';

export const createExcludedFile = (
  unit: SizeUnit,
  file: FoundFile,
  reason: string,
  status: BootStatus = 'not-loaded',
): BootFile => ({
  ...createUnsentFile(file.name, status, reason, unit === 'bytes' ? file.bytes : measureText(unit, file.decoded)),
  length: file.decoded.length,
});

type RequiredFields = Pick<BootFile, 'injected' | 'reason' | 'written'>;

/**
 * The ranges refer to `decoded`, and determine the file's status and survival. Without `kept`, everything that is not
 * `removed` reaches the prompt.
 */
export function createLoadedFile(name: string, decoded: string, fields: RequiredFields & Partial<BootFile>): BootFile {
  const removed = fields.removed ?? [];
  const meant = subtractFromRange({ from: 0, to: decoded.length }, removed);
  const kept = fields.kept ? subtractRanges(fields.kept, removed) : meant;
  const isWhole =
    kept === meant || subtractRanges(meant, kept).every(({ from, to }) => decoded.slice(from, to).trim() === '');
  return {
    ...createUnsentFile(name, isWhole ? 'whole' : 'cut', fields.reason),
    length: decoded.length,
    charged: fields.written,
    survival: isWhole ? 1 : sumRangeLengths(kept) / sumRangeLengths(meant),
    ...fields,
    kept,
  };
}

/** What happened to the file that the runtime reached by this path. */
export type LoadResult = readonly [path: string, file: BootFile];

export const getSentTexts = (results: readonly LoadResult[]): string[] =>
  results.flatMap(([, file]) => file.injected ?? []);

/**
 * Links can lead a boot to one file several times, but the app needs unique names. The first result that sends the text
 * keeps the name. The others are named by the link's path, or are left out if they send nothing.
 */
export function withUniqueNames(context: LoadContext, results: readonly LoadResult[]): BootFile[] {
  const rank = ({ injected, status }: BootFile): number => (injected !== null ? 0 : status === 'not-loaded' ? 2 : 1);
  const ranked = results.toSorted(([, a], [, b]) => rank(a) - rank(b));
  const owners = new Map(ranked.toReversed().map(([path, file]) => [file.name, { path, file }]));
  return results.flatMap(([path, file]) => {
    const owner = owners.get(file.name);
    if (!owner || owner.file === file) return [file];
    const link = [path, owner.path].map((each) => toBootName(context, each)).find((name) => name !== file.name);
    const isOwnPath = link !== undefined && link === toBootName(context, path);
    return file.injected !== null || isOwnPath ? [{ ...file, name: link ?? file.name }] : [];
  });
}

/** `stat` reports a broken or looping link as missing. Only the folder's listing shows that it is there. */
export const isBrokenLink = (host: Host, path: string): boolean =>
  !host.stat(path) && host.list(dirname(path)).includes(basename(path));
