import type { ReactNode } from 'react';
import { groupBy } from '../../../shared/base/collections.ts';
import { formatNumber, pluralize } from '../../../shared/base/text/format.ts';
import { isSafeInBulk } from '../../../shared/review/inbox/bulk.ts';
import { getChangeLines, type AnnotatedChange } from '../../../shared/sync/steward/change.ts';
import { useCommand } from '../../api/hooks.ts';
import type { DecideHandler } from '../../state/decisions.ts';
import type { FleetProject } from '../../state/project.ts';
import { setInboxView, togglePicked, useReview, type PickedChanges } from '../../state/review.ts';
import { Excerpt } from '../../ui/Excerpt.tsx';
import { Note, ProblemNote } from '../../ui/Note.tsx';
import { useShowMore } from '../../ui/use-show-more.tsx';
import { ActionButtons } from './ActionButtons.tsx';
import { CostCard } from './CostCard.tsx';
import { ReasonBox } from './ReasonBox.tsx';

const INITIAL_FILES = 20;

function AgentCost({ fleet, agent, changes }: Pick<Props, 'fleet' | 'changes'> & { agent: string }): ReactNode {
  const sets = [changes.map(({ id }) => id)];
  const { result, problem } = useCommand('review.costs', { root: fleet.root, agent, sets }, fleet.revision);
  if (problem) return <ProblemNote problem={problem} />;
  if (!result?.[0]) return <p className="card muted">Calculating the cost for {agent}…</p>;
  return <CostCard cost={result[0]} title={`What they cost ${agent} at boot`} />;
}

function ChangeExcerpts({ changes }: { changes: readonly AnnotatedChange[] }): ReactNode {
  const [files, more] = useShowMore([...groupBy(changes, ({ agent, path }) => `${agent} / ${path}`)], INITIAL_FILES);
  return (
    <>
      {files.map(([place, group]) => (
        <div key={place} className="stack">
          <h2>{place}</h2>
          <Excerpt label={place} lines={group.flatMap(getChangeLines)} />
        </div>
      ))}
      {more}
    </>
  );
}

interface Props {
  readonly fleet: FleetProject;
  readonly picked: PickedChanges;
  readonly changes: readonly AnnotatedChange[];
  readonly current: AnnotatedChange;
  readonly onDecide: DecideHandler;
}

export function SelectionDetail({ fleet, picked, changes, current, onDecide }: Props): ReactNode {
  const { title, scope, ids } = picked;
  const isAskingReason = useReview((state) => state.typing === 'reason');
  const reject = (text?: string): void => onDecide({ action: 'reject', changes, how: 'bulk', text });
  const isSafe = (change: AnnotatedChange): boolean => isSafeInBulk(change, scope);
  const [safe, skipped] = [changes.filter(isSafe), changes.filter((change) => !isSafe(change))];
  const all = formatNumber(changes.length);

  return (
    <div className="pane">
      <header className="bar">
        <h1>{pluralize(changes.length, 'change')}</h1>
        <span className="muted grow clipped">{title}</span>
      </header>
      <div className="page change-detail">
        {isAskingReason ? (
          <ReasonBox id={current.id} onReject={reject} onCancel={() => setInboxView({ typing: undefined })} />
        ) : (
          <div className="cluster flex-wrap choices">
            <ActionButtons
              hasPrimary={safe.length > 0}
              choices={[
                safe.length > 0 && {
                  key: 'a',
                  label: skipped.length > 0 ? `Accept ${formatNumber(safe.length)} of them` : `Accept all ${all}`,
                  run: () => onDecide({ action: 'accept', changes: safe, how: 'bulk' }),
                },
                { key: 'r', label: `Reject all ${all}`, run: () => reject() },
                { key: 'w', label: 'Reject, and say why', run: () => setInboxView({ typing: 'reason' }) },
              ]}
            />
            <span className="cluster">
              <ActionButtons
                look="quiet"
                choices={[
                  {
                    key: 'x',
                    label: ids.has(current.id) ? 'Deselect this one' : 'Select this one too',
                    run: () => togglePicked(current),
                  },
                  { key: 'escape', label: 'Cancel', run: () => setInboxView({ picked: undefined }) },
                ]}
              />
            </span>
          </div>
        )}
        {skipped.length > 0 && (
          <p className="muted">Accept skips {pluralize(skipped.length, 'change')}, shown at the end of this page.</p>
        )}
        {[...groupBy(changes, (change) => change.agent)].map(([agent, group]) => (
          <AgentCost key={agent} fleet={fleet} agent={agent} changes={group} />
        ))}
        <ChangeExcerpts changes={safe} />
        {skipped.length > 0 && (
          <Note tone="amber">
            The changes below are flagged or held, or they delete or rename a file. You can reject them with the rest,
            but you must accept them one by one.
          </Note>
        )}
        <ChangeExcerpts changes={skipped} />
      </div>
    </div>
  );
}
