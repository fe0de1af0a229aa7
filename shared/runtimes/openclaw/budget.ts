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

/** With less budget than this left, OpenClaw tries no further file. */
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
  (release.hasAgentLimits ? settings.own?.[kind] : undefined) ?? settings[kind] ?? release[kind];

export function toWorkspacePath(workspace: string, path: string): string {
  const isWindows = /^(?:[a-z]:|\\)\\/i.test(workspace);
  const root = workspace.replace(/[/\\]$/, '');
  return isWindows ? `${root}\\${path.replaceAll('/', '\\')}` : `${root}/${path}`;
}

/** The source as the runtime measures it. */
export const toCountedText = (text: string | null | undefined): string => replaceRawBytes(text ?? '').trimEnd();

/** What OpenClaw does to a file's text after it has been counted against the budget. */
export function toSentText(countedText: string, { stockPrompt, squeezesBlankLines, sendsLf }: OpenClawRelease): string {
  let text = stockPrompt ? countedText.replace(stockPrompt, '') : countedText;
  if (squeezesBlankLines) text = text.replace(/\n{3,}/g, '\n\n');
  if (sendsLf) text = text.replaceAll('\r\n', '\n');
  return /[\ud800-\udfff]/.test(text) ? text.replace(LONE_SURROGATE, '') : text;
}

function cutToFit(text: string, name: string, limit: number, release: OpenClawRelease): TextPiece[] {
  if (text.length <= limit) return [slicePiece(text, 0, text.length)];
  if (release.cut === 'marker-on-top') return cutWithMarkerOnTop(text, name, limit);
  if (release.digest !== 'none' && name === 'AGENTS.md') return cutWithDigest(text, limit, release);
  return cutWithMarkerInside(text, name, limit, release.keepsSurrogatePairs);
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

function loadText(path: string, text: string, release: OpenClawRelease, fileLimit: number, room: number): BootFile {
  const name = baseName(path);
  const fixedLimit = release.fixedLimits[name] ?? Infinity;
  const limit = Math.min(fileLimit, fixedLimit, room);
  const pieces = clipToBudget(cutToFit(text, name, limit, release), room);
  const stockPrompts = release.stockPrompt ? [...text.matchAll(release.stockPrompt)] : [];
  const deleted = stockPrompts.map((match) => ({ from: match.index, to: match.index + match[0].length }));

  const isWhole = text.length <= limit;
  let reason = `${isWhole ? 'Within' : 'Over'} the limit of ${formatNumber(limit)} characters`;
  if (!isWhole && limit === fixedLimit) reason = `Over the fixed limit of ${formatNumber(limit)} for ${name}`;
  else if (!isWhole && limit < fileLimit) reason = `Earlier files left only ${formatNumber(limit)} of the total budget`;
  if (deleted.length > 0) reason += '; OpenClaw leaves out its default heartbeat text';

  return {
    ...createUnsentFile(path, isWhole ? 'whole' : 'cut', reason, text.length),
    ...measureCoverage(text, pieces, deleted),
    injected: toSentText(getPiecesText(pieces), release),
    budgetUsed: getPiecesLength(pieces),
    markers: pieces.flatMap((piece) => (piece.source ? [] : piece.text.split('\n').filter(Boolean))),
    limit,
  };
}

function getSkipReason(path: string, { files, skipReasons }: OpenClawBoot): SkipReason | undefined {
  const text = files[path] ?? '';
  const tooLarge = text.length * 3 > MAX_FILE_BYTES && utf8Length(text) > MAX_FILE_BYTES;
  return tooLarge ? 'too-large' : skipReasons[path];
}

/** Loads the paths in order. Each gets what is left of the total budget. */
export function loadWithinBudget(paths: readonly string[], source: OpenClawBoot): BootFile[] {
  const { release } = source;
  const fileLimit = getLimit(release, source.settings, 'fileLimit');
  const totalLimit = getLimit(release, source.settings, 'totalLimit');
  let room = totalLimit;
  let isBudgetSpent = false;

  function loadPath(path: string): BootFile {
    const text = toCountedText(source.files[path]);
    const skipReason = getSkipReason(path, source);
    const notice = skipReason && release.refusalTexts[skipReason];
    const exists = path in source.files;
    const skip = (reason: string): BootFile =>
      createUnsentFile(path, exists ? 'not-loaded' : 'missing', reason, text.length);
    const withPlaceholder = (pieces: TextPiece[], reason: string): BootFile => {
      const sent = getPiecesText(clipToBudget(pieces, room));
      return { ...skip(reason), injected: sent || null, budgetUsed: sent.length, markers: [sent] };
    };

    const refusal = skipReason && notice !== undefined ? REFUSAL_LABELS[skipReason] : undefined;
    if (!exists && release.optionalFiles.includes(path)) return skip('No such file');
    if (refusal && (path.includes('/') || (path === 'MEMORY.md' && skipReason?.startsWith('link'))))
      return skip(refusal);
    if (!exists || notice === null) {
      if (isBudgetSpent || room === 0) return skip(refusal ?? 'No such file');
      const placeholder = createMarker(`[MISSING] Expected at: ${toWorkspacePath(source.at, path)}`);
      return withPlaceholder([placeholder], refusal ?? 'No such file: a placeholder is sent');
    }
    isBudgetSpent ||= room < MIN_REMAINING_BUDGET;
    if (refusal && notice)
      return isBudgetSpent ? skip(refusal) : withPlaceholder(cutToFit(notice, path, fileLimit, release), refusal);
    if (text === '') return { ...skip('Empty'), isEmpty: true };
    if (!isBudgetSpent) return loadText(path, text, release, fileLimit, room);
    const reason = `Earlier files used up the total budget of ${formatNumber(totalLimit)}`;
    return createUnsentFile(path, 'dropped', reason, text.length);
  }

  return paths.map((path) => {
    const file = { ...loadPath(path), spentBefore: totalLimit - room };
    room -= file.budgetUsed;
    return file;
  });
}
