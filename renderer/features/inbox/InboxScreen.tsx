import './inbox.css';
import { Inbox, ListChecks, LoaderCircle } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { formatShortList, pluralize } from '../../../shared/base/text/format.ts';
import { findSuccessor } from '../../../shared/review/inbox/successor.ts';
import { buildFileDifference } from '../../../shared/sync/steward/difference.ts';
import { FileDiffs } from '../../components/FileDiffView.tsx';
import { openDeployDialog } from '../../dialogs/DeployDialog.tsx';
import { submitDecision, undoLastDecision, type DecideHandler } from '../../state/decisions.ts';
import { useMenuAction } from '../../state/menu-actions.ts';
import { getSyncState, type FleetProject } from '../../state/project.ts';
import {
  filterInbox,
  selectChange,
  setInboxView,
  useReview,
  useUndecidedChanges,
  type RefusedDecision,
} from '../../state/review.ts';
import { pullFleet, useSync } from '../../state/sync.ts';
import { Button, IconButton, LinkButton } from '../../ui/Button.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { Note, ProblemNote } from '../../ui/Note.tsx';
import { Select, toNameOptions } from '../../ui/Select.tsx';
import { NoAgents } from '../../widgets/NoAgents.tsx';
import { ChangeDetail } from './ChangeDetail.tsx';
import { ChangeList } from './ChangeList.tsx';
import { PastDecisionsDialog } from './PastDecisionsDialog.tsx';
import { SelectionDetail } from './SelectionDetail.tsx';
import { useKeys } from './use-keys.ts';

function chooseAgent(agent: string): void {
  filterInbox(agent);
  // Otherwise the dropdown keeps the focus, and the inbox's shortcuts do not work.
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
}

function EmptyInbox({ fleet, agent }: { fleet: FleetProject; agent: string }): ReactNode {
  const pulling = useSync((state) => state.pulling);
  const members = fleet.members.filter(({ name }) => !agent || name === agent);
  const neverSynced = members.filter(({ health }) => !health.heardAt).map(({ name }) => name);
  const agentsWithRequests = members
    .filter((member) => getSyncState(member)?.expected.owed.length)
    .map(({ name }) => name);
  const title = agent ? `Nothing is waiting from ${agent}` : 'Nothing is waiting';
  return (
    <EmptyState icon={Inbox} title={pulling ? 'Checking for changes…' : title}>
      <p>
        When agents edit their files, the changes appear here for you to review.
        {neverSynced.length > 0 && ` There has been no sync from ${formatShortList(neverSynced)} yet.`}
      </p>
      {agentsWithRequests.length > 0 && (
        <Note tone="amber">
          Your edit is waiting for {formatShortList(agentsWithRequests)}. Send the agent a message in its main session,
          where its prompt asks it to make the edit. Until then the old text is live.
        </Note>
      )}
      <div className="cluster">
        {fleet.undeployed.decisions > 0 && (
          <Button look="primary" onClick={openDeployDialog}>
            Deploy your decisions…
          </Button>
        )}
        <Button busy={pulling} onClick={() => void pullFleet(fleet.root)}>
          Check again
        </Button>
      </div>
    </EmptyState>
  );
}

/** Deployed edits that the agent must make itself. */
function RequestedEdits({ members }: { members: FleetProject['members'] }): ReactNode {
  const diffs = members.flatMap((member) => {
    const { owed: paths = [], found = {}, files = {} } = getSyncState(member)?.expected ?? {};
    return paths.map((path) =>
      buildFileDifference(`${member.name} / ${path}`, found[path] ?? undefined, files[path], false),
    );
  });
  if (diffs.length === 0) return null;
  return (
    <section className="differences owed" aria-label="Waiting for the agent">
      <h2 className="label">Waiting for the agent to make your edit</h2>
      <FileDiffs files={diffs} isOpen={() => false} />
    </section>
  );
}

function RefusalNote({ problem, view, isInView }: RefusedDecision & { isInView: boolean }): ReactNode {
  if (isInView) return <ProblemNote problem={problem} banner />;
  return (
    <Note tone="red" banner>
      <strong>
        Your decision on {view.selected.agent} / {view.selected.path} was refused.
      </strong>{' '}
      <LinkButton onClick={() => setInboxView(view)}>Go back to it</LinkButton>
    </Note>
  );
}

export function InboxScreen({ fleet }: { fleet: FleetProject }): ReactNode {
  const { root, members } = fleet;
  const { selected, listed, picked, typing, refusals, deciding, agent: chosen } = useReview();
  const [showsDecided, setShowsDecided] = useState(false);

  const [problem] = useSync((state) => state.problems);
  const agent = members.some(({ name }) => name === chosen) ? chosen : '';
  const changes = useUndecidedChanges(fleet).filter((change) => !agent || change.agent === agent);
  const stillListed = changes.find(({ id }) => id === selected?.id);
  // A pull must not swap the change just before the user presses a key. So a change that leaves the inbox
  // stays on screen until the user moves on.
  const outdated =
    selected && listed && !stillListed && (changes.length > 0 || typing !== undefined || refusals.length > 0)
      ? { successor: findSuccessor(selected, listed, changes) }
      : undefined;
  const current = outdated ? selected : (stillListed ?? changes[0]);
  const batch = changes.filter(({ id }) => picked?.ids.has(id));
  const isFrozen = outdated !== undefined;
  useEffect(() => {
    if (!isFrozen) useReview.setState({ selected: current, listed: fleet.changes });
  }, [isFrozen, current, fleet.changes]);
  useEffect(() => void pullFleet(root), [root]);
  useEffect(() => () => useReview.setState({ listed: undefined, typing: undefined, refusals: [] }), []);

  const order = outdated && listed ? listed : changes;
  const position = order.findIndex(({ id }) => id === current?.id);
  const earlier = new Set(order.slice(0, Math.max(0, position)).map(({ id }) => id));
  const at = changes.findLastIndex(({ id }) => earlier.has(id)) + 1;
  const [previous, next] = [changes[at - 1], changes[outdated ? at : at + 1]];
  const hasNext = next !== undefined || outdated !== undefined;
  const goNext = (): void => (hasNext ? selectChange(next ?? previous) : undefined);
  const goBack = (): void => previous && selectChange(previous);
  const onDecide: DecideHandler = (decision) => {
    const decided = new Set(decision.changes.map(({ id }) => id));
    const isUndecided = ({ id }: { id: string }): boolean => !decided.has(id) && id !== outdated?.successor?.id;
    const following = changes.slice(at).find(isUndecided) ?? changes.findLast(isUndecided);
    if (current) submitDecision(root, decision, { selected: current, listed, picked, typing }, following);
  };
  useMenuAction('decided', () => setShowsDecided(true));
  useKeys({
    j: goNext,
    k: goBack,
    arrowdown: goNext,
    arrowup: goBack,
    u: () => void undoLastDecision(root),
    d: () => setShowsDecided(true),
  });

  if (members.length === 0) return <NoAgents icon={Inbox} />;
  return (
    <>
      {problem && <ProblemNote problem={problem} banner />}
      {refusals.map((refusal, index) => (
        <RefusalNote key={index} {...refusal} isInView={refusal.view.selected.id === current?.id} />
      ))}
      <div className="panes">
        <div className="pane list-pane inbox">
          <header className="bar">
            <h1 className="grow">Inbox</h1>
            {deciding.size > 1 && (
              <LoaderCircle className="spinning muted" role="img" aria-label="Recording your decisions" />
            )}
            <IconButton
              icon={ListChecks}
              label="What you decided"
              title="What you decided (D)"
              onClick={() => setShowsDecided(true)}
            />
            <Select
              label="Agent"
              value={agent}
              options={[['', 'All agents'], ...toNameOptions(members)]}
              onChange={chooseAgent}
            />
          </header>
          <ChangeList changes={changes} current={current}>
            <RequestedEdits members={members.filter(({ name }) => !agent || name === agent)} />
          </ChangeList>
        </div>
        {picked && current && batch.length > 0 ? (
          <SelectionDetail fleet={fleet} picked={picked} changes={batch} current={current} onDecide={onDecide} />
        ) : current ? (
          <ChangeDetail
            fleet={fleet}
            change={current}
            changes={changes}
            outdated={outdated}
            onDecide={onDecide}
            onNext={hasNext ? goNext : undefined}
          />
        ) : deciding.size > 0 ? (
          <EmptyState title={`Recording ${pluralize(deciding.size, 'decision')}…`} busy />
        ) : (
          <EmptyInbox fleet={fleet} agent={agent} />
        )}
      </div>
      {showsDecided && <PastDecisionsDialog fleet={fleet} onClose={() => setShowsDecided(false)} />}
    </>
  );
}
