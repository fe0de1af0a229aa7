import type { ReactNode } from 'react';
import { toProblem } from '../../shared/base/errors.ts';
import type { FileDifference } from '../../shared/sync/steward/difference.ts';
import type { CommandState } from '../api/hooks.ts';
import { FileDiffView } from '../components/FileDiffView.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { ProblemNote } from '../ui/Note.tsx';
import { openDeployDialog } from './DeployDialog.tsx';

interface Props {
  readonly agent: string;
  /** What it goes back to, for the title. */
  readonly to: string;
  /** The answer to a dry run of `rollBackToVersion`. */
  readonly plan: CommandState<{ readonly files: readonly FileDifference[] }>;
  /** What stands above the differences, and whether all that it asks is answered. */
  readonly details?: ReactNode;
  readonly isReady?: boolean;
  readonly rollBack: () => Promise<unknown>;
  /** Asks for the plan again, after `rollBackToVersion` was refused because it has changed. */
  readonly onOutdated?: () => void;
  readonly onClose: () => void;
  /** What it takes back, and what stays. */
  readonly children: ReactNode;
}

export function RollBackDialog({
  agent,
  to,
  plan: { result, problem },
  details,
  isReady = true,
  rollBack,
  onOutdated,
  onClose,
  children,
}: Props): ReactNode {
  async function work(): Promise<void> {
    await rollBack().catch((error: unknown) => {
      if (toProblem(error).kind === 'outdated') onOutdated?.();
      throw error;
    });
    onClose();
    openDeployDialog();
  }
  return (
    <Dialog
      title={`Roll ${agent} back to ${to}`}
      wide
      onClose={onClose}
      submit={{ label: 'Roll back, then deploy…', disabled: !result?.files.length || !isReady, work }}
    >
      <p>{children}</p>
      {problem ? <ProblemNote problem={problem} /> : !result && <p className="muted">Working out what changes…</p>}
      {details}
      <div className="differences stack">
        {result?.files.map((file) => (
          <FileDiffView key={file.path} file={file} open />
        ))}
      </div>
    </Dialog>
  );
}
