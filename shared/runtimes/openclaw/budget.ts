import { baseName } from '../../base/paths/files.ts';
import { formatNumber } from '../../base/text/format.ts';
import { mergeRanges, subtractRanges, sumRangeLengths, type TextRange } from '../../base/text/lines.ts';
import { replaceRawBytes, utf8Length } from '../../base/text/raw-bytes.ts';
import { createUnsentFile, type BootFile, type LimitKind, type SkipReason } from '../common/boot/boot.ts';
import type { BootSettings } from '../common/boot/settings.ts';
import { cutWithMarkerInside, cutWithMarkerOnTop } from './cut.ts';
import { cutWithDigest } from './digest.ts';
import { clipToBudget, createMarker, getPiecesLength, getPiecesText, slicePiece, type TextPiece } from './pieces.ts';
import { MAX_FILE_BYTES, type OpenClawRelease } from './releases.ts';
import type { OpenClawBoot } from './selection.ts';

/** With less than this left, no further file is tried. */
const MIN_REMAINING_BUDGET = 64;
const LONE_SURROGATE = /\p{Surrogate}/gu;

const REFUSAL_LABELS: Record<SkipReason, string> = {
  'too-large': 'Refused: it is over 2 MB',
  unreadable: 'Refused: it cannot be read',
  'link-inside': 'Refused: it is a symbolic link',
  'link-outside': 'Refused: it links to a file outside the workspace',
  'hard-link': 'Refused: it is hard-linked',
  'odd-name': 'Refused: its name cannot be read',
};

export const getLimit = (release: OpenClawRelease, settings: BootSettings, kind: LimitKind): number =>
  (release.perAgentLimits ? settings.own?.[kind] : undefined) ?? settings[kind] ?? release[kind];

export function toWorkspacePath(at: string, path: string): string {
  const windows = /^(?:[a-z]:|\\)\\/i.test(at);
  const root = at.replace(/[/\\]$/, '');
  return windows ? `${root}\\${path.replaceAll('/', '\\')}` : `${root}/${path}`;
}

/** The source as the runtime measures it. */
export const toCountedText = (text: string | null | undefined): string => replaceRawBytes(text ?? '').trimEnd();

/** What OpenClaw does to a file's text after it has been counted against the budget. */
export function toSentText(charged: string, { stockPrompt, squeezesBlankLines, sendsLf }: OpenClawRelease): string {
  let text = stockPrompt ? charged.replace(stockPrompt, '') : charged;
  if (squeezesBlankLines) text = text.replace(/\n{3,}/g, '\n\n');
  if (sendsLf) text = text.replaceAll('\r\n', '\n');
  return /[\ud800-\udfff]/.test(text) ? text.replace(LONE_SURROGATE, '') : text;
}

function cutToFit(text: string, name: string, cap: number, release: OpenClawRelease): TextPiece[] {
  if (text.length <= cap) return [slicePiece(text, 0, text.length)];
  if (release.cut === 'marker-on-top') return cutWithMarkerOnTop(text, name, cap);
  if (release.digest !== 'none' && name === 'AGENTS.md') return cutWithDigest(text, cap, release);
  return cutWithMarkerInside(text, name, cap, release.safeCuts);
}

function measureCoverage(
  text: string,
  pieces: readonly TextPiece[],
  deleted: readonly TextRange[],
): Pick<BootFile, 'kept' | 'rewritten' | 'survival'> {
  const sources = (rewritten: boolean): TextRange[] =>
    mergeRanges(
      pieces.flatMap((piece) => (piece.source && Boolean(piece.rewritten) === rewritten ? [piece.source] : [])),
    );
  const kept = subtractRanges(sources(false), deleted);
  const rewritten = subtractRanges(sources(true), [...kept, ...deleted, { from: text.length, to: Infinity }]);
  return { kept, rewritten, survival: (sumRangeLengths(kept) + sumRangeLengths(rewritten)) / text.length };
}

function loadText(path: string, text: string, release: OpenClawRelease, fileLimit: number, left: number): BootFile {
  const name = baseName(path);
  const ceiling = release.ceilings[name] ?? Infinity;
  const limit = Math.min(fileLimit, ceiling, left);
  const pieces = clipToBudget(cutToFit(text, name, limit, release), left);
  const stock = release.stockPrompt ? [...text.matchAll(release.stockPrompt)] : [];
  const deleted = stock.map((match) => ({ from: match.index, to: match.index + match[0].length }));

  const whole = text.length <= limit;
  let reason = `${whole ? 'Within' : 'Over'} the limit of ${formatNumber(limit)} characters`;
  if (!whole && limit === ceiling) reason = `Over the fixed limit of ${formatNumber(limit)} for ${name}`;
  else if (!whole && limit < fileLimit) reason = `Earlier files left only ${formatNumber(limit)} of the total budget`;
  if (deleted.length > 0) reason += '; the stock heartbeat prompt is deleted from it';

  return {
    ...createUnsentFile(path, whole ? 'whole' : 'cut', reason, text.length),
    ...measureCoverage(text, pieces, deleted),
    injected: toSentText(getPiecesText(pieces), release),
    charged: getPiecesLength(pieces),
    markers: pieces.flatMap((piece) => (piece.source ? [] : piece.text.split('\n').filter(Boolean))),
    limit,
  };
}

function getSkipReason(path: string, { files, oddities }: OpenClawBoot): SkipReason | undefined {
  const text = files[path] ?? '';
  const tooLarge = text.length * 3 > MAX_FILE_BYTES && utf8Length(text) > MAX_FILE_BYTES;
  return tooLarge ? 'too-large' : oddities[path];
}

/** Loads the paths in order. Each gets what is left of the total budget. */
export function loadWithinBudget(paths: readonly string[], source: OpenClawBoot): BootFile[] {
  const { release } = source;
  const fileLimit = getLimit(release, source.settings, 'fileLimit');
  const totalLimit = getLimit(release, source.settings, 'totalLimit');
  let left = totalLimit;
  let stopped = false;

  function loadPath(path: string): BootFile {
    const text = toCountedText(source.files[path]);
    const skipReason = getSkipReason(path, source);
    const refusal = skipReason && release.refusals[skipReason];
    const exists = path in source.files;
    const skipped = (reason: string): BootFile =>
      createUnsentFile(path, exists ? 'not-loaded' : 'missing', reason, text.length);
    const withPlaceholder = (pieces: TextPiece[], reason: string): BootFile => {
      const sent = getPiecesText(clipToBudget(pieces, left));
      return { ...skipped(reason), injected: sent || null, charged: sent.length, markers: [sent] };
    };

    const refused = skipReason && refusal !== undefined ? REFUSAL_LABELS[skipReason] : undefined;
    if (!exists && release.optional.includes(path)) return skipped('No such file');
    if (refused && (path.includes('/') || (path === 'MEMORY.md' && skipReason?.startsWith('link'))))
      return skipped(refused);
    if (!exists || refusal === null) {
      if (stopped || left === 0) return skipped(refused ?? 'No such file');
      const placeholder = createMarker(`[MISSING] Expected at: ${toWorkspacePath(source.at, path)}`);
      return withPlaceholder([placeholder], refused ?? 'No such file: a placeholder is sent');
    }
    stopped ||= left < MIN_REMAINING_BUDGET;
    if (refused && refusal)
      return stopped ? skipped(refused) : withPlaceholder(cutToFit(refusal, path, fileLimit, release), refused);
    if (text === '') return skipped('Empty');
    if (!stopped) return loadText(path, text, release, fileLimit, left);
    const reason = `Earlier files used up the total budget of ${formatNumber(totalLimit)}`;
    return createUnsentFile(path, 'dropped', reason, text.length);
  }

  return paths.map((path) => {
    const file = { ...loadPath(path), spentBefore: totalLimit - left };
    left -= file.charged;
    return file;
  });
}
