import './dialogs.css';
import { useState, type ReactNode } from 'react';
import { StewardError } from '../../shared/base/errors.ts';
import { formatShortList } from '../../shared/base/text/format.ts';
import { callCommand } from '../api/client.ts';
import { DEFAULT_KEY_FILE, KeyFileField } from '../components/FolderField.tsx';
import { toast } from '../state/app.ts';
import { closeDialog, openFleetDialog } from '../state/dialog.ts';
import { refreshProject, type FleetProject } from '../state/project.ts';
import { pullFleet } from '../state/sync.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { Choice } from '../ui/Field.tsx';
import { Note } from '../ui/Note.tsx';

interface KeyAction {
  readonly title: string;
  readonly description: string;
  readonly button: string;
  /** The label of the file field, if the action needs a file. */
  readonly file?: string;
  /** Returns the message for the toast. */
  readonly run: (root: string, file: string) => Promise<string>;
}

const EXPORT_KEY: KeyAction = {
  title: 'Save a copy',
  description: 'As a backup, or for a second computer. Anyone who has the copy can deploy to your agents.',
  button: 'Save the copy',
  file: 'Save it as',
  run: async (root, file) => `The key is in ${(await callCommand('key.export', { root, file })).file}.`,
};

const IMPORT_KEY: KeyAction = {
  title: 'Import it from a file',
  description: 'The copy that you saved on your other computer, or your backup.',
  button: 'Import the key',
  file: 'Key file',
  async run(root, file) {
    if (!(await callCommand('key.import', { root, file })).isCurrent) {
      // The key may have been replaced on another computer. After a pull, this copy of the fleet knows the new one.
      await pullFleet(root);
      if (!(await callCommand('key.import', { root, file })).isCurrent)
        throw new StewardError(
          'refused',
          'That is not this fleet’s key.',
          'If you are sure that the file is right, this copy of the fleet may be forged. Open the fleet from its remote again, with the key.',
        );
    }
    return 'This computer can deploy now.';
  },
};

const REPLACE_KEY: KeyAction = {
  title: 'Replace it',
  description:
    'Do this if the key is lost or leaked. Agents on other machines then need new invitations, and your other computer needs the new key.',
  button: 'Replace the key',
  async run(root) {
    const { toInvite } = await callCommand('key.replace', { root });
    return `The fleet has a new key. Deploy now${toInvite.length > 0 ? `, then invite ${formatShortList(toInvite)} again` : ''}.`;
  },
};

function KeyDialog({ fleet: { root, hasKey } }: { fleet: FleetProject }): ReactNode {
  const [action, setAction] = useState(hasKey ? EXPORT_KEY : IMPORT_KEY);
  const [file, setFile] = useState(DEFAULT_KEY_FILE);

  async function submit(): Promise<void> {
    const done = await action.run(root, file.trim());
    closeDialog();
    await refreshProject();
    toast(done);
  }

  return (
    <Dialog title="The fleet’s key" submit={{ label: action.button, work: submit }}>
      <p>Your agents accept only deployments signed with this key. It is stored on your computer, outside the fleet.</p>
      {!hasKey && <Note tone="amber">This computer does not have the key, so it cannot deploy.</Note>}
      {(hasKey ? [EXPORT_KEY, IMPORT_KEY, REPLACE_KEY] : [IMPORT_KEY, REPLACE_KEY]).map((each) => (
        <Choice key={each.title} group="way" isCard checked={each === action} onChange={() => setAction(each)}>
          <span className="key-way">
            <strong>{each.title}</strong>
            <span className="muted">{each.description}</span>
          </span>
        </Choice>
      ))}
      {action.file ? (
        <KeyFileField label={action.file} value={file} onChange={setFile} />
      ) : (
        <label className="choice">
          <input type="checkbox" required />I know that this cannot be undone, and that agents refuse deployments until
          they are invited again
        </label>
      )}
    </Dialog>
  );
}

export const openKeyDialog = (): void => openFleetDialog((fleet) => <KeyDialog fleet={fleet} />);
