import type { ReactNode } from 'react';
import { groupBy } from '../../../shared/base/group-by.ts';
import { count, number } from '../../../shared/base/text/wording.ts';
import { isSafeInBulk } from '../../../shared/review/inbox/bulk.ts';
import { linesOf, type Appraised } from '../../../shared/sync/steward/change.ts';
import { useAnswer } from '../../api/hooks.ts';
import type { Decide } from '../../state/decisions.ts';
import type { Fleet } from '../../state/project.ts';
import { changeView, togglePicked, useReview, type Picked } from '../../state/review.ts';
import { Excerpt } from '../../ui/Excerpt.tsx';
import { Note, ProblemNote } from '../../ui/Note.tsx';
import { useShown } from '../../ui/use-shown.tsx';
import { Choices } from './Choices.tsx';
import { CostCard } from './CostCard.tsx';
import { ReasonBox } from './ReasonBox.tsx';

const FIRST_FILES = 20;

function AgentCost({
  fleet,
  agent,
  changes,
}: {
  fleet: Fleet;
  agent: string;
  changes: readonly Appraised[];
}): ReactNode {
  const { result, problem } = useAnswer(
    'review.costs',
    { root: fleet.root, agent, sets: [changes.map(({ id }) => id)] },
    fleet.revision,
  );
  if (problem) return <ProblemNote problem={problem} />;
  if (!result?.[0]) return <p className="card muted">Working out their cost to {agent}…</p>;
  return <CostCard cost={result[0]} title={`What they cost ${agent} at boot`} />;
}

function Texts({ changes }: { changes: readonly Appraised[] }): ReactNode {
  const [files, more] = useShown([...groupBy(changes, ({ agent, path }) => `${agent} / ${path}`)], FIRST_FILES);
  return (
    <>
      {files.map(([place, own]) => (
        <div key={place} className="stack">
          <h2>{place}</h2>
          <Excerpt label={place} lines={own.flatMap(linesOf)} />
        </div>
      ))}
      {more}
    </>
  );
}

interface Props {
  readonly fleet: Fleet;
  readonly picked: Picked;
  readonly changes: readonly Appraised[];
  readonly current: Appraised;
  readonly onDecide: Decide;
}

export function PickedDetail({ fleet, picked: { title, scope, ids }, changes, current, onDecide }: Props): ReactNode {
  const asking = useReview((state) => state.typing === 'reason');
  const reject = (text?: string): void => onDecide({ action: 'reject', changes, how: 'bulk', text });
  const isSafe = (change: Appraised): boolean => isSafeInBulk(change, scope);
  const [safe, left] = [changes.filter(isSafe), changes.filter((change) => !isSafe(change))];
  const all = number(changes.length);

  return (
    <div className="pane">
      <header className="bar">
        <h1>{count(changes.length, 'change')}</h1>
        <span className="muted grow clipped">{title}</span>
      </header>
      <div className="page change-detail">
        {asking ? (
          <ReasonBox id={current.id} onReject={reject} onCancel={() => changeView({ typing: undefined })} />
        ) : (
          <div className="cluster choices">
            <Choices
              leads={safe.length > 0}
              choices={[
                safe.length > 0 && {
                  key: 'a',
                  label: left.length > 0 ? `Accept ${number(safe.length)} of them` : `Accept all ${all}`,
                  run: () => onDecide({ action: 'accept', changes: safe, how: 'bulk' }),
                },
                { key: 'r', label: `Reject all ${all}`, run: () => reject() },
                { key: 'w', label: 'Reject, and say why', run: () => changeView({ typing: 'reason' }) },
              ]}
            />
            <span className="cluster">
              <Choices
                look="quiet"
                choices={[
                  {
                    key: 'x',
                    label: ids.has(current.id) ? 'Leave this one out' : 'Pick this one too',
                    run: () => togglePicked(current),
                  },
                  { key: 'escape', label: 'Cancel', run: () => changeView({ picked: undefined }) },
                ]}
              />
            </span>
          </div>
        )}
        {left.length > 0 && (
          <p className="muted">Accepting passes over {count(left.length, 'change')}, shown at the end of this page.</p>
        )}
        {[...groupBy(changes, (change) => change.agent)].map(([agent, own]) => (
          <AgentCost key={agent} fleet={fleet} agent={agent} changes={own} />
        ))}
        <Texts changes={safe} />
        {left.length > 0 && (
          <Note tone="amber">
            What follows is flagged or held, or deletes or renames a file. It is rejected with the rest, but accepted
            only one by one.
          </Note>
        )}
        <Texts changes={left} />
      </div>
    </div>
  );
}
