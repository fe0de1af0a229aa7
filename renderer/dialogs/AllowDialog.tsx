import './dialogs.css';
import type { ReactNode } from 'react';
import { shellWord } from '../../shared/documents/preflight/tools.ts';
import { call } from '../api/client.ts';
import { closeDialog, openFleetDialog } from '../state/dialog.ts';
import { mainBootOf } from '../state/outlook.ts';
import type { Fleet } from '../state/project.ts';
import { pull } from '../state/sync.ts';
import { CopyButton } from '../ui/CopyButton.tsx';
import { Dialog } from '../ui/Dialog.tsx';

function AllowDialog({ fleet, agent }: { fleet: Fleet; agent: string }): ReactNode {
  const member = fleet.members.find(({ name }) => name === agent);
  const workspace = member?.linkedTo;
  const line = `steward agent allow-evals --workspace ${shellWord((member && mainBootOf(member.subject).forecast.source.at) ?? '.')}`;
  async function allow(): Promise<void> {
    await call('evals.allow', { workspace: workspace ?? '', allowed: true });
    closeDialog();
    await pull(fleet.root);
  }
  return (
    <Dialog
      title={`Allow the evals of ${agent}`}
      onClose={closeDialog}
      submit={workspace ? { label: 'Allow on this computer', work: allow } : undefined}
      aside={() => !workspace && <CopyButton text={line} />}
    >
      <p>
        Evals are commands. Once they are allowed, whoever can deploy this fleet can run any command on{' '}
        {workspace ? 'this computer' : 'its machine'}, as the user who syncs it. So only that machine’s owner can allow
        them, there.
      </p>
      {!workspace && <pre className="card command">{line}</pre>}
    </Dialog>
  );
}

export const openAllowEvalsDialog = (agent: string): void =>
  openFleetDialog((fleet) => <AllowDialog fleet={fleet} agent={agent} />);
