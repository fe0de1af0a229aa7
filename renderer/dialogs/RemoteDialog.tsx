import { useState, type ReactNode } from 'react';
import { callCommand } from '../api/client.ts';
import { closeDialog, openFleetDialog } from '../state/dialog.ts';
import { refreshProject, type FleetProject } from '../state/project.ts';
import { pullFleet, useSync } from '../state/sync.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { RemoteFields, submitRemoteForm, type RemoteForm } from './RemoteFields.tsx';

export async function saveRemote(root: string, form: RemoteForm, agent?: string): Promise<void> {
  const remote = (await submitRemoteForm(form)) || null;
  const { warning } = await callCommand('fleet.setRemote', { root, agent, remote });
  useSync.setState({ problems: warning ? [warning] : [] });
  await refreshProject();
}

/** Sets the fleet's remote, or with `agent`, that agent's own remote. */
function RemoteDialog({ fleet, agent }: { fleet: FleetProject; agent?: string | undefined }): ReactNode {
  const bootInput = fleet.members.find(({ name }) => name === agent)?.bootInput;
  const savedAddress = bootInput?.kind === 'agent' ? bootInput.syncState.config.remote : fleet.remote;
  const [remote, setRemote] = useState({ address: savedAddress ?? '', token: '' });

  async function save(): Promise<void> {
    await saveRemote(fleet.root, remote, agent);
    closeDialog();
    await pullFleet(fleet.root);
  }

  return (
    <Dialog title={agent ? `A separate remote for ${agent}` : 'Set the remote'} submit={{ label: 'Save', work: save }}>
      {agent && (
        <p className="muted">
          With its own remote, this machine needs no access to the fleet’s remote, which contains every agent’s files.
          Leave this empty to use the fleet’s remote.
        </p>
      )}
      <RemoteFields value={remote} optional={agent !== undefined || savedAddress !== undefined} onChange={setRemote} />
      {fleet.members.some(({ health, linkedTo }) => health.heardAt && !linkedTo) && (
        <p className="muted">Machines that have joined keep the old remote until they get a new invitation.</p>
      )}
    </Dialog>
  );
}

export const openRemoteDialog = (agent?: string): void =>
  openFleetDialog((fleet) => <RemoteDialog fleet={fleet} agent={agent} />);
