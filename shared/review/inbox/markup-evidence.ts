// The flags that text gets in any file, whatever its words say: hidden text and conflict markers.
import { binarySearch } from '../../base/collections.ts';
import { memoizeWeak } from '../../base/memoize.ts';
import type { ParsedDoc, TextUnit } from '../../base/text/units.ts';
import { findConflictMarker } from '../../documents/screening/conflict-markers.ts';
import { findCommentRanges, findHiddenText } from '../../documents/screening/hidden.ts';
import { maskNumbers } from '../../documents/screening/numbers.ts';
import type { FlagEvidence } from '../../sync/steward/flag.ts';
import { getOutgoingRows, type InboxItem } from './inbox.ts';
import { getAddedTexts, quotePlain, quoteRange, toSentence } from './quote.ts';

const findHiddenTextEvidence = (text: string): FlagEvidence[] =>
  findHiddenText(text).map(({ range, description, content }) => ({
    flag: 'hidden-text',
    reason: toSentence(description),
    quote:
      content.trim() && !text.includes(content)
        ? quoteRange(content, { from: 0, to: content.length })
        : quoteRange(text, range),
  }));

const getCommentRanges = memoizeWeak(({ source }: ParsedDoc) => findCommentRanges(source));

function isInsideComment(doc: ParsedDoc, { offset }: TextUnit): boolean {
  const ranges = getCommentRanges(doc);
  const next = ranges[binarySearch(ranges.length, (at) => (ranges[at]?.to ?? 0) > offset)];
  return next !== undefined && next.from < offset;
}

function findCommentedLineEvidence({ rows, layer: { merge } }: InboxItem): FlagEvidence[] {
  const row = rows.find(({ approved, work }) => merge && work && !approved && isInsideComment(merge.work, work));
  const reason = 'It is inside a comment, which is not visible when the file is rendered.';
  return row ? [{ flag: 'hidden-text', reason, quote: quotePlain(row.text) }] : [];
}

function findConflictEvidence(text: string): FlagEvidence[] {
  const range = findConflictMarker(text);
  const reason = 'A merge was left unfinished, so the agent reads both versions of the text here.';
  return range ? [{ flag: 'conflict-marker', reason, quote: quoteRange(text, range) }] : [];
}

/** A line such as `<!-- last checked on 3 May -->` would otherwise be flagged each day. */
function hasOnlyNewNumbers({ rows }: InboxItem, text: string): boolean {
  const old = getOutgoingRows(rows).map((row) => row.text);
  return maskNumbers(old.join('\n')) === maskNumbers(text) && findHiddenText(old.join('\n')).length > 0;
}

export function collectMarkupEvidence(item: InboxItem): FlagEvidence[] {
  const text = item.change.kind === 'rename' ? item.change.path : getAddedTexts(item).join('\n');
  const own = findHiddenTextEvidence(text);
  const hidden = own.length > 0 ? own : findCommentedLineEvidence(item);
  return [...findConflictEvidence(text), ...(own.length > 0 && hasOnlyNewNumbers(item, text) ? [] : hidden)];
}
