import './ledger.css';
import { Rewind, Scale, Share2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { number } from '../../../shared/base/text/wording.ts';
import { useAnswer } from '../../api/hooks.ts';
import { toastError } from '../../state/app.ts';
import { callWithUndo, type Fleet } from '../../state/project.ts';
import { go } from '../../state/route.ts';
import { Button } from '../../ui/Button.tsx';
import { Empty } from '../../ui/Empty.tsx';
import { ProblemNote } from '../../ui/Note.tsx';
import { useShown } from '../../ui/use-shown.tsx';
import { DecisionCard } from './DecisionCard.tsx';

const FIRST_SHOWN = 50;

const share = (root: string, id: string): Promise<void> =>
  callWithUndo('memory.shareDecision', { root, id }, 'All agents can find it after the next deployment.');

export function Decisions({ fleet: { root, revision } }: { fleet: Fleet }): ReactNode {
  const [onlyShaken, setOnlyShaken] = useState(false);
  const { result, problem } = useAnswer('memory.decisions', { root }, revision);
  const all = result?.decisions ?? [];
  const shaken = all.filter(({ isShaken }) => isShaken);
  const [decisions, more] = useShown(onlyShaken ? shaken : all, FIRST_SHOWN);
  if (problem)
    return (
      <div className="page">
        <ProblemNote problem={problem} />
      </div>
    );
  if (!result) return <Empty title="Reading the ledgers…" busy />;
  if (all.length === 0)
    return (
      <Empty icon={Scale} title="No decision is recorded yet">
        <p>A connected agent records its choices with their reasons. They arrive here with its next sync.</p>
      </Empty>
    );
  return (
    <div className="pane">
      <header className="bar">
        <h1 className="grow">Decisions</h1>
        <Button aria-pressed={!onlyShaken} onClick={() => setOnlyShaken(false)}>
          All {number(all.length)}
        </Button>
        <Button aria-pressed={onlyShaken} onClick={() => setOnlyShaken(true)}>
          {number(shaken.length)} on text since changed or rejected
        </Button>
      </header>
      <div className="page">
        <div className="stack">
          {decisions.map((decision) => {
            const { id, agent, time, isShared, supersededBy } = decision;
            return (
              <DecisionCard key={id} decision={decision}>
                <Button icon={Rewind} onClick={() => go({ view: 'replay', member: agent, time })}>
                  Replay
                </Button>
                {!isShared && !supersededBy && (
                  <Button icon={Share2} onClick={() => void share(root, id).catch(toastError)}>
                    Share with all
                  </Button>
                )}
              </DecisionCard>
            );
          })}
          {decisions.length === 0 && <p className="muted">Every decision still rests on text that stands.</p>}
        </div>
        {more}
      </div>
    </div>
  );
}
