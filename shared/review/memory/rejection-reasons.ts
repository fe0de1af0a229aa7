// Prepares the reasons for a deployment. The agent must recognise the rejected text, but must not be given it again.
import { collapseSpaces, formatList, pickApplicable, pluralize, truncate } from '../../base/text/format.ts';
import { getHeadingLevel, getHeadingTitle, isComment, stripLineMarker } from '../../base/text/markdown.ts';
import { replaceRawBytes } from '../../base/text/raw-bytes.ts';
import { givesCommand } from '../../documents/flags/instruction.ts';
import { findHiddenText } from '../../documents/screening/hidden.ts';
import { screenText } from '../../documents/screening/screen.ts';
import { MASK_PATTERN } from '../../documents/secrets/secret.ts';
import type { ReasonUpdate, SentReason } from '../../sync/protocol/reasons.ts';
import { getUndoneNames, type DecidedChange, type NamedDecisions } from '../../sync/steward/decision.ts';
import { hasWords } from '../search/entry.ts';

const MAX_REASON_LENGTH = 1_000;
const MAX_NAMED_CHANGES = 3;
const MAX_PATH_LENGTH = 80;
const MAX_QUOTE_LENGTH = 60;
const MAX_HEADING_LENGTH = 40;
const MAX_KEYWORDS = 4;
/** Nothing is quoted from further on, so nothing further on needs to be checked. */
const MAX_CHECKED_LENGTH = 2_000;

const INVISIBLE = /[\p{Default_Ignorable_Code_Point}\p{Cc}]/gu;
/** Tags and chat-template tokens. The words next to them were probably meant as an order. */
const MARKUP = /<[|/a-z]|\[\/?[A-Z_]{3,20}\]/;
/** In a run of ASCII: a link, an address, a path, an option, a variable or a key. */
const ACTIONABLE = /[{}$@\\]|\w\.[a-z]{2}|^\W{0,3}\/\w|^--?[a-z]|\w{31}/;

/** Puts … in place of everything that an agent could act on. Of a markdown file's path, the name stays. */
function blankActionableParts(text: string): string {
  const getFileName = (part: string): string | undefined =>
    part.includes('://') ? undefined : /[\w-]{1,60}\.md\b/.exec(part)?.[0];
  return text
    .replace(/\]\([^)]{0,300}\)|[[\]*]/g, '')
    .replace(/`[^`]*`?/g, (code) => getFileName(code) ?? '…')
    .replace(/\d(?:[ -]?\d){8,}/g, '…')
    .replace(/[!-~]+/g, (part) => (ACTIONABLE.test(part) ? (getFileName(part) ?? '…') : part));
}

/** The agent chooses its files' names, so they are untrusted too. */
const formatPath = (path: string): string =>
  truncate(path.replace(/^@(?:home\/)?/, '').replace(/[^\p{L}\p{M}\p{N}./-]+/gu, '_'), MAX_PATH_LENGTH);

/** The longest plain words, in alphabetical order. They name the topic, and cannot be read as an order. */
function pickKeywords(text: string): string[] {
  const words = [...new Intl.Segmenter('en', { granularity: 'word' }).segment(text)]
    .map(({ segment }) => segment.toLowerCase())
    .filter((word) => /^[\p{L}\p{M}]{2,20}$/u.test(word));
  return [...new Set(words)]
    .toSorted((a, b) => b.length - a.length)
    .slice(0, MAX_KEYWORDS)
    .toSorted();
}

/** The part of a text that may be shown to the agent, and whether its words may stay in their order. */
function sanitizeText(source: string): { visible: string; isHidden: boolean; isFlagged: boolean } {
  const text = replaceRawBytes(source.slice(0, MAX_CHECKED_LENGTH));
  const [hidden] = findHiddenText(text);
  const shown = collapseSpaces(text.slice(0, hidden?.range.from)).replace(INVISIBLE, '').replace(MASK_PATTERN, '…');
  return {
    visible: collapseSpaces(blankActionableParts(shown)),
    isHidden: hidden !== undefined,
    isFlagged: hidden !== undefined || givesCommand(text) || screenText(text).length > 0 || MARKUP.test(text),
  };
}

const quote = (text: string, maxLength: number): string => `“${truncate(text.replace(/[“”]/g, '"'), maxLength)}”`;

/** Plain text is named by its first words. Flagged text is named only by a few of its visible words. */
function identifyText(lines: readonly string[], heading = ''): string {
  const title = sanitizeText(getHeadingTitle(heading));
  const place = hasWords(title.visible) && !title.isFlagged ? ` under ${quote(title.visible, MAX_HEADING_LENGTH)}` : '';
  const body = lines.filter((line) => !getHeadingLevel(line) && !isComment(line) && hasWords(line));
  const { visible, isHidden, isFlagged } = sanitizeText(
    (body.length > 0 ? body : lines).map(stripLineMarker).join('\n'),
  );
  if (!isFlagged) return hasWords(visible) ? `${place}: ${quote(visible, MAX_QUOTE_LENGTH)}` : place;
  const keywords = pickKeywords(visible.replace(/<[^>]{0,80}>/g, ' ').slice(0, 300));
  const details = pickApplicable([
    [isHidden, 'hidden text'],
    [keywords.length > 0, `the words ${keywords.join(', ')}`],
  ]);
  return details.length > 0 ? `${place}, with ${formatList(details)}` : place;
}

export function describeRejectedChange(change: DecidedChange): string {
  const { kind, path, renamedFrom, isWipe, heading, added, removed } = change;
  const file = formatPath(path);
  if (kind === 'rename') return `renaming ${formatPath(renamedFrom ?? '')} to ${file}`;
  if (kind === 'delete') return `deleting ${file}`;
  if (isWipe) return `removing much of ${file}`;
  if (kind === 'create') return `the new file ${file}${identifyText(added)}`;
  if (kind === 'move') return `moving text in ${file}${identifyText(added.length > 0 ? added : removed)}`;
  if (added.length === 0) return `removing text from ${file}${identifyText(removed, heading)}`;
  return `${removed.length > 0 ? 'your new wording in' : 'what you added to'} ${file}${identifyText(added, heading)}`;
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
