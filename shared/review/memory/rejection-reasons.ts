// Prepares the reasons for a deployment. The agent must recognise the rejected text, but must not be given it again.
import { collapseSpaces, formatList, pluralize, truncate } from '../../base/text/format.ts';
import { getHeadingLevel, isComment, stripLineMarker } from '../../base/text/markdown.ts';
import { replaceRawBytes } from '../../base/text/raw-bytes.ts';
import { findInstruction } from '../../documents/flags/instruction.ts';
import { findHiddenText } from '../../documents/screening/hidden.ts';
import { screenText } from '../../documents/screening/screen.ts';
import { MASK, MASK_PATTERN } from '../../documents/secrets/secret.ts';
import { stripHomePrefix } from '../../runtimes/common/boot/host.ts';
import type { ReasonUpdate, SentReason } from '../../sync/protocol/reasons.ts';
import { getUndoneNames, type DecidedChange, type NamedDecisions } from '../../sync/steward/decision.ts';
import { hasWords } from '../search/entry.ts';

const MAX_REASON_LENGTH = 1_000;
const MAX_NAMED_CHANGES = 3;
const MAX_PATH_LENGTH = 80;
const MAX_QUOTE_LENGTH = 60;
const MAX_KEYWORDS = 4;
/** Nothing is quoted from further on, so nothing further on needs to be checked. */
const MAX_CHECKED_LENGTH = 2_000;

const INVISIBLE = /[\p{Default_Ignorable_Code_Point}\p{Cc}]/gu;
/** Parts that an agent could act on, or that could pass for markup: links, addresses, paths, long numbers, code and tags. */
const ACTIONABLE = /[<>`|{}$@\\]|\w\/|\/\w|\w\.[a-z]{2}|\d(?:[ -]?\d){8}|\w{21}|\[\/?[A-Z_]{3,20}\]/;

/** The agent chooses its files' names, so they are untrusted too. */
const formatPath = (path: string): string =>
  truncate(stripHomePrefix(path).replace(/[^\p{L}\p{M}\p{N}./-]+/gu, '_'), MAX_PATH_LENGTH);

/** The longest plain words, in alphabetical order. They name the topic, and cannot be read as an order. */
function pickKeywords(text: string): string[] {
  const prose = text.split(/[\s\u3000-\u303f\uff01-\uff1f]+/).filter((part) => !ACTIONABLE.test(part));
  const words = [...new Intl.Segmenter('en', { granularity: 'word' }).segment(prose.join(' '))]
    .map(({ segment }) => segment.toLowerCase())
    .filter((word) => /^[\p{L}\p{M}]{2,20}$/u.test(word));
  return [...new Set(words)]
    .toSorted((a, b) => b.length - a.length)
    .slice(0, MAX_KEYWORDS)
    .toSorted();
}

/** Plain text is named by its first words. Anything else is named only by a few of its visible words. */
function identifyText(lines: readonly string[]): string {
  const body = lines.filter((line) => !getHeadingLevel(line) && !isComment(line) && hasWords(line));
  const text = replaceRawBytes((body.length > 0 ? body : lines).map(stripLineMarker).join('\n'))
    .replace(MASK_PATTERN, MASK)
    .slice(0, MAX_CHECKED_LENGTH);
  const [hidden] = findHiddenText(text);
  const visible = collapseSpaces(collapseSpaces(text.slice(0, hidden?.range.from)).replace(INVISIBLE, ''));
  const isFlagged = hidden !== undefined || findInstruction(text) !== undefined || screenText(text).length > 0;
  const isPlain = !isFlagged && !ACTIONABLE.test(visible.slice(0, 2 * MAX_QUOTE_LENGTH));
  if (isPlain) return visible ? `: “${truncate(visible.replace(/[“”]/g, '"'), MAX_QUOTE_LENGTH)}”` : '';
  const keywords = pickKeywords(visible.replaceAll(MASK, ' ').slice(0, 300));
  const details = [
    ...(hidden ? ['hidden text'] : []),
    ...(keywords.length > 0 ? [`the words ${keywords.join(', ')}`] : []),
  ];
  return details.length > 0 ? `, with ${formatList(details)}` : '';
}

export function describeRejectedChange({ kind, path, renamedFrom, isWipe, added, removed }: DecidedChange): string {
  const file = formatPath(path);
  if (kind === 'rename') return `renaming ${formatPath(renamedFrom ?? '')} to ${file}`;
  if (kind === 'delete') return `deleting ${file}`;
  if (isWipe) return `removing much of ${file}`;
  if (kind === 'create') return `the new file ${file}${identifyText(added)}`;
  if (kind === 'move') return `moving text in ${file}${identifyText(added.length > 0 ? added : removed)}`;
  if (added.length === 0) return `removing text from ${file}${identifyText(removed)}`;
  return `${removed.length > 0 ? 'your new wording in' : 'what you added to'} ${file}${identifyText(added)}`;
}

function describeRejectedChanges(changes: readonly DecidedChange[]): string[] {
  const named = new Set(changes.slice(0, MAX_NAMED_CHANGES).map(describeRejectedChange));
  const rest = changes.length - MAX_NAMED_CHANGES;
  return [...named, ...(rest > 0 ? [pluralize(rest, 'more change')] : [])];
}

/** `pending` are one agent's decisions that are not deployed yet. `known` are the reasons that it was sent before. */
export function buildReasonUpdate(
  pending: NamedDecisions,
  known: readonly { readonly id: string }[] = [],
): ReasonUpdate | undefined {
  const undone = getUndoneNames(pending);
  const added = pending.flatMap(([id, { action, reason, changes }]): SentReason[] =>
    action === 'reject' && reason && !undone.has(id)
      ? [{ id, about: describeRejectedChanges(changes), reason: truncate(collapseSpaces(reason), MAX_REASON_LENGTH) }]
      : [],
  );
  const withdrawn = known.flatMap(({ id }) => (undone.has(id) ? id : []));
  return added.length + withdrawn.length > 0 ? { added, withdrawn } : undefined;
}
