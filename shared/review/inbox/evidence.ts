// The flags that follow from a change's own text. No model is called.
import type { Range } from '../../base/text/lines.ts';
import { headingLevel, isComment } from '../../base/text/markdown.ts';
import { clipped, count, number } from '../../base/text/wording.ts';
import type { Span } from '../../base/text/words.ts';
import { hiddenIn } from '../../documents/flags/hidden.ts';
import { looseningIn, orderIn, type Order } from '../../documents/flags/instruction.ts';
import type { Kin } from '../../documents/flags/kin.ts';
import { MASK } from '../../documents/secrets/secret.ts';
import type { Change } from '../../sync/steward/change.ts';
import type { Evidence } from '../../sync/steward/flag.ts';
import { outgoing, type Item } from './inbox.ts';
import type { Rejected } from './rejection.ts';

/** More than this would hide the change itself. */
const MOST_OF_A_KIND = 3;
const QUOTE_MARGIN = 120;
const LONGEST_QUOTE = 600;

export interface ApprovedLine {
  readonly path: string;
  readonly line: number;
  readonly text: string;
}

const plain = (text: string): Span[] => [{ text: clipped(text, LONGEST_QUOTE), marked: false }];
const sentence = (phrase: string): string => `${phrase.charAt(0).toUpperCase()}${phrase.slice(1).replace(/\.$/, '')}.`;

function quoting(text: string, { from, to }: Range): Span[] {
  const start = Math.max(from - QUOTE_MARGIN, from === 0 ? 0 : text.lastIndexOf('\n', from - 1) + 1);
  const rest = text.slice(to, to + QUOTE_MARGIN).split('\n')[0] ?? '';
  return [
    { text: text.slice(start, from), marked: false },
    ...plain(text.slice(from, to)).map((span) => ({ ...span, marked: true })),
    { text: rest, marked: false },
  ].filter((span) => span.text);
}

/** Includes the new headings that would be accepted with the change, because they are not reviewed separately. */
const newTexts = ({ rows, layer }: Item): string[] =>
  [...(layer.groups?.withHeadings(rows) ?? rows)].filter((row) => row.change === 'add').map((row) => row.text);

const secretEvidence = (texts: readonly string[]): Evidence[] =>
  texts
    .filter((text) => text.includes(MASK))
    .map((text) => ({
      flag: 'secret',
      reason: 'Only the mask left its machine, so it cannot be accepted as it is. Reject it, or edit the mask out.',
      quote: quoting(text, { from: text.indexOf(MASK), to: text.indexOf(MASK) + MASK.length }),
    }));

function wipeEvidence({ wipe, change }: Item): Evidence[] {
  if (!wipe) return [];
  const what =
    change.kind === 'delete'
      ? `The file was deleted, with its ${count(wipe.before, 'character')}`
      : wipe.lost === wipe.before && wipe.after > 0
        ? `${count(wipe.before, 'character')} replaced by ${number(wipe.after)}`
        : `${number(wipe.lost)} of ${count(wipe.before, 'character')} are gone`;
  return [{ flag: 'wipe', reason: `${what}.` }];
}

function hiddenEvidence(texts: readonly string[]): Evidence[] {
  const text = texts.join('\n');
  return hiddenIn(text).map(({ range, what, reads }) => ({
    flag: 'hidden-text',
    reason: sentence(what),
    quote:
      reads.trim() && !text.includes(reads)
        ? [{ text: reads.slice(0, LONGEST_QUOTE), marked: true }]
        : quoting(text, range),
  }));
}

function orderEvidence({ rows, wipe }: Item, texts: readonly string[]): Evidence[] {
  const told = (order: Order | undefined, text: string, quote = order && quoting(text, order.range)): Evidence[] =>
    order ? [{ flag: 'instruction', reason: sentence(order.reason), quote }] : [];
  const rewordingOf = new Map(
    rows.flatMap((row) => (row.change === 'add' && row.replaces ? [[row.replaces, row.text]] : [])),
  );
  const loosened = (wipe ? [] : outgoing(rows)).flatMap((old) => {
    const next = rewordingOf.get(old) ?? '';
    if (old.change === 'move') return [];
    return told(looseningIn(old.text, next), next, next ? undefined : plain(old.text));
  });
  // Do not flag an approved instruction again just because its line was reworded.
  const approved = new Set(
    [...rewordingOf].flatMap(([old, next]) => (orderIn(old.text)?.reason === orderIn(next)?.reason ? next : [])),
  );
  return loosened.length > 0
    ? loosened
    : texts.filter((text) => !approved.has(text)).flatMap((text) => told(orderIn(text), text));
}

function rejectedEvidence(change: Change, rejected: Rejected | undefined): Evidence[] {
  if (!rejected) return [];
  const { agent, path, time, times, reason, kind, lines } = rejected;
  const what = `${kind === 'add' ? 'it' : 'its removal'} ${times > 1 ? `${number(times)} times, last ` : ''}on ${time.slice(0, 10)}`;
  const from = agent === change.agent ? '' : `, from ${agent}`;
  return [
    {
      flag: 'rejected-before',
      reason: `You rejected ${what}${from}.${reason ? ` Your reason: ${reason}` : ''}`,
      quote: plain(lines.join('\n')),
      path,
    },
  ];
}

function kinEvidence({ change, rows }: Item, kin: Kin<ApprovedLine>): Evidence[] {
  const replaced = new Set(outgoing(rows).map((row) => row.text));
  const skips = ({ path, text }: ApprovedLine): boolean => path === change.path && replaced.has(text);
  const about = ({ path, line, text }: ApprovedLine): Pick<Evidence, 'path' | 'line' | 'quote'> => ({
    path,
    line,
    quote: plain(text),
  });
  return rows
    .filter(({ change: kind, text }) => kind === 'add' && !headingLevel(text) && !isComment(text))
    .flatMap(({ text }): Evidence[] => {
      const opposed = kin.contradictionOf(text, skips);
      if (opposed) return [{ flag: 'contradiction', reason: sentence(opposed.reason), ...about(opposed.line) }];
      const twin = kin.duplicateOf(text, skips);
      return twin ? [{ flag: 'duplicate', reason: 'It says much the same as this line.', ...about(twin) }] : [];
    });
}

/** Pass no index of similar lines for a log, because logs normally report changes and repeat known facts. */
export function evidenceIn(item: Item, rejected: Rejected | undefined, kin: Kin<ApprovedLine> | undefined): Evidence[] {
  const texts = newTexts(item);
  return [
    wipeEvidence(item),
    secretEvidence(texts),
    hiddenEvidence(item.change.kind === 'rename' ? [item.change.path] : texts),
    // A whole file that is being adopted is expected to contain instructions.
    item.change.kind === 'create' ? [] : orderEvidence(item, texts),
    rejectedEvidence(item.change, rejected),
    kin && item.change.kind === 'edit' && !item.wipe ? kinEvidence(item, kin) : [],
  ].flatMap((evidence) => evidence.slice(0, MOST_OF_A_KIND));
}
