import { Ellipsis, History, PencilLine, RotateCcw, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { StewardError } from '../../../shared/base/errors.ts';
import { callCommand } from '../../api/client.ts';
import { toast, toastError } from '../../state/app.ts';
import { getDisplayName } from '../../state/file-preview.ts';
import { useMenuAction } from '../../state/menu-actions.ts';
import { refreshProject, type LoadedProject } from '../../state/project.ts';
import { navigate, useRoute } from '../../state/route.ts';
import { IconButton } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { TextField } from '../../ui/Field.tsx';
import { Menu } from '../../ui/Menu.tsx';
import type { FileDraft } from './draft.ts';
import { withExtension } from './NewFileDialog.tsx';

interface Props {
  readonly project: LoadedProject;
  readonly path: string;
  readonly draft?: FileDraft;
}

export function FileMenu({ project, path, draft }: Props): ReactNode {
  const { root } = project;
  const name = getDisplayName(project, path);
  const [newName, setNewName] = useState<string>();

  /** A draft is stored under its path, so it must be saved before the file is renamed or deleted. */
  async function saveDraft(): Promise<void> {
    if (draft?.isUnsaved && !(await draft.save()))
      throw new StewardError('outdated', `${name} changed on disk.`, 'Resolve the conflict first.');
  }

  async function show(file: string | undefined): Promise<void> {
    await refreshProject();
    navigate({ path: file }, 'replaceState');
  }

  async function rename(): Promise<void> {
    const to = path.slice(0, -name.length) + withExtension(newName ?? name);
    if (to === path) return setNewName(undefined);
    await saveDraft();
    await callCommand('files.rename', { root, path, to });
    await show(to);
    toast(`Renamed ${name}.`, {
      undo: () => callCommand('files.rename', { root, path: to, to: path }).then(() => show(path)),
    });
  }

  async function remove(): Promise<void> {
    await saveDraft();
    const { text } = await callCommand('files.delete', { root, path });
    await show(undefined);
    toast(`Deleted ${name}.`, { undo: () => callCommand('files.create', { root, path, text }).then(() => show(path)) });
  }

  const discard = (): void => toast('The draft was discarded.', { undo: draft?.discard() });

  // Edited files stay open in the background. Only the visible one handles menu actions.
  const isInView = useRoute((route) => route.path === path);
  useMenuAction('rename', () => setNewName(name), isInView);
  useMenuAction('delete', () => void remove().catch(toastError), isInView);
  useMenuAction('discard', discard, isInView && draft?.isUnsaved === true);

  return (
    <>
      <Menu
        trigger={<IconButton icon={Ellipsis} label="More for this file" />}
        entries={[
          { icon: History, label: 'History', run: () => navigate({ screen: 'history', path }) },
          { icon: PencilLine, label: 'Rename…', run: () => setNewName(name) },
          draft?.isUnsaved === true && { icon: RotateCcw, label: 'Discard the draft', run: discard },
          { icon: Trash2, label: 'Delete', run: () => void remove().catch(toastError) },
        ]}
      />
      {newName !== undefined && (
        <Dialog
          title={`Rename ${name}`}
          onClose={() => setNewName(undefined)}
          submit={{ label: 'Rename', work: rename }}
        >
          <TextField
            label="New name"
            hint={draft?.isUnsaved ? 'Your draft is saved first.' : 'A / in the name puts it in a folder.'}
            value={newName}
            onChange={setNewName}
          />
        </Dialog>
      )}
    </>
  );
}
