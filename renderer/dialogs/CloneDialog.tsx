import { useState, type ReactNode } from 'react';
import { callCommand } from '../api/client.ts';
import { FolderField, KeyFileField } from '../components/FolderField.tsx';
import { closeDialog, openDialog } from '../state/dialog.ts';
import { openProject } from '../state/route.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { Note } from '../ui/Note.tsx';
import { useNewFolder } from './NewFleetDialog.tsx';
import { EMPTY_REMOTE_FORM, RemoteFields, submitRemoteForm } from './RemoteFields.tsx';

function CloneDialog(): ReactNode {
  const folder = useNewFolder();
  const [remote, setRemote] = useState(EMPTY_REMOTE_FORM);
  const [key, setKey] = useState('');

  async function clone(): Promise<void> {
    const { root } = await callCommand('fleet.clone', {
      remote: await submitRemoteForm(remote),
      folder: folder.value.trim(),
      key: key.trim() || undefined,
    });
    closeDialog();
    openProject(root);
  }

  return (
    <Dialog title="Open a fleet from its remote" submit={{ label: 'Open', work: clone }}>
      <RemoteFields hint="Copy it from the Fleet screen on the other computer." value={remote} onChange={setRemote} />
      <FolderField label="Folder" hint="A new or empty folder, for this computer’s copy." {...folder} />
      <KeyFileField
        optional
        label="Key file"
        hint="On the other computer, save a copy of the key from the Fleet screen. Then bring that file here."
        value={key}
        onChange={setKey}
      />
      {!key.trim() && (
        <Note tone="amber">
          Without the key you cannot deploy, and Steward cannot check that you wrote these files. Anyone who can write
          to the remote could have changed them.
        </Note>
      )}
    </Dialog>
  );
}

export const openCloneDialog = (): void => openDialog(() => <CloneDialog />);
