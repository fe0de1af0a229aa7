import { useState, type ReactNode } from 'react';
import { HELD_BECAUSE, type Change } from '../../shared/review/change.ts';
import { number } from '../../shared/text/wording.ts';
import { useAnswer } from '../api/hooks.ts';
import type { Fleet } from '../project/store.ts';
import { Button } from '../ui/Button.tsx';
import { Excerpt } from '../ui/Excerpt.tsx';
import { Note, ProblemNote } from '../ui/Note.tsx';
import { AtBoot } from './AtBoot.tsx';
import { EditBox } from './EditBox.tsx';
import { acceptEdited, undoDecision } from './store.ts';
import { useKeys } from './use-keys.ts';

interface Props {
  readonly fleet: Fleet;
  readonly change: Change;
  readonly changes: readonly Change[];
  readonly onDecide: (action: 'accept' | 'reject', changes: readonly Change[]) => void;
  readonly onStep: (step: number) => void;
}

export function ChangeDetail({ fleet, change, changes, onDecide, onStep }: Props): ReactNode {
  const { root, revision } = fleet;
  const { agent, path, id, heldBecause } = change;
  const { result, problem } = useAnswer('review.show', { root, agent, id }, revision);
  const [editing, setEditing] = useState(false);
  const member = fleet.members.find(({ name }) => name === agent);
  const canAccept = (each: Change): boolean => each.heldBecause !== 'block';
  const canEdit = canAccept(change) && (change.kind === 'edit' || change.kind === 'create');
  const inFile = changes.filter((other) => other.agent === agent && other.path === path && canAccept(other));
  const toAdopt = changes.filter((other) => other.agent === agent && other.kind === 'create');
  const decide = (action: 'accept' | 'reject', some: readonly Change[]) => (): void => onDecide(action, some);

  useKeys(
    editing
      ? {}
      : {
          a: canAccept(change) ? decide('accept', [change]) : undefined,
          r: decide('reject', [change]),
          e: canEdit ? () => setEditing(true) : undefined,
          'Shift+a': inFile.length > 0 ? decide('accept', inFile) : undefined,
          'Shift+r': inFile.length > 0 ? decide('reject', inFile) : undefined,
        },
  );

  return (
    <div className="pane">
      <header className="bar">
        <span className="muted">{agent} /</span>
        <h1>{path}</h1>
        <span className="muted grow clipped">
          {change.held ? 'held · not live on this agent' : 'already live on this agent'}
        </span>
        <span className="muted">
          {number(changes.indexOf(change) + 1)} of {number(changes.length)}
        </span>
      </header>
      <div className="page change-detail">
        {heldBecause && <Note tone="grey">Held, because {HELD_BECAUSE[heldBecause]}</Note>}
        {change.kind === 'rename' && (
          <Note tone="grey">
            The agent renamed {change.renamedFrom} to {path}.
          </Note>
        )}
        {change.kind === 'delete' && <Note tone="amber">The agent deleted this file.</Note>}
        {change.kind === 'create' && (
          <Note tone="grey">
            {agent} came with no approved files, and this is one that its workspace holds.{' '}
            <button type="button" className="link" onClick={decide('accept', toAdopt)}>
              Adopt all {number(toAdopt.length)}
            </button>
          </Note>
        )}
        {problem ? <ProblemNote problem={problem} /> : <Excerpt label="The change" lines={result?.lines ?? []} />}
        {editing && result?.editable !== undefined ? (
          <EditBox
            id={id}
            initial={result.editable}
            onAccept={(text) => acceptEdited(root, change, text).then(() => onStep(1))}
            onCancel={() => setEditing(false)}
          />
        ) : (
          <div className="cluster">
            {canAccept(change) && (
              <Button look="primary" shortcut="A" onClick={decide('accept', [change])}>
                Accept
              </Button>
            )}
            <Button shortcut="R" onClick={decide('reject', [change])}>
              {canAccept(change) ? 'Reject' : 'Dismiss'}
            </Button>
            {canEdit && (
              <Button shortcut="E" onClick={() => setEditing(true)}>
                Edit
              </Button>
            )}
            <span className="grow" />
            <Button look="quiet" shortcut="J" disabled={change === changes.at(-1)} onClick={() => onStep(1)}>
              Next
            </Button>
            <Button look="quiet" shortcut="U" onClick={() => void undoDecision(root)}>
              Undo
            </Button>
          </div>
        )}
        {change.shared && canAccept(change) && (
          <Note tone="grey">This file is shared: once you accept and deploy, every agent gets the change.</Note>
        )}
        {member && <AtBoot member={member} change={change} />}
        {inFile.length > 1 && (
          <div className="card cluster">
            <p className="grow">
              {number(inFile.length)} changes are waiting in {agent}’s {path}.
            </p>
            <Button shortcut="⇧A" onClick={decide('accept', inFile)}>
              Accept all
            </Button>
            <Button shortcut="⇧R" onClick={decide('reject', inFile)}>
              Reject all
            </Button>
          </div>
        )}
      </div>
    </div>
  );
}
