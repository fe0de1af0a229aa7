// The flags that text gets in any file, whatever its words say: hidden text and conflict markers.
import { findConflictMarker } from '../../documents/flags/conflict-markers.ts';
import { findHiddenText } from '../../documents/flags/hidden.ts';
import type { FlagEvidence } from '../../sync/steward/flag.ts';
import type { InboxItem } from './inbox.ts';
import { getAddedTexts, quoteRange, toSentence } from './quote.ts';

const findHiddenTextEvidence = (text: string): FlagEvidence[] =>
  findHiddenText(text).map(({ range, description, content }) => ({
    flag: 'hidden-text',
    reason: toSentence(description),
    quote:
      content.trim() && !text.includes(content)
        ? quoteRange(content, { from: 0, to: content.length })
        : quoteRange(text, range),
  }));

function findConflictEvidence(text: string): FlagEvidence[] {
  const range = findConflictMarker(text);
  const reason = 'A merge was left unfinished, so the agent reads both versions of the text here.';
  return range ? [{ flag: 'conflict-marker', reason, quote: quoteRange(text, range) }] : [];
}

export function collectMarkupEvidence(item: InboxItem): FlagEvidence[] {
  const text = item.change.kind === 'rename' ? item.change.path : getAddedTexts(item).join('\n');
  return [...findConflictEvidence(text), ...findHiddenTextEvidence(text)];
}
