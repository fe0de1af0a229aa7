import { useState, type ReactNode } from 'react';
import { useLatestCommand } from '../../api/hooks.ts';
import { undoDecision } from '../../state/decisions.ts';
import type { FleetProject } from '../../state/project.ts';
import { useReview } from '../../state/review.ts';
import { Badge } from '../../ui/Badge.tsx';
import { Button } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { VisibleText } from '../../ui/Excerpt.tsx';
import { Loading } from '../../ui/Note.tsx';
import { TimeAgo } from '../../ui/time.tsx';

const PAGE_SIZE = 50;

export function PastDecisionsDialog({ fleet, onClose }: { fleet: FleetProject; onClose: () => void }): ReactNode {
  const { root, revision } = fleet;
  const [limit, setLimit] = useState(PAGE_SIZE);
  const undoing = useReview((state) => state.undoing > 0);
  const { result, problem } = useLatestCommand('fleet.actions', { root, limit, kind: 'decision' }, revision);
  return (
    <Dialog title="What you decided" wide onClose={onClose}>
      <Loading title="Reading your decisions…" result={result} problem={problem} />
      {result?.actions.length === 0 && <p className="muted">Nothing yet.</p>}
      {result?.actions[0] && (
        <p className="muted">
          If you undo a decision, its changes return to the inbox. Text that a deployment has already removed from the
          agent returns as a held change.
        </p>
      )}
      <ul className="records">
        {result?.actions.map(({ id, subject, detail, how, time, undone }) => (
          <li key={id}>
            <div className="grow">
              <strong>{subject}</strong>
              {how && <span className="muted"> · {how}</span>}
              {detail.map((line, index) => (
                <p key={index} className="muted clipped">
                  <VisibleText text={line} />
                </p>
              ))}
            </div>
            <span className="muted">
              <TimeAgo time={time} />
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
      {result?.more && <Button onClick={() => setLimit(limit * 4)}>Show older ones</Button>}
    </Dialog>
  );
}
