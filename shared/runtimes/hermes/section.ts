// Turns one context file into a section of the prompt, and describes how much of it is left after cutting.
import { formatNumber } from '../../base/text/format.ts';
import { mergeRanges, type TextRange } from '../../base/text/lines.ts';
import type { BootFile } from '../common/boot/boot.ts';
import { createExcludedFile, createLoadedFile, type LoadResult } from '../common/coding/boot-files.ts';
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
  return {
    source,
    body,
    threats,
    pieces: [{ text: heading }, content].map((piece) => ({ ...piece, owner: source })),
  };
}

export const createSkippedResult = ({ file }: PythonText, reason: string): LoadResult => [
  file.path,
  createExcludedFile('code points', file, reason),
];

function toBootFile(
  { source, body, threats, pieces }: ContextSection,
  sent: readonly ContextPiece[],
  cap: number,
): BootFile {
  const { file } = source;
  const own = sent.filter(({ owner }) => owner === source);
  const shared = `the ${formatNumber(cap)} characters that it shares with the other project files`;
  if (own.length === 0)
    return {
      ...createExcludedFile(
        'code points',
        file,
        `It is in the middle part, which is cut out to fit ${shared}`,
        'dropped',
      ),
      limit: cap,
    };

  const injected = joinContextPieces(own);
  const written = countCodePoints(threats ? file.decoded : joinContextPieces(pieces));
  const frontMatter =
    body.from > source.body.from ? [source.toFileRange({ from: source.body.from, to: body.from })] : [];
  const result = createLoadedFile(file.name, file.decoded, {
    injected,
    reason: 'Loaded whole',
    written,
    charged: countCodePoints(injected),
    limit: cap,
    kept: mergeRanges(
      own.flatMap(({ text, at }) => (at === undefined ? [] : [source.toFileRange({ from: at, to: at + text.length })])),
    ),
    removed: [
      ...frontMatter.map((range) => ({ ...range, reason: 'Front matter' })),
      ...findUnusualTrimmedEnds(file.decoded, source.toFileRange(source.body)),
    ],
    markers: own.flatMap(({ text, at }) => (at === undefined && text.trim() !== '' ? [text.trim()] : [])),
  });
  if (threats)
    return {
      ...result,
      status: 'dropped',
      reason: `Hermes’s threat scan blocks the whole file because of ${threats.cause}`,
    };
  if (result.status === 'whole') return result;
  return {
    ...result,
    reason:
      written > cap
        ? `Over the limit of ${formatNumber(cap)} characters, so its middle is cut out`
        : `Cut to fit ${shared}`,
  };
}

export const createSectionResult = (
  section: ContextSection,
  sent: readonly ContextPiece[],
  cap: number,
): LoadResult => [section.source.file.path, toBootFile(section, sent, cap)];
