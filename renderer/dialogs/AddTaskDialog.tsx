import type { ReactNode } from 'react';
import { openFleetDialog, submitWithUndo } from '../state/dialog.ts';
import type { FleetProject } from '../state/project.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { TextAreaField, TextField, useForm } from '../ui/Field.tsx';
import { SelectField, toNameOptions } from '../ui/Select.tsx';

function AddTaskDialog({ fleet: { root, members } }: { fleet: FleetProject }): ReactNode {
  const [form, bind] = useForm({ title: '', owner: members[0]?.name ?? '', deliverable: '', note: '' });
  const { title, owner, deliverable, note } = form;
  async function add(): Promise<void> {
    const input = { root, title, owner, deliverable: deliverable.trim() || undefined, note: note.trim() || undefined };
    await submitWithUndo('tasks.add', input, `${owner} gets the task with the next deployment.`);
  }
  return (
    <Dialog title="Add a task" submit={{ label: 'Add', work: add }}>
      <TextField label="Title" placeholder="Publish the release post" {...bind('title')} />
      <SelectField label="Owner" options={toNameOptions(members)} {...bind('owner')} />
      <TextField
        label="Deliverable"
        optional
        placeholder="memory/release-post.md"
        hint="A file in the agent’s workspace, or “eval: NAME”. The task is done when the agent says so and the file has changed or the eval passes. Without a deliverable, you confirm it yourself."
        {...bind('deliverable')}
      />
      <TextAreaField label="Note" optional {...bind('note')} />
    </Dialog>
  );
}

export const openAddTaskDialog = (): void => openFleetDialog((fleet) => <AddTaskDialog fleet={fleet} />);
