import type { ReactNode } from 'react';
import { isMarkdown } from '../../../shared/base/paths/file-kinds.ts';
import { SHARED_FOLDER } from '../../../shared/base/paths/fleet-layout.ts';
import { formatList } from '../../../shared/base/text/format.ts';
import { FILE_TEMPLATES } from '../../../shared/documents/templates.ts';
import { getProfile } from '../../../shared/runtimes/runtimes.ts';
import { callCommand } from '../../api/client.ts';
import { refreshProject, type LoadedProject, type ProjectMember } from '../../state/project.ts';
import { navigate } from '../../state/route.ts';
import { Dialog } from '../../ui/Dialog.tsx';
import { TextField, useForm } from '../../ui/Field.tsx';
import { SelectField } from '../../ui/Select.tsx';

export const withExtension = (name: string): string => (isMarkdown(name.trim()) ? name.trim() : `${name.trim()}.md`);

interface Props {
  readonly project: LoadedProject;
  readonly member: ProjectMember | undefined;
  readonly folder: string;
  readonly onClose: () => void;
}

export function NewFileDialog({ project, member, folder: initial, onClose }: Props): ReactNode {
  const [form, bind, setForm] = useForm({ folder: initial, name: '', template: '' });
  // Shared files reach an agent only through a fleet's boot block.
  const templates = FILE_TEMPLATES.filter(({ shared }) => !shared || project.kind === 'fleet');
  const places = [
    ...(project.kind === 'fleet' ? [[SHARED_FOLDER, 'Every agent'] as const] : []),
    ...project.members.map(({ folder, name }) => [folder, name] as const),
  ];

  const owner = project.kind === 'fleet' ? project.members.find(({ folder }) => folder === form.folder) : undefined;
  const profile = owner && getProfile(owner.bootInput.runtime);

  function chooseTemplate(path: string): void {
    const template = FILE_TEMPLATES.find((each) => each.path === path);
    const folder = template?.shared ? SHARED_FOLDER : template && member ? member.folder : form.folder;
    setForm({ folder, name: form.name === form.template || form.name === '' ? path : form.name, template: path });
  }

  async function create(): Promise<void> {
    const text = FILE_TEMPLATES.find((each) => each.path === form.template)?.text ?? '';
    const input = { root: project.root, path: form.folder + withExtension(form.name), text };
    const { path } = await callCommand('files.create', input);
    await refreshProject();
    navigate({ path, at: 'end' });
    onClose();
  }

  return (
    <Dialog title="New file" onClose={onClose} submit={{ label: 'Create', work: create }}>
      <TextField
        label="Name"
        placeholder="memory/vendors.md"
        hint={
          profile?.codingAgent &&
          `${profile.title} loads ${formatList(profile.bootFiles)}. @home/ is the runtime’s own folder. The file goes there unless its name starts with another @ folder.`
        }
        {...bind('name')}
      />
      <SelectField
        label="Start from"
        value={form.template}
        options={[['', 'An empty file'], ...templates.map(({ path, title }) => [path, `${title} template`] as const)]}
        onChange={chooseTemplate}
      />
      {places.length > 1 && <SelectField label="For" options={places} {...bind('folder')} />}
    </Dialog>
  );
}
