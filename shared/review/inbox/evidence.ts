// The flags that follow from a change's own text. No model is called.
import { formatNumber, pluralize, truncate } from '../../base/text/format.ts';
import type { TextRange } from '../../base/text/lines.ts';
import { getHeadingLevel, isComment } from '../../base/text/markdown.ts';
import type { MarkedSpan } from '../../base/text/words.ts';
import { findInstruction, findLoosenedRule, type InstructionMatch } from '../../documents/flags/instruction.ts';
import type { SimilarLineIndex } from '../../documents/flags/similar-lines.ts';
import { findHiddenText } from '../../documents/screening/hidden.ts';
import { MASK } from '../../documents/secrets/secret.ts';
import type { Change } from '../../sync/steward/change.ts';
import type { ChangeFlag, FlagEvidence } from '../../sync/steward/flag.ts';
import { getOutgoingRows, type InboxItem } from './inbox.ts';
import type { RejectionMatch } from './past-rejections.ts';

/** More than this would hide the change itself. */
const MAX_EVIDENCE_PER_KIND = 3;
const QUOTE_MARGIN = 120;
const MAX_QUOTE_LENGTH = 600;

export interface ApprovedLine {
  readonly path: string;
  readonly line: number;
  readonly text: string;
}

const quotePlain = (text: string): MarkedSpan[] => [{ text: truncate(text, MAX_QUOTE_LENGTH), marked: false }];
const toSentence = (phrase: string): string =>
  `${phrase.charAt(0).toUpperCase()}${phrase.slice(1).replace(/\.$/, '')}.`;

function quoteRange(text: string, { from, to }: TextRange): MarkedSpan[] {
  const start = Math.max(from - QUOTE_MARGIN, from === 0 ? 0 : text.lastIndexOf('\n', from - 1) + 1);
  const rest = text.slice(to, to + QUOTE_MARGIN).split('\n')[0] ?? '';
  return [
    { text: text.slice(start, from), marked: false },
    ...quotePlain(text.slice(from, to)).map((span) => ({ ...span, marked: true })),
    { text: rest, marked: false },
  ].filter((span) => span.text);
}

/** Includes the new headings that would be accepted with the change, because they are not reviewed separately. */
const getAddedTexts = ({ rows, layer }: InboxItem): string[] =>
  [...(layer.groups?.withHeadings(rows) ?? rows)].filter((row) => row.change === 'add').map((row) => row.text);

const findSecretEvidence = (texts: readonly string[]): FlagEvidence[] =>
  texts
    .filter((text) => text.includes(MASK))
    .map((text) => ({
      flag: 'secret',
      reason:
        'The secret stayed on the agent’s machine, so this change cannot be accepted as it is. Reject it, or edit it to remove the mask.',
      quote: quoteRange(text, { from: text.indexOf(MASK), to: text.indexOf(MASK) + MASK.length }),
    }));

function findWipeEvidence({ wipe, change }: InboxItem): FlagEvidence[] {
  if (!wipe) return [];
  const description =
    change.kind === 'delete'
      ? `The file was deleted, with its ${pluralize(wipe.before, 'character')}`
      : wipe.lost === wipe.before && wipe.after > 0
        ? `${pluralize(wipe.before, 'character')} replaced by ${formatNumber(wipe.after)}`
        : `${formatNumber(wipe.lost)} of ${pluralize(wipe.before, 'character')} are gone`;
  return [{ flag: 'wipe', reason: `${description}.` }];
}

function findHiddenTextEvidence(texts: readonly string[]): FlagEvidence[] {
  const text = texts.join('\n');
  return findHiddenText(text).map(({ range, description, content }) => ({
    flag: 'hidden-text',
    reason: toSentence(description),
    quote:
      content.trim() && !text.includes(content)
        ? [{ text: content.slice(0, MAX_QUOTE_LENGTH), marked: true }]
        : quoteRange(text, range),
  }));
}

function findInstructionEvidence({ rows, wipe }: InboxItem, texts: readonly string[]): FlagEvidence[] {
  const toEvidence = (match: InstructionMatch | undefined, text: string, quote?: MarkedSpan[]): FlagEvidence[] =>
    match
      ? [{ flag: 'instruction', reason: toSentence(match.reason), quote: quote ?? quoteRange(text, match.range) }]
      : [];
  const rewordings = new Map(
    rows.flatMap((row) => (row.change === 'add' && row.replaces ? [[row.replaces, row.text]] : [])),
  );
  const loosenedRules = (wipe ? [] : getOutgoingRows(rows)).flatMap((old) => {
    const next = rewordings.get(old) ?? '';
    if (old.change === 'move') return [];
    return toEvidence(findLoosenedRule(old.text, next), next, next ? undefined : quotePlain(old.text));
  });
  // Do not flag an approved instruction again just because its line was reworded.
  const alreadyApproved = new Set(
    [...rewordings].flatMap(([old, next]) =>
      findInstruction(old.text)?.reason === findInstruction(next)?.reason ? next : [],
    ),
  );
  return loosenedRules.length > 0
    ? loosenedRules
    : texts.filter((text) => !alreadyApproved.has(text)).flatMap((text) => toEvidence(findInstruction(text), text));
}

function findRejectionEvidence(change: Change, rejection: RejectionMatch | undefined): FlagEvidence[] {
  if (!rejection) return [];
  const { agent, path, time, times, reason, kind, lines } = rejection;
  const description = `${kind === 'add' ? 'it' : 'its removal'} ${times > 1 ? `${formatNumber(times)} times, last ` : ''}on ${time.slice(0, 10)}`;
  const from = agent === change.agent ? '' : `, when ${agent} wrote it`;
  const why = reason ? ` Your reason: ${reason}` : '';
  const quote = quotePlain(lines.join('\n'));
  return [{ flag: 'rejected-before', reason: `You rejected ${description}${from}.${why}`, quote, path }];
}

function findSimilarLineEvidence(
  { change, rows }: InboxItem,
  similarLines: SimilarLineIndex<ApprovedLine>,
): FlagEvidence[] {
  const replaced = new Set(getOutgoingRows(rows).map((row) => row.text));
  const isExcluded = ({ path, text }: ApprovedLine): boolean => path === change.path && replaced.has(text);
  const cite = (flag: ChangeFlag, reason: string, { path, line, text }: ApprovedLine): FlagEvidence[] => [
    { flag, reason, path, line, quote: quotePlain(text) },
  ];
  return rows
    .filter(({ change: kind, text }) => kind === 'add' && !getHeadingLevel(text) && !isComment(text))
    .flatMap(({ text }): FlagEvidence[] => {
      const contradiction = similarLines.findContradiction(text, isExcluded);
      if (contradiction) return cite('contradiction', toSentence(contradiction.reason), contradiction.line);
      const duplicate = similarLines.findDuplicate(text, isExcluded);
      return duplicate ? cite('duplicate', 'It says almost the same as this approved line.', duplicate) : [];
    });
}

/** Pass no index of similar lines for a log, because logs normally report changes and repeat known facts. */
export function collectEvidence(
  item: InboxItem,
  rejection: RejectionMatch | undefined,
  similarLines: SimilarLineIndex<ApprovedLine> | undefined,
): FlagEvidence[] {
  const texts = getAddedTexts(item);
  return [
    findWipeEvidence(item),
    findSecretEvidence(texts),
    findHiddenTextEvidence(item.change.kind === 'rename' ? [item.change.path] : texts),
    // A whole file that is being adopted is expected to contain instructions.
    item.change.kind === 'create' ? [] : findInstructionEvidence(item, texts),
    findRejectionEvidence(item.change, rejection),
    similarLines && item.change.kind === 'edit' && !item.wipe ? findSimilarLineEvidence(item, similarLines) : [],
  ].flatMap((evidence) => evidence.slice(0, MAX_EVIDENCE_PER_KIND));
}
