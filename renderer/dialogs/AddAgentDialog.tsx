import type { ReactNode } from 'react';
import type { CommandResult } from '../../core/api/commands/table.ts';
import { AGENT_NAME_HINT } from '../../shared/base/paths/fleet-layout.ts';
import { pluralize } from '../../shared/base/text/format.ts';
import { DEFAULT_RUNTIME, formatProfileTitle, getProfile } from '../../shared/runtimes/runtimes.ts';
import { callCommand } from '../api/client.ts';
import { useCommand } from '../api/hooks.ts';
import { FolderField } from '../components/FolderField.tsx';
import { getRuntimeOptions } from '../components/pickers.tsx';
import { toast } from '../state/app.ts';
import { closeDialog, openFleetDialog } from '../state/dialog.ts';
import { refreshProject, type FleetProject } from '../state/project.ts';
import { navigate } from '../state/route.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { Choice, TextField, useForm } from '../ui/Field.tsx';
import { Note } from '../ui/Note.tsx';
import { SelectField } from '../ui/Select.tsx';
import { openInviteDialog } from './InviteDialog.tsx';

export function toastAgentAdded({ name, imported, resumed, notes, problems }: CommandResult<'fleet.addAgent'>): void {
  const added = imported > 0 ? `Added ${name}, with ${pluralize(imported, 'file')}.` : `Added ${name}.`;
  const sentences = [
    resumed ? `${name} is back. Its machine resumes syncing after the next deployment.` : added,
    ...notes.map((note) => `${note}.`),
    ...problems.map(({ message, next }) => `${message} ${next}`),
  ];
  toast(sentences.join(' '), { failed: problems.length > 0 });
}

function AddAgentDialog({ fleet }: { fleet: FleetProject }): ReactNode {
  const [form, bind] = useForm({ name: '', from: '', runtime: '', link: true });
  const from = form.from.trim() || undefined;
  const retiredName = useCommand('fleet.retired', { root: fleet.root }).result?.agents.find(
    (name) => name.toLowerCase() === form.name.trim().toLowerCase(),
  );

  async function add(): Promise<void> {
    const added = await callCommand('fleet.addAgent', {
      root: fleet.root,
      ...(retiredName
        ? { name: retiredName, resume: true }
        : { name: form.name.trim(), from, runtime: form.runtime || undefined, link: from !== undefined && form.link }),
    });
    await refreshProject();
    navigate({ screen: 'fleet', member: added.name, path: undefined });
    toastAgentAdded(added);
    if (added.linked || added.resumed) closeDialog();
    else openInviteDialog(added.name);
  }

  return (
    <Dialog title="Add an agent" submit={{ label: retiredName ? `Bring ${retiredName} back` : 'Add', work: add }}>
      <TextField label="Name" placeholder="ops" hint={AGENT_NAME_HINT} {...bind('name')} />
      {retiredName ? (
        <Note tone="amber">
          {retiredName} is a retired agent. Bring it back with the files and settings that it had, or give a new agent
          another name.
        </Note>
      ) : (
        <>
          <FolderField
            optional
            label="Its files (optional)"
            hint="The agent’s workspace, or a copy of it. The files that boot or steer count as approved, and the rest are notes. If you leave this empty, you review the machine’s files when it joins."
            {...bind('from')}
          />
          {from && (
            <Choice checked={form.link} onChange={bind('link').onChange}>
              The agent runs from this folder: link it, and sync it from this computer
            </Choice>
          )}
          <SelectField
            label="Runtime"
            options={[
              ['', from ? 'Detect from its files' : `Default: ${formatProfileTitle(getProfile(DEFAULT_RUNTIME))}`],
              ...getRuntimeOptions(),
              ...fleet.profiles.map((name) => [name, `${name} (custom)`] as const),
            ]}
            {...bind('runtime')}
          />
        </>
      )}
    </Dialog>
  );
}

export const openAddAgentDialog = (): void => openFleetDialog((fleet) => <AddAgentDialog fleet={fleet} />);
