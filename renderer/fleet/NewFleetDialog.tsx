import { useState, type ReactNode } from 'react';
import { call } from '../api/client.ts';
import { useAnswer } from '../api/hooks.ts';
import { openProject } from '../app/route.ts';
import { closeDialog } from '../app/store.ts';
import { FolderField } from '../project/FolderField.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { RemoteField } from './RemoteDialog.tsx';

export function NewFleetDialog(): ReactNode {
  const suggested = useAnswer('project.start', {}).result?.newFleet;
  const [typed, setTyped] = useState<string>();
  const [remote, setRemote] = useState('');
  const folder = typed ?? suggested ?? '';

  async function create(): Promise<void> {
    const { root } = await call('fleet.create', { folder: folder.trim(), remote: remote.trim() || undefined });
    closeDialog();
    openProject(root);
  }

  return (
    <Dialog title="New fleet" onClose={closeDialog} submit={{ label: 'Create', work: create }}>
      <FolderField
        label="Folder"
        hint="It will hold your agents’ approved files as plain markdown, with their history."
        value={folder}
        onChange={setTyped}
      />
      <RemoteField optional value={remote} onChange={setRemote} />
    </Dialog>
  );
}
