import type { ReactNode } from 'react';
import { toProblem } from '../../shared/base/errors.ts';
import type { FileDifference } from '../../shared/sync/steward/difference.ts';
import type { CommandState } from '../api/hooks.ts';
import { FileDiffs } from '../components/FileDiffView.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { ProblemNote } from '../ui/Note.tsx';
import { openDeployDialog } from './DeployDialog.tsx';

interface Props {
  readonly agent: string;
  /** The target of the rollback, for the title. */
  readonly to: string;
  /** The result of a dry run. */
  readonly plan: CommandState<{ readonly files: readonly FileDifference[] }>;
  /** Shown above the differences. `isReady` is false while it contains an unanswered question. */
  readonly details?: ReactNode;
  readonly isReady?: boolean;
  readonly rollBack: () => Promise<unknown>;
  /** Called when the rollback is refused because the plan has changed. It should load the plan again. */
  readonly onOutdated: () => void;
  readonly onClose?: () => void;
  /** Explains what is undone and what is kept. */
  readonly children: ReactNode;
}

export function RollBackDialog(props: Props): ReactNode {
  const { agent, to, plan, details, isReady = true, rollBack, onOutdated, onClose, children } = props;
  const { result, problem } = plan;
  async function work(): Promise<void> {
    await rollBack().catch((error: unknown) => {
      if (toProblem(error).kind === 'outdated') onOutdated();
      throw error;
    });
    onClose?.();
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
      {problem ? <ProblemNote problem={problem} /> : !result && <p className="muted">Calculating the changes…</p>}
      {details}
      <div className="differences stack">
        <FileDiffs files={result?.files} />
      </div>
    </Dialog>
  );
}
