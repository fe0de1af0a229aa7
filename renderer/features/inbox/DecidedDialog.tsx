import { useState, type ReactNode } from 'react';
import { useLatestAnswer } from '../../api/hooks.ts';
import { undoDecision } from '../../state/decisions.ts';
import type { Fleet } from '../../state/project.ts';
import { useReview } from '../../state/review.ts';
import { Ago } from '../../ui/Ago.tsx';
import { Badge } from '../../ui/Badge.tsx';
import { Button } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { Empty } from '../../ui/Empty.tsx';
import { VisibleText } from '../../ui/Excerpt.tsx';
import { ProblemNote } from '../../ui/Note.tsx';

const PAGE = 50;

export function DecidedDialog({
  fleet: { root, revision },
  onClose,
}: {
  fleet: Fleet;
  onClose: () => void;
}): ReactNode {
  const [most, setMost] = useState(PAGE);
  const undoing = useReview((state) => state.undoing > 0);
  const { result, problem } = useLatestAnswer('fleet.actions', { root, most, kind: 'decision' }, revision);
  return (
    <Dialog title="What you decided" wide onClose={onClose}>
      {problem && <ProblemNote problem={problem} />}
      {!result && !problem && <Empty title="Reading your decisions…" busy />}
      {result?.actions.length === 0 && <p className="muted">Nothing yet.</p>}
      {result?.actions[0] && (
        <p className="muted">
          Any of these can be taken back, and its changes return to the inbox. Text that a deployment has already taken
          off the agent returns as held.
        </p>
      )}
      <ul className="records">
        {result?.actions.map(({ id, subject, detail, time, undone }) => (
          <li key={id}>
            <div className="grow">
              <strong>{subject}</strong>
              {detail.map((line, index) => (
                <p key={index} className="muted clipped">
                  <VisibleText text={line} />
                </p>
              ))}
            </div>
            <span className="muted">
              <Ago time={time} />
            </span>
            {undone ? (
              <Badge tone="grey">Undone</Badge>
            ) : (
              <Button disabled={undoing} onClick={() => void undoDecision(root, id).then(onClose)}>
                Undo
              </Button>
            )}
          </li>
        ))}
      </ul>
      {result?.more && <Button onClick={() => setMost(most * 4)}>Show older ones</Button>}
    </Dialog>
  );
}
