// The inbox, in words.
import { groupBy } from '../../../shared/base/group-by.ts';
import { count, signed } from '../../../shared/base/text/wording.ts';
import type { ChangeCost } from '../../../shared/review/inbox/cost.ts';
import { madeVisible } from '../../../shared/review/inbox/visible.ts';
import type { SizeUnit } from '../../../shared/runtimes/common/boot/boot.ts';
import { HELD_BECAUSE, type Appraised, type Change } from '../../../shared/sync/steward/change.ts';
import type { Evidence } from '../../../shared/sync/steward/flag.ts';

const MOST_LINES = 12;
const MOST_PUSHED_OUT = 3;

const KINDS: Record<Change['kind'], string> = {
  edit: '',
  move: 'moved',
  create: 'new file',
  delete: 'file deleted',
  rename: 'renamed from',
};

const atMost = (lines: readonly string[], most: number): string[] =>
  lines.length > most ? [...lines.slice(0, most), `… and ${count(lines.length - most, 'more line')}`] : [...lines];

function evidenceLines({ flag, reason, quote = [], path, line }: Evidence): string[] {
  const text = quote.map((span) => (span.marked ? `«${span.text}»` : span.text)).join('');
  const place = path ? `${path}${line ? `:${line}` : ''}: ` : '';
  return [`! ${flag}: ${reason}`, ...(text ? [`    ${place}${text.replaceAll('\n', ' ')}`] : [])];
}

const sizeLine = (delta: number, unit: SizeUnit, loads: boolean): string =>
  loads ? `At boot: ${signed(delta)} ${unit}.` : 'At boot: nothing, since this file is not loaded.';

function costLines({ size }: Appraised, cost: ChangeCost | undefined, whole: boolean): string[] {
  const pushedOut = cost?.pushedOut.toSorted((a, b) => Number(b.pinned) - Number(a.pinned)) ?? [];
  const remarks = [
    sizeLine(size.delta, size.unit, size.loads),
    cost?.cut ? 'It lies in the part that is cut.' : '',
    pushedOut.length > 0 ? `It pushes out ${count(pushedOut.length, 'line')}:` : '',
  ];
  const lines = pushedOut.map(({ path, line, text, pinned }) => `${path}:${line}${pinned ? ' (pinned)' : ''}: ${text}`);
  return [
    remarks.filter(Boolean).join(' '),
    ...atMost(lines, whole ? Infinity : MOST_PUSHED_OUT).map((line) => `    ${line}`),
  ];
}

/** `whole` leaves no line out. */
export function changeLines(change: Appraised, cost: ChangeCost | undefined, whole: boolean): string[] {
  const most = whole ? Infinity : MOST_LINES;
  const marked = (sign: string, lines: readonly string[]): string[] =>
    atMost(
      lines.map((line) => `${sign} ${line}`),
      most,
    );
  const body = [
    ...(change.heldBecause ? [`Held: ${HELD_BECAUSE[change.heldBecause]}`] : []),
    ...(change.kind === 'move'
      ? marked('~', change.added)
      : [...marked('-', change.removed), ...marked('+', change.added)]),
    ...change.evidence.flatMap(evidenceLines),
    ...costLines(change, cost, whole),
  ];
  const title = [change.id, `${change.agent}/${change.path}`, change.heading, KINDS[change.kind], change.renamedFrom];
  return [title.filter(Boolean).join('  '), ...body.map((line) => `  ${line}`), ''].map(madeVisible);
}

/** One line for each block, with the id that decides it whole. */
export function blockLines(changes: readonly Appraised[]): string[] {
  const blocks = groupBy(
    changes.filter(({ block }) => block),
    ({ block }) => block?.id,
  );
  return [...blocks].flatMap(([id, members]) => {
    const [first] = members;
    if (!first) return [];
    const delta = members.reduce((sum, { size }) => sum + size.delta, 0);
    const what = `${count(members.length, 'entry', 'entries')} in ${first.agent}/${first.path}, "${first.block?.title}"`;
    return `--block ${id}  ${what}. ${sizeLine(delta, first.size.unit, first.size.loads)}`;
  });
}
