import './trace.css';
import { Check, CircleHelp, Minus, Scissors } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { CONSTRAINTS_FILE } from '../../shared/base/paths/fleet-layout.ts';
import { SESSION_KINDS, SESSION_LABELS } from '../../shared/base/sessions.ts';
import { summarizeTrace } from '../../shared/preview/trace/summary.ts';
import { getCellLabel, type TraceCell } from '../../shared/preview/trace/trace.ts';
import { StatusBadge, type BadgeStatus } from '../components/file-status.tsx';
import type { LoadedProject } from '../state/project.ts';
import { openInbox } from '../state/review.ts';
import { navigate } from '../state/route.ts';
import { Button } from '../ui/Button.tsx';

export function getCellStatus(cell: TraceCell): BadgeStatus {
  const label = getCellLabel(cell);
  if (cell.status === 'loaded') return { tone: 'green', icon: Check, label };
  if (cell.status === 'cut') return { tone: cell.arrival === 'rewritten' ? 'amber' : 'red', icon: Scissors, label };
  if (cell.status === 'unknown') return { tone: 'amber', icon: CircleHelp, label };
  return { tone: 'grey', icon: Minus, label };
}

interface Props {
  readonly project: LoadedProject;
  readonly cells: readonly TraceCell[];
  /** For each agent, the runtime and version that it was traced on. */
  readonly runtimes: Readonly<Record<string, string>>;
  /** Called before a link navigates away. */
  readonly onLeave?: () => void;
  readonly onConstrain?: ((cell: TraceCell | undefined) => void) | undefined;
  readonly onPin?: ((cell: TraceCell) => void) | undefined;
}

function SourceButton({ cell, onLeave }: { cell: TraceCell } & Pick<Props, 'onLeave'>): ReactNode {
  const { agent, path, line, undecided } = cell;
  function follow(): void {
    onLeave?.();
    if (undecided) openInbox(agent);
    else navigate({ screen: 'files', member: agent, path, line: String(line) });
  }
  return (path ?? undecided) && <Button onClick={follow}>{undecided ? 'Review it' : `Go to line ${line}`}</Button>;
}

/** A grid of agents and session kinds. Below it is the reason for the selected cell, or else for the worst one. */
export function TraceTable({ project, cells, runtimes, onLeave, onConstrain, onPin }: Props): ReactNode {
  const [chosen, setChosen] = useState<Pick<TraceCell, 'agent' | 'session'>>();
  const sessions = SESSION_KINDS.filter((session) => cells.some((cell) => cell.session === session));
  const findCell = (agent?: string, session?: string): TraceCell | undefined =>
    cells.find((cell) => cell.agent === agent && cell.session === session);
  const summary = summarizeTrace(cells);
  const picked = findCell(chosen?.agent, chosen?.session);
  const shown = picked ?? summary.cell;

  function renderCell(cell: TraceCell): ReactNode {
    return (
      <button
        type="button"
        title={cell.reason}
        aria-label={`${cell.agent}, ${SESSION_LABELS[cell.session]}: ${getCellLabel(cell)}`}
        aria-pressed={cell === picked}
        onClick={() => setChosen(cell === picked ? undefined : cell)}
      >
        <StatusBadge status={getCellStatus(cell)} />
      </button>
    );
  }

  function renderCells(agent: string): ReactNode {
    const own = cells.filter((cell) => cell.agent === agent);
    if (own.every(({ status, path }) => status === 'absent' && !path))
      return (
        <td colSpan={sessions.length} className="muted">
          Not in any of its files
        </td>
      );
    return sessions.map((session) => {
      const cell = findCell(agent, session);
      return <td key={session}>{cell && renderCell(cell)}</td>;
    });
  }

  return (
    <>
      <div className="trace-scroll">
        <table className="table trace" aria-label="Who gets it">
          <thead>
            <tr>
              <th>{project.kind === 'fleet' ? 'Agent' : 'Workspace'}</th>
              {sessions.map((session) => (
                <th key={session}>{SESSION_LABELS[session].replace(/ (?:session|message)$/, '')}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {project.members.map(({ name }) => (
              <tr key={name}>
                <td>
                  <strong>{name}</strong> <span className="muted">{runtimes[name]}</span>
                </td>
                {renderCells(name)}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <div className="card cluster verdict" role="status">
        <p className="grow">
          <strong>
            {picked ? `${picked.agent}, ${SESSION_LABELS[picked.session].toLowerCase()}.` : summary.headline}
          </strong>{' '}
          <span className="muted">{shown?.reason}</span>
        </p>
        {shown && <SourceButton cell={shown} onLeave={onLeave} />}
        {onConstrain && shown?.path !== CONSTRAINTS_FILE && (
          <Button onClick={() => onConstrain(shown)}>Make it a constraint</Button>
        )}
        {shown?.file && onPin && (
          <Button look="primary" onClick={() => onPin(shown)}>
            Pin it…
          </Button>
        )}
      </div>
    </>
  );
}
