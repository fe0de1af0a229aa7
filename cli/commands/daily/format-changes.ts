// The output of `steward review`.
import { groupBy } from '../../../shared/base/collections.ts';
import { formatSigned, pluralize } from '../../../shared/base/text/format.ts';
import type { ChangeCost } from '../../../shared/review/inbox/cost.ts';
import { revealHiddenText } from '../../../shared/review/inbox/reveal-hidden.ts';
import type { SizeUnit } from '../../../shared/runtimes/common/boot/boot.ts';
import { HELD_REASON_LABELS, type AnnotatedChange, type Change } from '../../../shared/sync/steward/change.ts';
import type { FlagEvidence } from '../../../shared/sync/steward/flag.ts';
import { indent, type Lines } from '../../common/output.ts';

const MAX_LINES_SHOWN = 12;
const MAX_PUSHED_OUT_SHOWN = 3;

const KIND_LABELS: Record<Change['kind'], string> = {
  edit: '',
  move: 'moved',
  create: 'new file',
  delete: 'file deleted',
  rename: 'renamed from',
};

const limitLines = (lines: readonly string[], max: number): Lines => [
  lines.slice(0, max),
  lines.length > max && `… and ${pluralize(lines.length - max, 'more line')}`,
];

function formatEvidence({ flag, reason, quote = [], path, line }: FlagEvidence): Lines {
  const text = quote.map((span) => (span.marked ? `«${span.text}»` : span.text)).join('');
  const place = path ? `${path}${line ? `:${line}` : ''}: ` : '';
  return [`! ${flag}: ${reason}`, text !== '' && `    ${place}${text.replaceAll('\n', ' ')}`];
}

const formatSizeChange = (delta: number, unit: SizeUnit): string =>
  delta === 0 ? '' : `Prompt size: ${formatSigned(delta)} ${unit}.`;

function formatChangeCost({ size }: AnnotatedChange, cost: ChangeCost | undefined, inFull: boolean): Lines {
  const pushedOut = cost?.pushedOut.toSorted((a, b) => Number(b.pinned) - Number(a.pinned)) ?? [];
  const remarks = [
    size.loads ? formatSizeChange(size.delta, size.unit) : '',
    cost?.cut ? 'It is in the part of the file that is cut.' : '',
    pushedOut.length > 0 ? `It pushes ${pluralize(pushedOut.length, 'line')} out of the prompt:` : '',
  ];
  const lines = pushedOut.map(({ path, line, text, pinned }) => `${path}:${line}${pinned ? ' (pinned)' : ''}: ${text}`);
  return [
    remarks.some(Boolean) && remarks.filter(Boolean).join(' '),
    indent(limitLines(lines, inFull ? Infinity : MAX_PUSHED_OUT_SHOWN), '    '),
  ];
}

export function formatChange(change: AnnotatedChange, cost: ChangeCost | undefined, inFull: boolean): Lines {
  const { id, agent, path, heading, kind, renamedFrom, added, removed, heldBecause } = change;
  const withSign = (sign: string, lines: readonly string[]): Lines =>
    limitLines(indent(lines, `${sign} `), inFull ? Infinity : MAX_LINES_SHOWN);
  const body = [
    heldBecause && `Held: ${HELD_REASON_LABELS[heldBecause]}`,
    kind === 'move' ? withSign('~', added) : [withSign('-', removed), withSign('+', added)],
    change.evidence.map(formatEvidence),
    formatChangeCost(change, cost, inFull),
  ];
  const title = [id, `${agent}/${path}`, heading, KIND_LABELS[kind], renamedFrom].filter(Boolean).join('  ');
  return [title, ...indent(body), ''].map(revealHiddenText);
}

/** One line for each block of new entries, with the id that selects the whole block. */
export function formatChangeBlocks(changes: readonly AnnotatedChange[]): string[] {
  return [...groupBy(changes, ({ block }) => block?.id)].flatMap(([id, members]) => {
    const [first] = members;
    if (!first?.block) return [];
    const delta = members.reduce((sum, { size }) => sum + size.delta, 0);
    const what = `${pluralize(members.length, 'entry', 'entries')} in ${first.agent}/${first.path}, "${first.block.title}"`;
    return `--block ${id}  ${what}. ${formatSizeChange(first.size.loads ? delta : 0, first.size.unit)}`.trimEnd();
  });
}
