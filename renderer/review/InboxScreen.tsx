import './review.css';
import { Inbox, ListChecks, LoaderCircle } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import type { Change } from '../../shared/review/change.ts';
import { count, named } from '../../shared/text/wording.ts';
import { useAnswer } from '../api/hooks.ts';
import { useMenuAction } from '../app/actions.ts';
import { openDialog } from '../app/store.ts';
import { NoAgents } from '../fleet/NoAgents.tsx';
import type { Fleet } from '../project/store.ts';
import { pull, useSync } from '../sync/store.ts';
import { Button } from '../ui/Button.tsx';
import { Empty } from '../ui/Empty.tsx';
import { Note, ProblemNote } from '../ui/Note.tsx';
import { Select } from '../ui/Select.tsx';
import { ChangeDetail } from './ChangeDetail.tsx';
import { ChangeList } from './ChangeList.tsx';
import { DecidedDialog } from './DecidedDialog.tsx';
import { Owed } from './Owed.tsx';
import { PickedDetail } from './PickedDetail.tsx';
import { decide, select, undoDecision, useReview, useUndecided, type Decide } from './store.ts';
import { useKeys } from './use-keys.ts';

function showOnly(agent: string): void {
  useReview.setState({ agent, picked: undefined });
  // The list would keep the keys to itself.
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
}

function NothingWaiting({ fleet, agent }: { fleet: Fleet; agent: string }): ReactNode {
  const pulling = useSync((state) => state.pulling);
  const unheard = fleet.members
    .filter(({ name, health }) => !health.heardAt && (!agent || name === agent))
    .map(({ name }) => name);
  const owing = fleet.members.flatMap(({ name, subject }) =>
    subject.kind === 'agent' && subject.standing.expected.owed.length > 0 && (!agent || name === agent) ? name : [],
  );
  return (
    <Empty icon={Inbox} title={agent ? `Nothing is waiting from ${agent}` : 'Nothing is waiting'}>
      <p>
        What agents write into their files comes here for you to decide on.
        {unheard.length > 0 && ` Nothing has been heard from ${named(unheard)} yet.`}
      </p>
      {owing.length > 0 && (
        <Note tone="amber">
          Your edit, in the list, waits for {named(owing)}. Give the agent a turn in its main session: its boot asks it
          to make the edit. Until then the old text is live.
        </Note>
      )}
      <div className="cluster">
        {fleet.undeployed.decisions > 0 && (
          <Button look="primary" onClick={() => openDialog({ kind: 'deploy' })}>
            Deploy your decisions…
          </Button>
        )}
        <Button busy={pulling} onClick={() => void pull(fleet.root)}>
          Check again
        </Button>
      </div>
    </Empty>
  );
}

export function InboxScreen({ fleet }: { fleet: Fleet }): ReactNode {
  const { root, members } = fleet;
  const { selected, picked, refusal, deciding, agent: chosen } = useReview();
  const [showsDecided, setShowsDecided] = useState(false);
  const logged = useAnswer('review.logged', { root }, fleet.revision).result?.thisWeek ?? 0;
  const [problem] = useSync((state) => state.problems);
  const agent = members.some(({ name }) => name === chosen) ? chosen : '';
  const changes = useUndecided(fleet).filter((change) => !agent || change.agent === agent);
  const current = changes.find(({ id }) => id === selected) ?? changes[0];
  const together = changes.filter(({ id }) => picked?.ids.has(id));
  const at = current ? changes.indexOf(current) : 0;

  // The choice is pinned, so that a pull cannot put another change under a key that is about to be pressed.
  useEffect(() => useReview.setState({ selected: current?.id }), [current?.id]);
  useEffect(() => void pull(root), [root]);
  useEffect(() => () => useReview.setState({ refusal: undefined }), []);

  const step = (by: number) => (): void => select(changes[at + by]);
  const onDecide: Decide = (action, some, reason) => {
    if (useReview.getState().undoing > 0) return;
    const gone = new Set(some);
    const isLeft = (change: Change): boolean => !gone.has(change);
    select(changes.slice(at).find(isLeft) ?? changes.findLast(isLeft));
    decide(root, action, some, reason);
  };
  useMenuAction('decided', () => setShowsDecided(true));
  useKeys({
    j: step(1),
    k: step(-1),
    arrowdown: step(1),
    arrowup: step(-1),
    u: () => void undoDecision(root),
    d: () => setShowsDecided(true),
  });

  if (members.length === 0) return <NoAgents icon={Inbox} />;
  return (
    <>
      {problem && <ProblemNote problem={problem} banner />}
      {refusal && <ProblemNote problem={refusal} banner />}
      <div className="panes">
        <div className="pane inbox">
          <header className="bar">
            <h1 className="grow">Inbox</h1>
            {deciding.size > 1 && (
              <LoaderCircle className="spinning muted" role="img" aria-label="Recording your decisions" />
            )}
            <Button
              look="quiet"
              icon={ListChecks}
              aria-label="What you decided"
              title="What you decided (D)"
              onClick={() => setShowsDecided(true)}
            />
            <Select
              label="Agent"
              value={agent}
              options={[['', 'All agents'], ...members.map(({ name }) => [name, name] as const)]}
              onChange={showOnly}
            />
          </header>
          <ChangeList changes={changes} current={current}>
            <Owed members={members.filter(({ name }) => !agent || name === agent)} />
            {logged > 0 && !agent && (
              <p className="muted logged">
                {count(logged, 'log entry was', 'log entries were')} accepted without asking in the last week.
              </p>
            )}
          </ChangeList>
        </div>
        {picked && current && together.length > 0 ? (
          <PickedDetail fleet={fleet} picked={picked} changes={together} current={current} onDecide={onDecide} />
        ) : current ? (
          <ChangeDetail fleet={fleet} change={current} changes={changes} onDecide={onDecide} onNext={step(1)} />
        ) : deciding.size > 0 ? (
          <Empty title={`Recording ${count(deciding.size, 'decision')}…`} busy />
        ) : (
          <NothingWaiting fleet={fleet} agent={agent} />
        )}
      </div>
      {showsDecided && <DecidedDialog fleet={fleet} onClose={() => setShowsDecided(false)} />}
    </>
  );
}
