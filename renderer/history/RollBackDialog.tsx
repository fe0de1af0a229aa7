import type { ReactNode } from 'react';
import type { FileDifference } from '../../shared/review/difference.ts';
import type { Answer } from '../api/hooks.ts';
import { openDialog } from '../app/store.ts';
import { withUndo } from '../project/store.ts';
import { Difference } from '../review/Difference.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { ProblemNote } from '../ui/Note.tsx';

interface Props {
  readonly root: string;
  readonly agent: string;
  /** What it goes back to, for the title. */
  readonly to: string;
  /** The answer to a dry run of `rollBack`. */
  readonly plan: Answer<{ readonly files: readonly FileDifference[] }>;
  readonly rollBack: () => Promise<unknown>;
  readonly onClose: () => void;
  /** What it takes back, and what stays. */
  readonly children: ReactNode;
}

export function RollBackDialog({
  root,
  agent,
  to,
  plan: { result, problem },
  rollBack,
  onClose,
  children,
}: Props): ReactNode {
  async function work(): Promise<void> {
    await withUndo(root, async () => {
      await rollBack();
      return `Rolled ${agent} back.`;
    });
    onClose();
    openDialog({ kind: 'deploy' });
  }
  return (
    <Dialog
      title={`Roll ${agent} back to ${to}`}
      wide
      onClose={onClose}
      submit={{ label: 'Roll back, then deploy…', disabled: !result?.files.length, work }}
    >
      <p>{children}</p>
      {problem ? <ProblemNote problem={problem} /> : !result && <p className="muted">Working out what changes…</p>}
      <div className="differences stack">
        {result?.files.map((file) => (
          <Difference key={file.path} file={file} open />
        ))}
      </div>
    </Dialog>
  );
}
