import { formatTruncationHint } from './cut.ts';
import {
  clipPieces,
  createMarker,
  getPiecesLength,
  joinPieces,
  takeEnds,
  takeSafeHead,
  type TextPiece,
} from './pieces.ts';
import type { OpenClawRules } from './rules.ts';

const URGENT_WORDS = 'AGENTS\\.md,scoped,required,must,never,do not,before subtree,security,secret,credential';
const ORDINARY_WORDS = 'owner,test,validation,command,commit,push,github,pr';
const compileKeywords = (words: string): RegExp => new RegExp(`\\b(?:${words.replaceAll(',', '|')})\\b`, 'iu');

const URGENT = compileKeywords(URGENT_WORDS);
const URGENT_SIGNS = /🔴|禁止|嚴禁|不得|絕不|絕對不|切勿/u;
const ORDINARY = compileKeywords(ORDINARY_WORDS);
const ORDINARY_SIGNS = /必須|務必|一律|紅線/u;
const STRUCTURAL = /^(?:#{1,6}|[-*+]|\d+[.)]) /;
const FENCE = /^(?:```|~~~)/;
const MAX_LINE_LENGTH = 240;

interface DigestCandidate {
  /** The line, preceded by the line of prose that introduces it, if there is one. */
  readonly lines: readonly TextPiece[];
  readonly size: number;
  readonly isUrgent: boolean;
}

function shortenLine(line: string, from: number): TextPiece {
  const text = line.trim().replace(/\s{2,}|[^\S ]/g, ' ');
  if (text.length <= MAX_LINE_LENGTH) return { text, source: { from, to: from + line.length + 1 }, rewritten: true };
  const start = takeSafeHead(text, MAX_LINE_LENGTH - 1).text;
  return { text: `${start}…`, source: { from, to: from + start.length }, rewritten: true };
}

function findCandidates(text: string, isFramed: boolean): DigestCandidate[] {
  const candidates: DigestCandidate[] = [];
  let leadIn: TextPiece[] = [];
  let from = 0;
  for (const source of text.split('\n')) {
    const line = shortenLine(source, from);
    from += source.length + 1;
    const isSkipped = line.text === '' || (isFramed && FENCE.test(line.text));
    const isUrgent = URGENT.test(line.text) || (isFramed && URGENT_SIGNS.test(line.text));
    // The search for keywords is the slowest test, so it comes last.
    const isCandidate =
      isUrgent ||
      STRUCTURAL.test(line.text) ||
      ORDINARY.test(line.text) ||
      (isFramed && ORDINARY_SIGNS.test(line.text));
    if (isCandidate && !isSkipped) {
      const lines = [...leadIn, line];
      candidates.push({ lines, size: getPiecesLength(lines) + leadIn.length, isUrgent });
    }
    leadIn = isFramed && !isCandidate && !isSkipped ? [line] : [];
  }
  return candidates;
}

/** Urgent lines are picked first. A line that does not fit is skipped, so a later, shorter one may still fit. */
function pickCandidates(candidates: readonly DigestCandidate[], room: number): DigestCandidate[] {
  const picked = new Set<DigestCandidate>();
  let left = room + 1; // the first line needs no line break before it
  for (const candidate of candidates.toSorted((a, b) => Number(b.isUrgent) - Number(a.isUrgent))) {
    if (candidate.size + 1 > left) continue;
    picked.add(candidate);
    left -= candidate.size + 1;
  }
  return candidates.filter((candidate) => picked.has(candidate));
}

/** How AGENTS.md is cut: its start, a digest of rule-like lines from all of it, and its end. */
export function cutWithDigest(text: string, limit: number, rules: OpenClawRules): TextPiece[] {
  let head = Math.floor(limit * 0.45);
  let room = Math.floor(limit * 0.35);
  let tail = Math.floor(limit * 0.15);
  const candidates = findCandidates(text, rules.digest === 'framed');

  for (;;) {
    const picked = pickCandidates(candidates, room);
    const digest = picked.flatMap((candidate) => candidate.lines);
    const digestSize = Math.max(0, getPiecesLength(digest) + digest.length - 1);
    const omittedCount = room > 0 ? candidates.length - picked.length : 0;
    const [start, end] = takeEnds(text, head, tail, rules.keepsSurrogatePairs);
    const pieces = joinPieces(
      [
        start,
        createMarker(formatTruncationHint('AGENTS.md')),
        createMarker(digest.length > 0 ? '[Policy digest from AGENTS.md]' : ''),
        ...digest,
        createMarker(omittedCount > 0 ? `[...${omittedCount} more policy lines omitted...]` : ''),
        createMarker(`…(truncated AGENTS.md: kept ${head}+policy ${digestSize}+${tail} chars of ${text.length})…`),
        end,
      ],
      '\n',
    );
    const excess = getPiecesLength(pieces) - limit;
    if (excess <= 0) return pieces;
    if (tail > 0) tail = Math.max(0, tail - excess);
    else if (head > 1) head = Math.max(1, head - excess);
    else if (room > 0) room = Math.max(0, room - excess);
    else return clipPieces(pieces, limit);
  }
}
