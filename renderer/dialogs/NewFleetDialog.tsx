import { useState, type ReactNode } from 'react';
import { callCommand } from '../api/client.ts';
import { useCommand } from '../api/hooks.ts';
import { FolderField } from '../components/FolderField.tsx';
import { closeDialog, openDialog } from '../state/dialog.ts';
import { openProject } from '../state/route.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { EMPTY_REMOTE_FORM, RemoteFields, submitRemoteForm } from './RemoteFields.tsx';

/** The value of a folder field. It suggests an unused folder until the user types another. */
export function useNewFolder(): { value: string; onChange: (folder: string) => void } {
  const suggested = useCommand('project.start', {}).result?.newFleet;
  const [typed, setTyped] = useState<string>();
  return { value: typed ?? suggested ?? '', onChange: setTyped };
}

function NewFleetDialog(): ReactNode {
  const folder = useNewFolder();
  const [remote, setRemote] = useState(EMPTY_REMOTE_FORM);

  async function create(): Promise<void> {
    const { root } = await callCommand('fleet.create', {
      folder: folder.value.trim(),
      remote: (await submitRemoteForm(remote)) || undefined,
    });
    closeDialog();
    openProject(root);
  }

  return (
    <Dialog title="New fleet" submit={{ label: 'Create', work: create }}>
      <FolderField
        label="Folder"
        hint="It will contain your agents’ approved files as plain markdown, with their history."
        {...folder}
      />
      <RemoteFields optional value={remote} onChange={setRemote} />
    </Dialog>
  );
}

export const openNewFleetDialog = (): void => openDialog(() => <NewFleetDialog />);
