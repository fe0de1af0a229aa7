import type { ReactNode } from 'react';
import { call } from '../api/client.ts';
import { useAnswer } from '../api/hooks.ts';
import { closeDialog } from '../app/store.ts';
import { RollBackDialog } from '../history/RollBackDialog.tsx';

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
  const plan = useAnswer('evals.rollBack', { root, agent, from, to, dryRun: true });
  return (
    <RollBackDialog
      root={root}
      agent={agent}
      to={`deployment ${to}`}
      plan={plan}
      rollBack={() => call('evals.rollBack', { root, agent, from, to })}
      onClose={closeDialog}
    >
      {plan.result?.files.length === 0
        ? 'No file has an edit of yours from after that deployment any more. If you have rolled it back, deploy. Otherwise look at steward.yaml, and at what you rejected.'
        : 'This takes back what the deployments just before the failure brought it: your edits, and what you accepted from other agents. A shared file changes for every agent. Tasks, its own changes and later edits stay.'}
    </RollBackDialog>
  );
}
