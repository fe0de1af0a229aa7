import './ledger.css';
import { Rewind, Scale, Share2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { formatNumber } from '../../../shared/base/text/format.ts';
import { useCommand } from '../../api/hooks.ts';
import { runWithUndo, type FleetProject } from '../../state/project.ts';
import { navigate } from '../../state/route.ts';
import { Button } from '../../ui/Button.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { ProblemNote } from '../../ui/Note.tsx';
import { useShowMore } from '../../ui/use-show-more.tsx';
import { DecisionCard } from './DecisionCard.tsx';

const INITIAL_ROWS = 50;

const shareDecision = (root: string, id: string): void =>
  runWithUndo('memory.shareDecision', { root, id }, 'All agents can find it after the next deployment.');

export function AgentDecisions({ fleet: { root, revision } }: { fleet: FleetProject }): ReactNode {
  const [onlyOutdated, setOnlyOutdated] = useState(false);
  const { result, problem } = useCommand('memory.decisions', { root }, revision);
  const all = result?.decisions ?? [];
  const outdated = all.filter(({ isShaken }) => isShaken);
  const [decisions, more] = useShowMore(onlyOutdated ? outdated : all, INITIAL_ROWS);
  if (problem)
    return (
      <div className="page">
        <ProblemNote problem={problem} />
      </div>
    );
  if (!result) return <EmptyState title="Reading the ledgers…" busy />;
  if (all.length === 0)
    return (
      <EmptyState icon={Scale} title="No agent decisions yet">
        <p>A connected agent records its choices and its reasons. They appear here after its next sync.</p>
      </EmptyState>
    );
  return (
    <div className="pane">
      <header className="bar">
        <h1 className="grow">Agent decisions</h1>
        <Button aria-pressed={!onlyOutdated} onClick={() => setOnlyOutdated(false)}>
          All {formatNumber(all.length)}
        </Button>
        <Button aria-pressed={onlyOutdated} onClick={() => setOnlyOutdated(true)}>
          {formatNumber(outdated.length)} citing outdated text
        </Button>
      </header>
      <div className="page">
        <div className="stack">
          {decisions.map((decision) => {
            const { id, agent, time, isShared, supersededBy } = decision;
            return (
              <DecisionCard key={id} decision={decision}>
                <Button icon={Rewind} onClick={() => navigate({ view: 'replay', member: agent, time })}>
                  Replay
                </Button>
                {!isShared && !supersededBy && (
                  <Button icon={Share2} onClick={() => shareDecision(root, id)}>
                    Share with all
                  </Button>
                )}
              </DecisionCard>
            );
          })}
          {decisions.length === 0 && <p className="muted">No decision cites outdated text.</p>}
        </div>
        {more}
      </div>
    </div>
  );
}
