import type { ReactNode } from 'react';
import { callCommand } from '../api/client.ts';
import { FolderField } from '../components/FolderField.tsx';
import { TextField } from '../ui/Field.tsx';

export interface RemoteForm {
  readonly address: string;
  readonly token: string;
}

export const EMPTY_REMOTE_FORM: RemoteForm = { address: '', token: '' };

const isHttpRemote = (address: string): boolean => /^\s*https?:/i.test(address);

/** Stores the token if one was typed, and returns the address. */
export async function submitRemoteForm({ address, token }: RemoteForm): Promise<string> {
  const remote = address.trim();
  if (isHttpRemote(remote) && token.trim()) await callCommand('sync.storeToken', { remote, token });
  return remote;
}

interface Props {
  readonly value: RemoteForm;
  readonly optional?: boolean;
  readonly hint?: string;
  readonly onChange: (remote: RemoteForm) => void;
}

const NEW_REMOTE_HINT =
  'A private git repository that this computer and the agents’ machines can all reach. Give its HTTPS or SSH address, or a folder on a shared disk. The folder can be empty.';

export function RemoteFields({ value, optional = false, hint = NEW_REMOTE_HINT, onChange }: Props): ReactNode {
  return (
    <>
      <FolderField
        label={optional ? 'Remote (optional)' : 'Remote'}
        placeholder="https://git.example.com/acme/fleet.git"
        hint={hint}
        optional={optional}
        value={value.address}
        onChange={(address) => onChange({ ...value, address })}
      />
      {isHttpRemote(value.address) && (
        <TextField
          label="Token (optional)"
          type="password"
          optional
          hint="It is stored on this computer, outside the fleet. Leave it empty to keep the stored token, or to use git’s credential helper."
          value={value.token}
          onChange={(token) => onChange({ ...value, token })}
        />
      )}
    </>
  );
}
