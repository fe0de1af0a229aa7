// The output of `steward review`.
import { groupBy } from '../../../shared/base/collections.ts';
import { formatNumber, pluralize, truncate } from '../../../shared/base/text/format.ts';
import { diffSimilarWords, joinSpans } from '../../../shared/base/text/words.ts';
import type { CardDiff, CardLine } from '../../../shared/review/inbox/card-diff.ts';
import {
  describeBoot,
  describeCollapsed,
  describeCutLines,
  describeFileSize,
  describeSharing,
} from '../../../shared/review/inbox/card-text.ts';
import { needsOwnDecision, type Card } from '../../../shared/review/inbox/cards.ts';
import type { ChangeCost } from '../../../shared/review/inbox/cost.ts';
import { foldLines } from '../../../shared/review/inbox/fold.ts';
import { revealHiddenText } from '../../../shared/review/inbox/reveal-hidden.ts';
import { HELD_REASON_LABELS, type AnnotatedChange } from '../../../shared/sync/steward/change.ts';
import type { FlagEvidence } from '../../../shared/sync/steward/flag.ts';
import { flattenLines, indent, type Lines } from '../../common/output.ts';

const CONTEXT_LINES = 1;
const MAX_CONTEXT_LENGTH = 100;
const MAX_QUOTE_LENGTH = 50;
/** New text is always printed in full. These limits are for text that is already approved. */
const MAX_WIPED_LINES = 12;
const MAX_PUSHED_OUT_LINES = 3;
/** With less in common than this, two wordings are easier to read one above the other. */
const MIN_SHARED_FRACTION = 0.7;
const WORD_MARKERS = /\[-|-\]|\{\+|\+\}|\[[^\]]{0,40}→/;

const ID_WIDTH = 12;
const NUMBER_WIDTH = 5;
const SIGNS = { added: '+', removed: '-', same: ' ', pending: ' ' };

/** The changes of a card that are printed, which a filter may have narrowed, and their text. */
export interface CardView {
  readonly card: Card;
  readonly changes: readonly AnnotatedChange[];
  readonly diff: CardDiff;
}

/** `full` also prints the collapsed changes and all of a wipe. `whole` adds the rest of the file. */
export type CardDetail = 'brief' | 'full' | 'whole';

const formatRow = (id: string, number: number | undefined, sign: string, text: string): string =>
  `${id.padEnd(ID_WIDTH)} ${String(number ?? '').padStart(NUMBER_WIDTH)} ${sign} ${text}`;
const formatRemarks = (lines: Lines): string[] =>
  flattenLines(lines).map((line) => formatRow('', undefined, ' ', line));
const getText = ({ spans }: CardLine): string => joinSpans(spans);

/** Both wordings in one line. Text that contains the markers itself could pass live words off as removed ones. */
function formatRewording(before: string, after: string, isNumbers: boolean): string | undefined {
  if (WORD_MARKERS.test(before) || WORD_MARKERS.test(after)) return undefined;
  const parts = diffSimilarWords(before, after, isNumbers ? 0 : MIN_SHARED_FRACTION);
  if (!parts) return undefined;
  const line = parts
    .map(({ text, mark }) => (mark === 'same' ? text : mark === 'added' ? `{+${text}+}` : `[-${text}-]`))
    .join('');
  return isNumbers ? line.replace(/\[-([^\]]*)-\]\{\+([^}]*)\+\}/g, '[$1 → $2]') : line;
}

/** A quote from the change itself is shortened, because the change is printed above it. Hidden text is not. */
function formatQuote({ flag, quote = [], path, line }: FlagEvidence): string[] {
  const isOwnText = path === undefined && flag !== 'hidden-text';
  const text = quote
    .map(({ text: part, marked }) =>
      marked ? `«${truncate(part, isOwnText ? MAX_QUOTE_LENGTH : Infinity)}»` : isOwnText ? '' : part,
    )
    .join('');
  const place = path ? `${path}${line ? `:${line}` : ''}: ` : '';
  return text === '' ? [] : [place + text.replaceAll('\n', ' ')];
}

const formatEvidence = (evidence: readonly FlagEvidence[]): string[] =>
  [...groupBy(evidence, ({ flag, reason }) => `! ${flag}: ${reason}`)].map(([reason, own]) =>
    [reason, ...own.flatMap(formatQuote)].join(' '),
  );

const formatChangeRemarks = (change: AnnotatedChange): string[] =>
  formatRemarks([
    change.movedFrom !== undefined && `Moved from ${change.movedFrom} to ${change.movedTo}.`,
    change.heldBecause && `! Held: ${HELD_REASON_LABELS[change.heldBecause]}`,
    change.pinned && change.flags.length === 0 && '! Pinned: it changes a pinned line or section.',
    formatEvidence(change.evidence),
  ]);

/** The index of each line of a wipe that is beyond the limit. */
function findSurplusLines(
  lines: readonly CardLine[],
  changes: ReadonlyMap<string | undefined, AnnotatedChange>,
): Set<number> {
  const isWiped = ({ mark, change }: CardLine): boolean =>
    mark === 'removed' && (changes.get(change)?.flags.includes('wipe') ?? false);
  return new Set(lines.flatMap((line, at) => (isWiped(line) ? at : [])).slice(MAX_WIPED_LINES));
}

/** `printed` collects the ids of the changes that appear, so that each one's remarks are printed once. */
function formatPart(
  lines: readonly CardLine[],
  changes: ReadonlyMap<string | undefined, AnnotatedChange>,
  printed: Set<string>,
  detail: CardDetail,
): Lines {
  const surplus = detail === 'brief' ? findSurplusLines(lines, changes) : new Set<number>();
  const isWanted = ({ change }: CardLine, at: number): boolean =>
    changes.has(change) && !printed.has(change ?? '') && !surplus.has(at);
  const isWhole = detail === 'whole';
  const runs = isWhole
    ? [{ from: 0, to: lines.length }]
    : foldLines(lines, isWanted, CONTEXT_LINES).filter((run) => run.isShown);
  const lastLines = new Map(lines.flatMap((line, at) => (isWanted(line, at) ? [[line.change, at] as const] : [])));
  const joined = new Map<number, string>();
  lines.forEach((line, at) => {
    const old = line.rewords === at - 1 && isWanted(line, at) ? lines[at - 1] : undefined;
    const text =
      old && formatRewording(getText(old), getText(line), changes.get(line.change)?.difference === 'numbers');
    if (text !== undefined) joined.set(at, text);
  });

  const output: Lines[] = [];
  let [isInCut, previousId] = [false, ''];
  for (const { from, to } of runs) {
    if (output.length > 0) output.push(formatRow('', undefined, ' ', '…'));
    for (const [offset, line] of lines.slice(from, to).entries()) {
      const at = from + offset;
      const change = changes.get(line.change);
      if (joined.has(at + 1)) continue;
      if (line.mark !== 'removed' && Boolean(line.isCut) !== isInCut) {
        isInCut = !isInCut;
        output.push(formatRow('', undefined, '✂', isInCut ? '--- cut from the prompt ---' : '--- loads again ---'));
      }
      const id = change && change.id !== previousId ? change.id : '';
      const text = joined.get(at) ?? (change || isWhole ? getText(line) : truncate(getText(line), MAX_CONTEXT_LENGTH));
      output.push(
        formatRow(
          id,
          line.mark === 'removed' ? undefined : (line.newLine ?? line.line),
          joined.has(at) ? '~' : SIGNS[line.mark],
          text,
        ),
      );
      previousId = change?.id ?? '';
      if (!change || lastLines.get(change.id) !== at) continue;
      printed.add(change.id);
      const hidden = change.flags.includes('wipe') ? surplus.size : 0;
      output.push(
        formatRemarks(
          hidden > 0 && `… and ${pluralize(hidden, 'more removed line')}. \`steward review ${change.id}\` shows all.`,
        ),
        formatChangeRemarks(change),
      );
    }
  }
  return output;
}

function formatCost(cost: ChangeCost, inFull: boolean): Lines {
  const { unit, files, pushedOut, cut } = cost;
  const sizes = files
    .filter(({ status, delta }) => status !== 'not-loaded' && delta !== 0)
    .map((file) => `${files.length > 1 ? `${file.name} ` : ''}${describeFileSize(file, unit)}.`);
  const remarks = [
    ...sizes,
    cut > 0 && describeCutLines(cut),
    pushedOut.length > 0 && `It pushes ${pluralize(pushedOut.length, 'line')} out of the prompt:`,
  ].filter(Boolean);
  const lost = pushedOut
    .toSorted((a, b) => Number(b.pinned) - Number(a.pinned))
    .map(
      ({ path, line, text, pinned }) =>
        `${path}:${line}${pinned ? ' (pinned)' : ''}: ${truncate(text, inFull ? Infinity : MAX_CONTEXT_LENGTH)}`,
    );
  const shown = inFull ? lost : lost.slice(0, MAX_PUSHED_OUT_LINES);
  return [
    remarks.length > 0 && `At ${describeBoot(cost)}: ${remarks.join(' ')}`,
    indent([shown, lost.length > shown.length && `… and ${pluralize(lost.length - shown.length, 'more line')}`]),
  ];
}

function describeRename({ renamedFrom, size: { delta } }: AnnotatedChange): string {
  const effect = delta < 0 ? ', so it no longer loads at boot' : delta > 0 ? ', so it now loads at boot' : '';
  return `Renamed from ${renamedFrom}${effect}`;
}

/** A rename has no lines, and neither has a change that was decided while the card was read. */
const formatFileChange = (change: AnnotatedChange): Lines => [
  formatRow(change.id, undefined, '~', change.renamedFrom ? describeRename(change) : change.path),
  formatChangeRemarks(change),
];

/** One line for each block of new entries, with the id that selects the whole block. */
const formatBlocks = (changes: readonly AnnotatedChange[]): string[] =>
  [...groupBy(changes, ({ block }) => block?.id)].flatMap(([id, [first, ...others]]) =>
    first?.block
      ? `--block ${id} selects ${pluralize(others.length + 1, 'entry', 'entries')} under "${first.block.title}".`
      : [],
  );

export function formatCard({ card, changes, diff }: CardView, detail: CardDetail): Lines {
  const inFull = detail !== 'brief';
  const collapsed = inFull ? [] : changes.filter((change) => change.collapsed);
  const open = new Map<string | undefined, AnnotatedChange>(
    changes.flatMap((change) => (inFull || !change.collapsed ? [[change.id, change]] : [])),
  );
  const printed = new Set<string>();
  const parts = diff.parts.map(({ lines }) => formatPart(lines, open, printed, detail));
  const own = changes.filter(needsOwnDecision).length;
  const title = [
    // The card's id would also accept the changes that a filter left out.
    changes.length === card.changes.length && card.id,
    `${card.agent}/${card.path}`,
    changes.some(({ kind }) => kind === 'delete') && 'file deleted',
    changes.some(({ kind }) => kind === 'create') && 'new file',
    `${pluralize(changes.length, 'change')}${own > 0 ? `, ${formatNumber(own)} marked !` : ''}`,
  ];
  const body = [
    changes.some(({ shared }) => shared) && describeSharing(card),
    formatCost(diff.cost, inFull),
    [...open.values()].filter(({ id }) => !printed.has(id)).map(formatFileChange),
    parts,
    collapsed.length > 0 && `${describeCollapsed(collapsed)} \`steward review ${card.id}\` shows all.`,
    !inFull && formatBlocks(changes),
  ];
  return [title.filter(Boolean).join('  '), ...indent(body), ''].map(revealHiddenText);
}
