import type { ReactNode } from 'react';
import { call } from '../api/client.ts';
import { useAnswer } from '../api/hooks.ts';
import { closeDialog, openDialog } from '../app/store.ts';
import { afterEdit } from '../project/store.ts';
import { Difference } from '../review/Difference.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { ProblemNote } from '../ui/Note.tsx';

/** Takes back the deployments that an eval has failed since. */
export function UndeployDialog({
  root,
  agent,
  from,
  to,
}: {
  root: string;
  agent: string;
  from: number;
  to: number;
}): ReactNode {
  const { result, problem } = useAnswer('evals.rollBack', { root, agent, from, to, dryRun: true });
  async function rollBack(): Promise<void> {
    await call('evals.rollBack', { root, agent, from, to });
    await afterEdit(root, `Rolled ${agent} back.`);
    openDialog({ kind: 'deploy' });
  }
  return (
    <Dialog
      title={`Roll ${agent} back to deployment ${to}`}
      wide
      onClose={closeDialog}
      submit={{ label: 'Roll back, then deploy…', disabled: !result?.files.length, work: rollBack }}
    >
      <p>
        {result?.files.length === 0
          ? 'No file has an edit of yours from after that deployment any more. If you have rolled it back, deploy. Otherwise look at steward.yaml, and at what you rejected.'
          : 'This takes back what the deployments just before the failure brought it: your edits, and what you accepted from other agents. A shared file changes for every agent. Tasks, its own changes and later edits stay.'}
      </p>
      {problem && <ProblemNote problem={problem} />}
      <div className="differences stack">
        {result?.files.map((file) => (
          <Difference key={file.path} file={file} open />
        ))}
      </div>
    </Dialog>
  );
}
