import { useState, type ReactNode } from 'react';
import { closeDialog, openFleetDialog } from '../state/dialog.ts';
import { callWithUndo, type FleetProject } from '../state/project.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { TextAreaField, TextField } from '../ui/Field.tsx';
import { SelectField } from '../ui/Select.tsx';

function AddTaskDialog({ fleet: { root, members } }: { fleet: FleetProject }): ReactNode {
  const [form, setForm] = useState({ title: '', owner: members[0]?.name ?? '', deliverable: '', note: '' });
  const { title, owner, deliverable, note } = form;
  async function add(): Promise<void> {
    const input = { root, title, owner, deliverable: deliverable.trim() || undefined, note: note.trim() || undefined };
    await callWithUndo('tasks.add', input, () => {
      closeDialog();
      return `${owner} gets the task with the next deployment.`;
    });
  }
  return (
    <Dialog title="Add a task" onClose={closeDialog} submit={{ label: 'Add', work: add }}>
      <TextField
        label="Title"
        placeholder="Publish the release post"
        value={title}
        onChange={(value) => setForm({ ...form, title: value })}
      />
      <SelectField
        label="Owner"
        value={owner}
        options={members.map(({ name }) => [name, name])}
        onChange={(value) => setForm({ ...form, owner: value })}
      />
      <TextField
        label="Deliverable"
        optional
        placeholder="memory/release-post.md"
        hint="A file in the agent’s workspace, or “eval: NAME”. The task is done when the agent says so and the file has changed or the eval passes. Without a deliverable, you confirm it yourself."
        value={deliverable}
        onChange={(value) => setForm({ ...form, deliverable: value })}
      />
      <TextAreaField label="Note" optional value={note} onChange={(value) => setForm({ ...form, note: value })} />
    </Dialog>
  );
}

export const openAddTaskDialog = (): void => openFleetDialog((fleet) => <AddTaskDialog fleet={fleet} />);
