import { useState, type ReactNode } from 'react';
import { call } from '../api/client.ts';
import { closeDialog } from '../app/store.ts';
import { FolderField } from '../project/FolderField.tsx';
import { refresh, type Fleet } from '../project/store.ts';
import { useSync } from '../sync/store.ts';
import { Dialog } from '../ui/Dialog.tsx';

export function RemoteField({
  value,
  optional = false,
  onChange,
}: {
  value: string;
  optional?: boolean;
  onChange: (remote: string) => void;
}): ReactNode {
  return (
    <FolderField
      label={optional ? 'Remote (optional)' : 'Remote'}
      placeholder="https://git.example.com/acme/fleet.git"
      hint="A private git repository that this computer and the agents’ machines can both reach: its HTTP(S) address, or a folder on a shared disk. An empty folder will do."
      optional={optional}
      value={value}
      onChange={onChange}
    />
  );
}

export async function setRemote(root: string, remote: string): Promise<void> {
  const { warning } = await call('fleet.setRemote', { root, remote: remote.trim() || null });
  useSync.setState({ problems: warning ? [warning] : [] });
  await refresh();
}

export function RemoteDialog({ fleet }: { fleet: Fleet }): ReactNode {
  const [remote, setValue] = useState(fleet.remote ?? '');
  return (
    <Dialog
      title="Set the remote"
      onClose={closeDialog}
      submit={{ label: 'Save', work: () => setRemote(fleet.root, remote).then(closeDialog) }}
    >
      <RemoteField value={remote} optional={fleet.remote !== undefined} onChange={setValue} />
      {fleet.members.some(({ heardAt, linkedTo }) => heardAt && !linkedTo) && (
        <p className="muted">Machines that have joined keep the old remote until they get a new invitation.</p>
      )}
    </Dialog>
  );
}
