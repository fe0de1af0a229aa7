import { Scissors, UnfoldVertical } from 'lucide-react';
import { Fragment, useMemo, type ReactNode } from 'react';
import { groupBy } from '../../../shared/base/collections.ts';
import { pickApplicable, pluralize } from '../../../shared/base/text/format.ts';
import type { AnnotatedChange } from '../../../shared/sync/steward/change.ts';
import type { CardRow } from './card-rows.ts';
import { DiffLines } from './DiffLines.tsx';
import { EntryRow } from './EntryRow.tsx';
import type { CardReader } from './use-card-reader.ts';

const LINE_HEIGHT = 26;
const CHARACTERS_PER_LINE = 110;

const estimateHeight = (rows: readonly CardRow[]): number =>
  rows
    .flatMap(({ kind, lines }) =>
      kind === 'entry' || kind === 'opened' || kind === 'context' ? lines.map(({ text }) => text.length) : 0,
    )
    .reduce((sum, length) => sum + LINE_HEIGHT * (1 + Math.floor(length / CHARACTERS_PER_LINE)), 0);

function describeFold({ lines, change }: CardRow): string {
  if (change !== undefined) return pluralize(lines.length, 'more removed line');
  const unchanged = lines.filter((line) => line.change === undefined).length;
  const collapsed = new Set(lines.flatMap((line) => line.change ?? [])).size;
  return pickApplicable([
    [unchanged > 0, pluralize(unchanged, 'unchanged line')],
    [collapsed > 0, pluralize(collapsed, 'collapsed change')],
  ]).join(', ');
}

function UnchangedRow({ row, onOpen }: { row: CardRow; onOpen: (fold: CardRow) => void }): ReactNode {
  const { kind, lines, title } = row;
  if (kind === 'title') return <h2 className="part-title">{title}</h2>;
  if (kind === 'cut-start' || kind === 'cut-end')
    return (
      <p className="cut-line">
        <Scissors />
        {kind === 'cut-start' ? 'The cut starts here. The marked lines do not reach the prompt.' : 'The cut ends here.'}
      </p>
    );
  if (kind === 'fold')
    return (
      <button
        type="button"
        className={`fold ${lines.some(({ isCut }) => isCut) ? 'cut' : ''}`}
        onClick={() => onOpen(row)}
      >
        <UnfoldVertical />
        {describeFold(row)}
      </button>
    );
  return (
    <div className={kind}>
      <DiffLines lines={lines} />
    </div>
  );
}

interface Props {
  readonly reader: CardReader;
  readonly isNote: boolean;
  readonly focus: string | undefined;
  /** The ids that accepting the card would take. */
  readonly taken: ReadonlySet<string>;
  readonly renderTools: (change: AnnotatedChange, row: CardRow) => ReactNode;
  /** Shown below the first row of the focused entry. */
  readonly editBox: ReactNode;
}

/** The file as a diff. A sheet is an empty box until it comes near the screen, so a long card opens at once. */
export function CardText({ reader, isNote, focus, taken, renderTools, editBox }: Props): ReactNode {
  const { rows, entries, getRows, nearSheets, openFold } = reader;
  const sheets = useMemo(
    () => [...groupBy(rows, ({ sheet }) => sheet)].map(([name, own]) => ({ name, own, height: estimateHeight(own) })),
    [rows],
  );
  const changes = useMemo(() => new Map(entries.changes.map((change) => [change.id, change])), [entries]);

  function renderRow(row: CardRow): ReactNode {
    const change = row.kind === 'entry' ? changes.get(row.change ?? '') : undefined;
    if (!change) return <UnchangedRow key={row.key} row={row} onOpen={openFold} />;
    const { id, flags } = change;
    const isHead = getRows(id)[0] === row;
    // Only approved lines have a line number.
    const losesUndecided =
      isHead &&
      reader.isLoaded &&
      flags.includes('wipe') &&
      getRows(id).some(({ lines }) => lines.some(({ mark, line }) => mark === 'removed' && line === undefined));
    return (
      <Fragment key={row.key}>
        <EntryRow
          row={row}
          change={change}
          state={entries.states.get(id) ?? 'gone'}
          isHead={isHead}
          isNote={isNote}
          losesUndecided={losesUndecided}
          target={id === focus ? 'focus' : focus === undefined && taken.has(id) ? 'card' : undefined}
          tools={renderTools(change, row)}
        />
        {isHead && id === focus && editBox}
      </Fragment>
    );
  }

  return sheets.map(({ name, own, height }) => (
    <div key={name} data-sheet={name} style={nearSheets.has(name) ? undefined : { height }}>
      {nearSheets.has(name) && own.map(renderRow)}
    </div>
  ));
}
