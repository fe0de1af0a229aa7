import { join } from '../../../base/paths/machine-path.ts';
import { subtractFromRange, subtractRanges, sumRangeLengths } from '../../../base/text/lines.ts';
import { replaceRawBytes } from '../../../base/text/raw-bytes.ts';
import { createUnsentFile, measureText, type BootFile, type BootStatus } from '../boot/boot.ts';
import { toBootName } from '../boot/location.ts';
import type { LoadContext } from './profile.ts';

/** A file that exists where a boot looked. `load` and `exclude` create its result. */
export interface FoundFile {
  /** `path` is the path that the runtime used. `real` has its links resolved. */
  readonly path: string;
  readonly real: string;
  readonly name: string;
  readonly bytes: number;
  /** Undefined if it cannot be read. */
  readonly raw: string | undefined;
  readonly decoded: string;
  load(fields: LoadedFields): LoadResult;
  exclude(reason: string, status?: BootStatus): LoadResult;
}

/** What happened to the file that the runtime reached by `path`. */
export type LoadResult = BootFile & { readonly path: string };

export type LoadedFields = Pick<BootFile, 'injected' | 'reason'> & Partial<BootFile>;

export function findFile(context: LoadContext, path: string): FoundFile | undefined {
  const stat = context.stat(path);
  if (stat?.kind !== 'file') return undefined;
  const [name, raw] = [toBootName(context, stat.real), context.read(path)];
  const decoded = replaceRawBytes(raw ?? '');
  return {
    path,
    real: stat.real,
    name,
    raw,
    decoded,
    get bytes() {
      return stat.bytes;
    },
    load: (fields) => ({ ...createLoadedFile(name, decoded, fields), path }),
    exclude(reason, status = 'not-loaded') {
      const size = context.unit === 'bytes' ? stat.bytes : measureText(context.unit, decoded);
      return { ...createUnsentFile(name, status, reason, size), length: decoded.length, path };
    },
  };
}

export const findFiles = (context: LoadContext, folder: string | undefined, names: readonly string[]): FoundFile[] =>
  folder === undefined ? [] : names.flatMap((name) => findFile(context, join(folder, name)) ?? []);

export const UNREADABLE_REASON = 'It cannot be read: check its permissions';
export const BLANK_REASON = 'It is blank';

/**
 * The ranges refer to `decoded`, and determine the file's status and survival. Without `kept`, everything that is not
 * `removed` reaches the prompt. Sizes default to the length of `decoded`, so a runtime with another unit must give them.
 */
export function createLoadedFile(name: string, decoded: string, fields: LoadedFields): BootFile {
  const removed = fields.removed ?? [];
  const content = subtractFromRange({ from: 0, to: decoded.length }, removed);
  const kept = fields.kept ? subtractRanges(fields.kept, removed) : content;
  const isWhole =
    kept === content || subtractRanges(content, kept).every(({ from, to }) => decoded.slice(from, to).trim() === '');
  return {
    ...createUnsentFile(name, isWhole ? 'whole' : 'cut', fields.reason, decoded.length),
    budgetUsed: fields.sourceSize ?? decoded.length,
    survival: isWhole ? 1 : sumRangeLengths(kept) / sumRangeLengths(content),
    ...fields,
    kept,
  };
}

export const getSentTexts = (files: readonly BootFile[]): string[] => files.flatMap((file) => file.injected ?? []);

/**
 * Links can lead a boot to one file several times, but the app needs unique names. The first result that sends the text
 * keeps the file's name. Each other result is named after its link, or is left out if it has no link and sends nothing.
 */
export function withUniqueNames(context: LoadContext, results: readonly LoadResult[]): BootFile[] {
  const rank = ({ injected, status }: BootFile): number => (injected !== null ? 0 : status === 'not-loaded' ? 2 : 1);
  const ranked = results.toSorted((a, b) => rank(a) - rank(b));
  const owners = new Map(ranked.toReversed().map((result) => [result.name, result]));
  return results.flatMap((result) => {
    const { path, ...file } = result;
    const owner = owners.get(file.name);
    if (!owner || owner === result) return [file];
    const link = [path, owner.path].map((each) => toBootName(context, each)).find((name) => name !== file.name);
    const isOwnPath = link !== undefined && link === toBootName(context, path);
    return file.injected !== null || isOwnPath ? [{ ...file, name: link ?? file.name }] : [];
  });
}
