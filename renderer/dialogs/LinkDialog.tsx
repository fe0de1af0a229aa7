import { useState, type ReactNode } from 'react';
import { NAME_RULE } from '../../shared/base/paths/fleet-layout.ts';
import { profileFor, specOf } from '../../shared/runtimes/runtimes.ts';
import { call } from '../api/client.ts';
import { useAnswer } from '../api/hooks.ts';
import { FolderField } from '../components/FolderField.tsx';
import { runtimeOptions } from '../components/pickers.tsx';
import { closeDialog, openMemberDialog } from '../state/dialog.ts';
import { useUnsaved } from '../state/files.ts';
import type { Member, Project } from '../state/project.ts';
import { go } from '../state/route.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { TextField } from '../ui/Field.tsx';
import { Note } from '../ui/Note.tsx';
import { SelectField } from '../ui/Select.tsx';
import { announce } from './AddAgentDialog.tsx';

const asAgentName = (name: string): string =>
  name
    .replace(/^workspace-/, '')
    .replace(/[^\w-]+/g, '-')
    .replace(/^[-_]+/, '')
    .slice(0, 64) || 'agent';

/** Everything is filled in, so that one press makes the open workspace a linked agent. */
function LinkDialog({ folder, member }: { folder: Project; member: Member }): ReactNode {
  const profile = profileFor(member.subject.runtime);
  const start = useAnswer('project.start', {}).result;
  const [name, setName] = useState(asAgentName(member.name));
  const [runtime, setRuntime] = useState(specOf(profile));
  const [typed, setTyped] = useState<string>();
  const unsaved = useUnsaved(folder.root);
  const fleet =
    typed ??
    start?.recent.find(({ kind, root }) => kind === 'fleet' && root !== start.sample)?.root ??
    start?.newFleet ??
    '';

  async function link(): Promise<void> {
    const added = await call('fleet.link', {
      root: fleet.trim(),
      name: name.trim(),
      from: `${folder.root}/${member.folder}`,
      runtime,
    });
    closeDialog();
    go({ root: added.root, screen: 'files', member: added.name, path: undefined });
    announce(added);
  }

  return (
    <Dialog
      title={`Add ${member.name} to a fleet`}
      onClose={closeDialog}
      submit={{ label: 'Add and link', work: link }}
    >
      <p className="muted">
        Its files become the approved ones. From then on your edits reach this folder when you deploy, and what the
        agent writes comes to your inbox.
      </p>
      {unsaved.length > 0 && (
        <Note tone="amber">Unsaved drafts stay with this folder. Save them first to take them along.</Note>
      )}
      <TextField label="Name" hint={NAME_RULE} value={name} onChange={setName} />
      <FolderField
        label="Fleet"
        hint="One of your fleets, or a folder for a new one."
        value={fleet}
        onChange={setTyped}
      />
      <SelectField label="Runtime" value={runtime} options={runtimeOptions(profile)} onChange={setRuntime} />
    </Dialog>
  );
}

export const openLinkDialog = (workspace: string): void =>
  openMemberDialog(workspace, (folder, member) => <LinkDialog folder={folder} member={member} />);
