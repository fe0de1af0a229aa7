import { useState, type ReactNode } from 'react';
import { call } from '../api/client.ts';
import { closeDialog, openFleetDialog } from '../state/dialog.ts';
import { refresh, type Fleet } from '../state/project.ts';
import { pull, useSync } from '../state/sync.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { RemoteFields, settleRemote, type TypedRemote } from './RemoteFields.tsx';

export async function setRemote(root: string, remote: TypedRemote, agent?: string): Promise<void> {
  const { warning } = await call('fleet.setRemote', { root, agent, remote: (await settleRemote(remote)) || null });
  useSync.setState({ problems: warning ? [warning] : [] });
  await refresh();
}

/** With `agent`, it sets that agent's own remote. */
function RemoteDialog({ fleet, agent }: { fleet: Fleet; agent?: string | undefined }): ReactNode {
  const subject = fleet.members.find(({ name }) => name === agent)?.subject;
  const known = subject?.kind === 'agent' ? subject.standing.config.remote : fleet.remote;
  const [remote, setValue] = useState({ address: known ?? '', token: '' });

  async function save(): Promise<void> {
    await setRemote(fleet.root, remote, agent);
    closeDialog();
    await pull(fleet.root);
  }

  return (
    <Dialog
      title={agent ? `A remote for ${agent} alone` : 'Set the remote'}
      onClose={closeDialog}
      submit={{ label: 'Save', work: save }}
    >
      {agent && (
        <p className="muted">
          Its machine then needs no access to the fleet’s remote, which holds every agent’s files. Left empty, {agent}{' '}
          uses that one.
        </p>
      )}
      <RemoteFields value={remote} optional={agent !== undefined || known !== undefined} onChange={setValue} />
      {fleet.members.some(({ health, linkedTo }) => health.heardAt && !linkedTo) && (
        <p className="muted">Machines that have joined keep the old remote until they get a new invitation.</p>
      )}
    </Dialog>
  );
}

export const openRemoteDialog = (agent?: string): void =>
  openFleetDialog((fleet) => <RemoteDialog fleet={fleet} agent={agent} />);
