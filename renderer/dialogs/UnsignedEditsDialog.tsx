import type { ReactNode } from 'react';
import { PUBLIC_KEY_FILE } from '../../shared/base/paths/fleet-layout.ts';
import { callCommand } from '../api/client.ts';
import { useCommand } from '../api/hooks.ts';
import { FileDiffView } from '../components/FileDiffView.tsx';
import { toastError } from '../state/app.ts';
import { closeDialog, openFleetDialog } from '../state/dialog.ts';
import type { FleetProject } from '../state/project.ts';
import { pullFleet } from '../state/sync.ts';
import { Button, LinkButton } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Note, ProblemNote } from '../ui/Note.tsx';
import { openKeyDialog } from './KeyDialog.tsx';

function UnsignedEditsDialog({ fleet: { root } }: { fleet: FleetProject }): ReactNode {
  // Asked once, so that a pull cannot change what the buttons decide on.
  const { result, problem } = useCommand('sync.pushed', { root });
  const pushed = result?.pushed;
  async function decide(take: boolean): Promise<void> {
    await callCommand('sync.decidePushed', { root, id: pushed?.id ?? '', take });
    closeDialog();
    await pullFleet(root);
  }
  return (
    <Dialog
      title="Edits that the fleet’s key did not sign"
      wide
      onClose={closeDialog}
      submit={{ label: 'Take them in', disabled: !pushed, work: () => decide(true) }}
      aside={(busy) => (
        <Button disabled={busy || !pushed} onClick={() => void decide(false).catch(toastError)}>
          Decline them
        </Button>
      )}
    >
      <Note tone="amber">
        Anyone who can write to the remote could have made these, an agent too. What you take in counts as approved.
        Edits under .steward/ are never taken.
      </Note>
      {pushed?.files.some(({ path }) => path === PUBLIC_KEY_FILE) && (
        <Note tone="grey">
          These replace the fleet’s key. If you did that on your other computer, they come in with the new key.{' '}
          <LinkButton onClick={openKeyDialog}>Bring the key…</LinkButton>
        </Note>
      )}
      {result && !pushed && <p className="muted">None is waiting any more.</p>}
      {problem && <ProblemNote problem={problem} />}
      <div className="differences stack">
        {pushed?.files.map((file) => (
          <FileDiffView key={file.path} file={file} open />
        ))}
      </div>
    </Dialog>
  );
}

export const openUnsignedEditsDialog = (): void => openFleetDialog((fleet) => <UnsignedEditsDialog fleet={fleet} />);
