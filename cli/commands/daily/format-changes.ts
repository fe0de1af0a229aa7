// The output of `steward review`.
import { groupBy } from '../../../shared/base/collections.ts';
import { formatSigned, pluralize } from '../../../shared/base/text/format.ts';
import type { ChangeCost } from '../../../shared/review/inbox/cost.ts';
import { revealHiddenText } from '../../../shared/review/inbox/reveal-hidden.ts';
import type { SizeUnit } from '../../../shared/runtimes/common/boot/boot.ts';
import { HELD_REASON_LABELS, type AnnotatedChange, type Change } from '../../../shared/sync/steward/change.ts';
import type { FlagEvidence } from '../../../shared/sync/steward/flag.ts';

const MAX_LINES_SHOWN = 12;
const MAX_PUSHED_OUT_SHOWN = 3;

const KIND_LABELS: Record<Change['kind'], string> = {
  edit: '',
  move: 'moved',
  create: 'new file',
  delete: 'file deleted',
  rename: 'renamed from',
};

const limitLines = (lines: readonly string[], max: number): string[] =>
  lines.length > max ? [...lines.slice(0, max), `… and ${pluralize(lines.length - max, 'more line')}`] : [...lines];

function formatEvidence({ flag, reason, quote = [], path, line }: FlagEvidence): string[] {
  const text = quote.map((span) => (span.marked ? `«${span.text}»` : span.text)).join('');
  const place = path ? `${path}${line ? `:${line}` : ''}: ` : '';
  return [`! ${flag}: ${reason}`, ...(text ? [`    ${place}${text.replaceAll('\n', ' ')}`] : [])];
}

const formatSizeChange = (delta: number, unit: SizeUnit, loads: boolean): string =>
  loads
    ? `Prompt size: ${formatSigned(delta)} ${unit}.`
    : 'The prompt does not change, because this file is not loaded.';

function formatChangeCost({ size }: AnnotatedChange, cost: ChangeCost | undefined, inFull: boolean): string[] {
  const pushedOut = cost?.pushedOut.toSorted((a, b) => Number(b.pinned) - Number(a.pinned)) ?? [];
  const remarks = [
    formatSizeChange(size.delta, size.unit, size.loads),
    cost?.cut ? 'It is in the part of the file that is cut.' : '',
    pushedOut.length > 0 ? `It pushes ${pluralize(pushedOut.length, 'line')} out of the prompt:` : '',
  ];
  const lines = pushedOut.map(({ path, line, text, pinned }) => `${path}:${line}${pinned ? ' (pinned)' : ''}: ${text}`);
  return [
    remarks.filter(Boolean).join(' '),
    ...limitLines(lines, inFull ? Infinity : MAX_PUSHED_OUT_SHOWN).map((line) => `    ${line}`),
  ];
}

export function formatChange(change: AnnotatedChange, cost: ChangeCost | undefined, inFull: boolean): string[] {
  const max = inFull ? Infinity : MAX_LINES_SHOWN;
  const withSign = (sign: string, lines: readonly string[]): string[] =>
    limitLines(
      lines.map((line) => `${sign} ${line}`),
      max,
    );
  const body = [
    ...(change.heldBecause ? [`Held: ${HELD_REASON_LABELS[change.heldBecause]}`] : []),
    ...(change.kind === 'move'
      ? withSign('~', change.added)
      : [...withSign('-', change.removed), ...withSign('+', change.added)]),
    ...change.evidence.flatMap(formatEvidence),
    ...formatChangeCost(change, cost, inFull),
  ];
  const title = [
    change.id,
    `${change.agent}/${change.path}`,
    change.heading,
    KIND_LABELS[change.kind],
    change.renamedFrom,
  ];
  return [title.filter(Boolean).join('  '), ...body.map((line) => `  ${line}`), ''].map(revealHiddenText);
}

/** One line for each block of new entries, with the id that selects the whole block. */
export function formatChangeBlocks(changes: readonly AnnotatedChange[]): string[] {
  const blocks = groupBy(
    changes.filter(({ block }) => block),
    ({ block }) => block?.id,
  );
  return [...blocks].flatMap(([id, members]) => {
    const [first] = members;
    if (!first) return [];
    const delta = members.reduce((sum, { size }) => sum + size.delta, 0);
    const what = `${pluralize(members.length, 'entry', 'entries')} in ${first.agent}/${first.path}, "${first.block?.title}"`;
    return `--block ${id}  ${what}. ${formatSizeChange(delta, first.size.unit, first.size.loads)}`;
  });
}
