import { useState, type ReactNode } from 'react';
import { AGENT_NAME_HINT } from '../../shared/base/paths/fleet-layout.ts';
import { formatRuntimeSpec, getProfile } from '../../shared/runtimes/runtimes.ts';
import { callCommand } from '../api/client.ts';
import { useCommand } from '../api/hooks.ts';
import { FolderField } from '../components/FolderField.tsx';
import { getRuntimeOptions } from '../components/pickers.tsx';
import { closeDialog, openMemberDialog } from '../state/dialog.ts';
import { useUnsavedPaths } from '../state/files.ts';
import type { LoadedProject, ProjectMember } from '../state/project.ts';
import { navigate } from '../state/route.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { TextField } from '../ui/Field.tsx';
import { Note } from '../ui/Note.tsx';
import { SelectField } from '../ui/Select.tsx';
import { toastAgentAdded } from './AddAgentDialog.tsx';

const suggestAgentName = (name: string): string =>
  name
    .replace(/^workspace-/, '')
    .replace(/[^\w-]+/g, '-')
    .replace(/^[-_]+/, '')
    .slice(0, 64) || 'agent';

/** Every field has a default, so one click makes the open workspace a linked agent. */
function LinkDialog({ folder, member }: { folder: LoadedProject; member: ProjectMember }): ReactNode {
  const profile = getProfile(member.bootInput.runtime);
  const start = useCommand('project.start', {}).result;
  const [name, setName] = useState(suggestAgentName(member.name));
  const [runtime, setRuntime] = useState(formatRuntimeSpec(profile));
  const [typed, setTyped] = useState<string>();
  const unsaved = useUnsavedPaths(folder.root);
  const fleet =
    typed ??
    start?.recent.find(({ kind, root }) => kind === 'fleet' && root !== start.sample)?.root ??
    start?.newFleet ??
    '';

  async function link(): Promise<void> {
    const added = await callCommand('fleet.link', {
      root: fleet.trim(),
      name: name.trim(),
      from: `${folder.root}/${member.folder}`,
      runtime,
    });
    closeDialog();
    navigate({ root: added.root, screen: 'files', member: added.name, path: undefined });
    toastAgentAdded(added);
  }

  return (
    <Dialog title={`Add ${member.name} to a fleet`} submit={{ label: 'Add and link', work: link }}>
      <p className="muted">
        Its current files are copied into the fleet. After that, your edits reach this folder when you deploy, and the
        agent’s changes go to your inbox.
      </p>
      {unsaved.length > 0 && (
        <Note tone="amber">Unsaved drafts are not added to the fleet. Save them first to include them.</Note>
      )}
      <TextField label="Name" hint={AGENT_NAME_HINT} value={name} onChange={setName} />
      <FolderField
        label="Fleet"
        hint="One of your fleets, or a folder for a new one."
        value={fleet}
        onChange={setTyped}
      />
      <SelectField label="Runtime" value={runtime} options={getRuntimeOptions(profile)} onChange={setRuntime} />
    </Dialog>
  );
}

export const openLinkDialog = (workspace: string): void =>
  openMemberDialog(workspace, (folder, member) => <LinkDialog folder={folder} member={member} />);
