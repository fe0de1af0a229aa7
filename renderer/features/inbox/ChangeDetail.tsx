import { useState, type ReactNode } from 'react';
import type { CommandResult } from '../../../core/api/commands/table.ts';
import { formatNumber } from '../../../shared/base/text/format.ts';
import { stripLineMarker } from '../../../shared/base/text/markdown.ts';
import { canKeepBoth } from '../../../shared/review/inbox/keep-both.ts';
import { getChangeLines, HELD_REASON_LABELS, type AnnotatedChange } from '../../../shared/sync/steward/change.ts';
import { useCommand, type CommandState } from '../../api/hooks.ts';
import { startConstraintFromText } from '../../state/constraints.ts';
import { copyTypedText, undoLastDecision, type DecideHandler, type InboxActionKind } from '../../state/decisions.ts';
import type { FleetProject } from '../../state/project.ts';
import { getCurrentChanges, setInboxView, useReview, type InboxView } from '../../state/review.ts';
import { Button, LinkButton } from '../../ui/Button.tsx';
import { LongName } from '../../ui/LongName.tsx';
import { Note, ProblemNote } from '../../ui/Note.tsx';
import { TimeAgo } from '../../ui/time.tsx';
import { ActionButtons } from './ActionButtons.tsx';
import { AdoptAll } from './AdoptAll.tsx';
import { getChangeActions } from './change-actions.ts';
import { ChangeText, hasTwoSides } from './ChangeText.tsx';
import { CostCard } from './CostCard.tsx';
import { EditBox } from './EditBox.tsx';
import { EvidenceCards } from './Flags.tsx';
import { ReasonBox } from './ReasonBox.tsx';
import { SelectSimilar } from './SelectSimilar.tsx';

const startTyping = (typing: InboxView['typing']): void => setInboxView({ typing });
const stopTyping = (): void => startTyping(undefined);

interface Props {
  readonly fleet: FleetProject;
  readonly change: AnnotatedChange;
  readonly changes: readonly AnnotatedChange[];
  /** Set if the change has left the inbox since it was shown. */
  readonly outdated: { readonly successor: AnnotatedChange | undefined } | undefined;
  readonly onDecide: DecideHandler;
  readonly onNext: (() => void) | undefined;
}

type DetailProps = Props & { readonly context: CommandState<CommandResult<'review.show'>> };

/** For a change that has left the inbox while it was on screen. */
function OutdatedNote({ change, successor }: { change: AnnotatedChange; successor?: AnnotatedChange }): ReactNode {
  if (!successor)
    return <Note tone="amber">This change is no longer waiting. It was decided elsewhere, or the agent undid it.</Note>;
  function show(next: AnnotatedChange): void {
    copyTypedText(change, next);
    setInboxView({ selected: next, listed: getCurrentChanges() });
  }
  return (
    <Note tone="amber">
      {change.agent} has changed this text since it was shown.{' '}
      <LinkButton onClick={() => show(successor)}>Show the new text</LinkButton>
    </Note>
  );
}

function describeLiveState({ held, heldBecause }: AnnotatedChange): string {
  // A dispute is shown before the winning decision has reached the agent.
  if (heldBecause === 'dispute') return 'held, so not live after you deploy';
  return held ? 'held, so not live on this agent' : 'already live on this agent';
}

function Detail({ fleet: { root }, change, changes, outdated, context, onDecide, onNext }: DetailProps): ReactNode {
  const { result, problem } = context;
  const { agent, path, id, heldBecause, since, kind } = change;
  const typing = useReview((state) => state.typing);
  const decide = (action: InboxActionKind, text?: string): void =>
    onDecide({ action, changes: [change], how: 'one', text });
  // Only approved lines have a line number.
  const losesUndecided =
    change.flags.includes('wipe') && result?.lines.some(({ mark, line }) => mark === 'removed' && line === undefined);
  const ownLines = change.added.length > 0 ? change.added : change.removed;
  const words = ownLines.slice(0, 10).map(stripLineMarker).join(' ').trim();
  const constrain = (): void => startConstraintFromText(root, words);

  return (
    <div className="pane">
      <header className="bar change-bar">
        <LongName className="muted" name={`${agent} /`} />
        <h1>
          <LongName name={path} />
        </h1>
        <span className="muted grow clipped">
          {outdated ? 'as it was shown' : describeLiveState(change)}
          {since && (
            <>
              {' · written '}
              <TimeAgo time={since} />
            </>
          )}
        </span>
        {!outdated && (
          <span className="muted">
            {formatNumber(changes.indexOf(change) + 1)} of {formatNumber(changes.length)}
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
        {outdated && <OutdatedNote change={change} successor={outdated.successor} />}
        {heldBecause && (
          <Note tone="grey">
            Held, because {HELD_REASON_LABELS[heldBecause]}
            {heldBecause === 'dispute' && ' The marked lines are what the other decision would change.'}
            {heldBecause === 'clash' && ' To accept this, rename or delete the approved one first.'}
          </Note>
        )}
        {losesUndecided && (
          <Note tone="amber">
            Some undecided lines were removed too. Restoring returns them to the agent, still undecided.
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
          lines={result?.lines ?? getChangeLines(change)}
          isSideBySide={hasTwoSides(change) || (change.flags.includes('wipe') && canKeepBoth(change))}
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
          <div className="cluster flex-wrap choices">
            <ActionButtons hasPrimary choices={getChangeActions(change, decide, startTyping)} />
            <ActionButtons
              look="quiet"
              choices={[words !== '' && { key: 'c', label: 'Make it a constraint', run: constrain }]}
            />
          </div>
        )}
        {!typing && !outdated && changes.length > 1 && <SelectSimilar change={change} changes={changes} />}
        {change.shared && heldBecause !== 'block' && (
          <Note tone="grey">This file is shared: once you accept and deploy, every agent gets the change.</Note>
        )}
        <EvidenceCards change={change} />
        {result && <CostCard cost={result.cost} />}
      </div>
    </div>
  );
}

/** Loads one change at a time. Otherwise holding a key down would queue a boot preview for each row that it passes. */
export function ChangeDetail(props: Props): ReactNode {
  const { fleet, change } = props;
  const [{ agent, id }, setLoadedChange] = useState(change);
  const context = useCommand('review.show', { root: fleet.root, agent, id }, fleet.revision);
  if (id !== change.id && (context.result ?? context.problem)) setLoadedChange(change);
  return <Detail key={change.id} {...props} context={id === change.id ? context : {}} />;
}
