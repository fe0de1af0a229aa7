import { useState, type ReactNode } from 'react';
import { call } from '../api/client.ts';
import { closeDialog } from '../app/store.ts';
import { FolderField } from '../project/FolderField.tsx';
import { refresh, type Fleet } from '../project/store.ts';
import { pull, useSync } from '../sync/store.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { Field } from '../ui/Field.tsx';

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
      hint="A private git repository that this computer and the agents’ machines can both reach: its HTTPS or SSH address, or a folder on a shared disk. An empty folder will do."
      optional={optional}
      value={value}
      onChange={onChange}
    />
  );
}

export async function setRemote(root: string, remote: string, agent?: string): Promise<void> {
  const { warning } = await call('fleet.setRemote', { root, agent, remote: remote.trim() || null });
  useSync.setState({ problems: warning ? [warning] : [] });
  await refresh();
}

/** With `agent`, it sets that agent's own remote. */
export function RemoteDialog({ fleet, agent }: { fleet: Fleet; agent?: string | undefined }): ReactNode {
  const subject = fleet.members.find(({ name }) => name === agent)?.subject;
  const known = subject?.kind === 'agent' ? subject.standing.config.remote : fleet.remote;
  const [remote, setValue] = useState(known ?? '');
  const [token, setToken] = useState('');
  const isHttp = /^\s*https?:/i.test(remote);

  async function save(): Promise<void> {
    if (isHttp && token.trim()) await call('sync.storeToken', { remote: remote.trim(), token });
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
      <RemoteField value={remote} optional={agent !== undefined || known !== undefined} onChange={setValue} />
      {isHttp && (
        <Field
          label="Token (optional)"
          hint="It stays on this computer, outside the fleet. Leave it empty to keep the one that is stored, or to use git’s credential helper."
        >
          {(id) => (
            <input
              id={id}
              className="input"
              type="password"
              autoComplete="off"
              value={token}
              onChange={(event) => setToken(event.target.value)}
            />
          )}
        </Field>
      )}
      {fleet.members.some(({ health, linkedTo }) => health.heardAt && !linkedTo) && (
        <p className="muted">Machines that have joined keep the old remote until they get a new invitation.</p>
      )}
    </Dialog>
  );
}
