// Turns one context file into a section of the prompt, and describes how much of it is left after cutting.
import { formatNumber } from '../../base/text/format.ts';
import { mergeRanges, type TextRange } from '../../base/text/lines.ts';
import type { LoadResult } from '../common/coding/boot-files.ts';
import { findUnusualTrimmedEnds, sliceRange } from '../common/coding/trim.ts';
import { joinContextPieces, type ContextPiece } from './cut.ts';
import { countCodePoints, type PythonText } from './text.ts';
import { findThreats, type Threats } from './threat-scan.ts';

export interface ContextSection {
  readonly source: PythonText;
  /** The part of the file's text that should reach the prompt. */
  readonly body: TextRange;
  readonly threats: Threats | undefined;
  readonly pieces: readonly ContextPiece[];
}

export function createContextSection(
  source: PythonText,
  label: string,
  heading: string,
  body: TextRange = source.body,
): ContextSection {
  const text = sliceRange(source.text, body);
  const threats = findThreats(text, 'context');
  const content = threats
    ? { text: `[BLOCKED: ${label} contained potential prompt injection (${threats.ids}). Content not loaded.]` }
    : { text, at: body.from };
  const pieces = [{ text: heading }, content].map((piece) => ({ ...piece, owner: source }));
  return { source, body, threats, pieces };
}

export function createSectionResult(section: ContextSection, sent: readonly ContextPiece[], limit: number): LoadResult {
  const { source, body, threats, pieces } = section;
  const { file } = source;
  const ownPieces = sent.filter(({ owner }) => owner === source);
  const budget = `the ${formatNumber(limit)} characters that it shares with the other project files`;
  if (ownPieces.length === 0)
    return { ...file.exclude(`It is in the middle part, which is cut out to fit ${budget}`, 'dropped'), limit };

  const injected = joinContextPieces(ownPieces);
  const sourceSize = countCodePoints(threats ? file.decoded : joinContextPieces(pieces));
  const frontMatter =
    body.from > source.body.from ? [source.toFileRange({ from: source.body.from, to: body.from })] : [];
  const result = file.load({
    injected,
    reason: 'Loaded whole',
    sourceSize,
    budgetUsed: countCodePoints(injected),
    limit,
    kept: mergeRanges(
      ownPieces.flatMap(({ text, at }) =>
        at === undefined ? [] : [source.toFileRange({ from: at, to: at + text.length })],
      ),
    ),
    removed: [
      ...frontMatter.map((range) => ({ ...range, reason: 'Front matter' })),
      ...findUnusualTrimmedEnds(file.decoded, source.toFileRange(source.body)),
    ],
    markers: ownPieces.flatMap(({ text, at }) => (at === undefined && text.trim() !== '' ? [text.trim()] : [])),
  });
  const blockedReason = threats && `Hermes’s threat scan blocks the whole file because of ${threats.cause}`;
  if (blockedReason) return { ...result, status: 'dropped', reason: blockedReason };
  if (result.status === 'whole') return result;
  const overLimit = `Over the limit of ${formatNumber(limit)} characters, so its middle is cut out`;
  return { ...result, reason: sourceSize > limit ? overLimit : `Cut to fit ${budget}` };
}
