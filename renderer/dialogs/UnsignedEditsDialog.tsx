import type { ReactNode } from 'react';
import { PUBLIC_KEY_FILE } from '../../shared/base/paths/fleet-layout.ts';
import { callCommand } from '../api/client.ts';
import { useCommand } from '../api/hooks.ts';
import { FileDiffs } from '../components/FileDiffView.tsx';
import { toastError } from '../state/app.ts';
import { closeDialog, openFleetDialog } from '../state/dialog.ts';
import type { FleetProject } from '../state/project.ts';
import { pullFleet } from '../state/sync.ts';
import { Button, LinkButton } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Note, ProblemNote } from '../ui/Note.tsx';
import { openKeyDialog } from './KeyDialog.tsx';

function UnsignedEditsDialog({ fleet: { root } }: { fleet: FleetProject }): ReactNode {
  // Loaded only once, so that a pull cannot change which edits the buttons apply to.
  const { result, problem } = useCommand('sync.pushed', { root });
  const pushed = result?.pushed;
  async function decide(take: boolean): Promise<void> {
    await callCommand('sync.decidePushed', { root, id: pushed?.id ?? '', take });
    closeDialog();
    await pullFleet(root);
  }
  return (
    <Dialog
      title="Edits not signed with the fleet’s key"
      wide
      submit={{ label: 'Accept them', disabled: !pushed, work: () => decide(true) }}
      aside={(busy) => (
        <Button disabled={busy || !pushed} onClick={() => void decide(false).catch(toastError)}>
          Decline them
        </Button>
      )}
    >
      <Note tone="amber">
        Anyone who can write to the remote could have made these edits, including an agent. If you accept them, they
        count as approved. Edits under .steward/ are never accepted.
      </Note>
      {pushed?.files.some(({ path }) => path === PUBLIC_KEY_FILE) && (
        <Note tone="grey">
          These edits replace the fleet’s key. If you did that on your other computer, import the new key to get them.{' '}
          <LinkButton onClick={openKeyDialog}>Import the key…</LinkButton>
        </Note>
      )}
      {result && !pushed && <p className="muted">These edits are no longer waiting.</p>}
      {problem && <ProblemNote problem={problem} />}
      <div className="differences stack">
        <FileDiffs files={pushed?.files} />
      </div>
    </Dialog>
  );
}

export const openUnsignedEditsDialog = (): void => openFleetDialog((fleet) => <UnsignedEditsDialog fleet={fleet} />);
