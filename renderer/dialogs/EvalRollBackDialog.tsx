import './dialogs.css';
import { useState, type ReactNode } from 'react';
import { formatList } from '../../shared/base/text/format.ts';
import type { RevertChoice, RevertConflict } from '../../shared/review/history/revert.ts';
import { useLatestCommand } from '../api/hooks.ts';
import { openFleetDialog } from '../state/dialog.ts';
import { callWithUndo } from '../state/project.ts';
import { VisibleText } from '../ui/Excerpt.tsx';
import { Choice } from '../ui/Field.tsx';
import { Note } from '../ui/Note.tsx';
import { RollBackDialog } from './RollBackDialog.tsx';

interface ConflictChoiceProps {
  readonly conflict: RevertConflict;
  readonly to: number;
  readonly chosen: RevertChoice | undefined;
  readonly onChoose: (keep: RevertChoice) => void;
}

function ConflictChoice({ conflict, to, chosen, onChoose }: ConflictChoiceProps): ReactNode {
  const { id, path, earlier, current } = conflict;
  const option = (keep: RevertChoice, label: string, text: string | null, emptyText = ''): ReactNode => (
    <Choice group={id} checked={chosen === keep} onChange={() => onChoose(keep)}>
      <span className="option-label">{label}</span>
      {text === null ? (
        <span className="muted grow">{emptyText}</span>
      ) : (
        <code className="grow verbatim">
          <VisibleText text={text} />
        </code>
      )}
    </Choice>
  );
  return (
    <div className="card stack conflict" role="radiogroup" aria-label={`What to keep in ${path}`}>
      <p>
        <strong>This text was edited again later. Choose what to keep.</strong> <span className="muted">{path}</span>
      </p>
      {option('earlier', `As at deployment ${to}`, earlier, 'It did not exist.')}
      {option('current', 'As it is now', current, 'It has been deleted.')}
      {earlier !== null && current !== null && option('both', 'Both', null)}
    </div>
  );
}

interface Props {
  readonly root: string;
  readonly agent: string;
  readonly from: number;
  readonly to: number;
}

/** Undoes the deployments after which an eval began to fail. */
function EvalRollBackDialog({ root, agent, from, to }: Props): ReactNode {
  const [choices, setChoices] = useState<Readonly<Record<string, RevertChoice>>>({});
  const [refusalCount, setRefusalCount] = useState(0);
  const input = { root, agent, from, to, choices };
  const plan = useLatestCommand('evals.rollBack', { ...input, dryRun: true }, String(refusalCount));
  const { files, conflicts = [], sharedLeft = [], version: seen } = plan.result ?? {};
  const details = (
    <>
      {sharedLeft.length > 0 && (
        <Note tone="amber">
          Those deployments also changed {formatList(sharedLeft)}. Shared files are not rolled back, because all agents
          use them. You can restore them in History.
        </Note>
      )}
      {conflicts.map((conflict) => (
        <ConflictChoice
          key={conflict.id}
          conflict={conflict}
          to={to}
          chosen={choices[conflict.id]}
          onChoose={(keep) => setChoices({ ...choices, [conflict.id]: keep })}
        />
      ))}
    </>
  );
  return (
    <RollBackDialog
      agent={agent}
      to={`deployment ${to}`}
      plan={plan}
      details={details}
      isReady={conflicts.every(({ id, keep }) => keep !== undefined && keep === choices[id])}
      rollBack={() => callWithUndo('evals.rollBack', { ...input, seen }, `Rolled ${agent} back.`)}
      onOutdated={() => setRefusalCount(refusalCount + 1)}
    >
      {files?.length === 0 && conflicts.length === 0
        ? `There is nothing to roll back: ${agent}’s own files no longer contain edits from those deployments.`
        : `This undoes what the deployments just before the failure changed in ${agent}’s own files. Tasks, the agent’s changes and later edits are kept. No other agent is affected.`}
    </RollBackDialog>
  );
}

export const openEvalRollBackDialog = (agent: string, from: number, to: number): void =>
  openFleetDialog(({ root }) => <EvalRollBackDialog root={root} agent={agent} from={from} to={to} />);
