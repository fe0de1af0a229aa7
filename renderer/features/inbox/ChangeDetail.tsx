import { useState, type ReactNode } from 'react';
import type { ResultOf } from '../../../core/api/commands/table.ts';
import { unmarked } from '../../../shared/base/text/markdown.ts';
import { number } from '../../../shared/base/text/wording.ts';
import { canKeepBoth } from '../../../shared/review/inbox/both.ts';
import { HELD_BECAUSE, linesOf, type Appraised } from '../../../shared/sync/steward/change.ts';
import { useAnswer, type Answer } from '../../api/hooks.ts';
import { makeConstraint } from '../../state/constraints.ts';
import { carryTyping, undoLastDecision, type Action, type Decide } from '../../state/decisions.ts';
import type { Fleet } from '../../state/project.ts';
import { changeView, currentChanges, useReview, type View } from '../../state/review.ts';
import { Ago } from '../../ui/Ago.tsx';
import { Button, LinkButton } from '../../ui/Button.tsx';
import { LongName } from '../../ui/LongName.tsx';
import { Note, ProblemNote } from '../../ui/Note.tsx';
import { AdoptAll } from './AdoptAll.tsx';
import { ChangeText, hasTwoSides } from './ChangeText.tsx';
import { choicesFor } from './choices-for.ts';
import { Choices } from './Choices.tsx';
import { CostCard } from './CostCard.tsx';
import { EditBox } from './EditBox.tsx';
import { EvidenceCards } from './Flags.tsx';
import { ReasonBox } from './ReasonBox.tsx';
import { Together } from './Together.tsx';

const type = (typing: View['typing']): void => changeView({ typing });
const stopTyping = (): void => type(undefined);

interface Props {
  readonly fleet: Fleet;
  readonly change: Appraised;
  readonly changes: readonly Appraised[];
  /** Set if the change has left the inbox since it was shown. */
  readonly outdated: { readonly successor: Appraised | undefined } | undefined;
  readonly onDecide: Decide;
  readonly onNext: (() => void) | undefined;
}

/** For a change that has left the inbox while it was on screen. */
function Outdated({ change, successor }: { change: Appraised; successor: Appraised | undefined }): ReactNode {
  if (!successor)
    return (
      <Note tone="amber">This change is no longer waiting. It was decided elsewhere, or the agent took it back.</Note>
    );
  function show(next: Appraised): void {
    carryTyping(change, next);
    changeView({ selected: next, listed: currentChanges() });
  }
  return (
    <Note tone="amber">
      {change.agent} has changed this text since it was shown.{' '}
      <LinkButton onClick={() => show(successor)}>Show the new text</LinkButton>
    </Note>
  );
}

function whereItIs({ held, heldBecause }: Appraised): string {
  // A dispute shows before the decision that stands has reached the agent.
  if (heldBecause === 'dispute') return 'held, so not live once you have deployed';
  return held ? 'held, so not live on this agent' : 'already live on this agent';
}

function Detail({
  fleet: { root },
  change,
  changes,
  outdated,
  context: { result, problem },
  onDecide,
  onNext,
}: Props & { context: Answer<ResultOf<'review.show'>> }): ReactNode {
  const { agent, path, id, heldBecause, since, kind } = change;
  const typing = useReview((state) => state.typing);
  const decide = (action: Action, text?: string): void => onDecide({ action, changes: [change], how: 'one', text });
  // Only approved lines have a number.
  const losesUndecided =
    change.flags.includes('wipe') && result?.lines.some(({ mark, line }) => mark === 'removed' && line === undefined);
  const words = (change.added.length > 0 ? change.added : change.removed).slice(0, 10).map(unmarked).join(' ').trim();

  return (
    <div className="pane">
      <header className="bar change-bar">
        <LongName className="muted" name={`${agent} /`} />
        <h1>
          <LongName name={path} />
        </h1>
        <span className="muted grow clipped">
          {outdated ? 'as it was shown' : whereItIs(change)}
          {since && (
            <>
              {' · written '}
              <Ago time={since} />
            </>
          )}
        </span>
        {!outdated && (
          <span className="muted">
            {number(changes.indexOf(change) + 1)} of {number(changes.length)}
          </span>
        )}
        <Button look="quiet" shortcut="J" disabled={!onNext} onClick={onNext}>
          Next
        </Button>
        <Button look="quiet" shortcut="U" onClick={() => void undoLastDecision(root)}>
          Undo
        </Button>
      </header>
      <div className="page change-detail">
        {outdated && <Outdated change={change} successor={outdated.successor} />}
        {heldBecause && (
          <Note tone="grey">
            Held, because {HELD_BECAUSE[heldBecause]}
            {heldBecause === 'dispute' && ' The marked lines are what the other decision would change.'}
            {heldBecause === 'clash' && ' To accept this, rename or delete the approved one first.'}
          </Note>
        )}
        {losesUndecided && (
          <Note tone="amber">
            Lines that you had not decided yet are gone too. Restoring brings them back to the agent, still undecided.
          </Note>
        )}
        {kind === 'rename' && (
          <Note tone={change.size.delta < 0 ? 'amber' : 'grey'}>
            The agent renamed {change.renamedFrom} to {path}.
            {change.size.delta < 0 && ' Under that name it is no longer loaded at boot.'}
          </Note>
        )}
        {kind === 'delete' && <Note tone="amber">The agent deleted this file.</Note>}
        {kind === 'create' && <AdoptAll agent={agent} changes={changes} onDecide={onDecide} />}
        {problem && !outdated && <ProblemNote problem={problem} />}
        <ChangeText
          change={change}
          lines={result?.lines ?? linesOf(change)}
          apart={hasTwoSides(change) || (change.flags.includes('wipe') && canKeepBoth(change))}
        />
        {typing === 'wording' && (
          <EditBox
            change={change}
            passage={result?.editable}
            isLoading={!result && !problem}
            onAccept={(text) => decide('edit', text)}
            onCancel={stopTyping}
          />
        )}
        {typing === 'reason' && (
          <ReasonBox id={id} onReject={(reason) => decide('reject', reason)} onCancel={stopTyping} />
        )}
        {!typing && (!outdated || outdated.successor) && (
          <div className="cluster choices">
            <Choices leads choices={choicesFor(change, decide, type)} />
            <Choices
              look="quiet"
              choices={[
                words !== '' && { key: 'c', label: 'Make it a constraint', run: () => makeConstraint(root, words) },
              ]}
            />
          </div>
        )}
        {!typing && !outdated && changes.length > 1 && <Together change={change} changes={changes} />}
        {change.shared && heldBecause !== 'block' && (
          <Note tone="grey">This file is shared: once you accept and deploy, every agent gets the change.</Note>
        )}
        <EvidenceCards change={change} />
        {result && <CostCard cost={result.cost} />}
      </div>
    </div>
  );
}

/** It asks about one change at a time, or a key that is held down would queue a boot for each row that it passes. */
export function ChangeDetail(props: Props): ReactNode {
  const { fleet, change } = props;
  const [{ agent, id }, setAsked] = useState(change);
  const context = useAnswer('review.show', { root: fleet.root, agent, id }, fleet.revision);
  if (id !== change.id && (context.result ?? context.problem)) setAsked(change);
  return <Detail key={change.id} {...props} context={id === change.id ? context : {}} />;
}
