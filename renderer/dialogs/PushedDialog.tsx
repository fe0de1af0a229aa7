import type { ReactNode } from 'react';
import { PUBLIC_KEY_FILE } from '../../shared/base/paths/fleet-layout.ts';
import { call } from '../api/client.ts';
import { useAnswer } from '../api/hooks.ts';
import { Difference } from '../components/Difference.tsx';
import { toastError } from '../state/app.ts';
import { closeDialog, openFleetDialog } from '../state/dialog.ts';
import type { Fleet } from '../state/project.ts';
import { pull } from '../state/sync.ts';
import { Button, LinkButton } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Note, ProblemNote } from '../ui/Note.tsx';
import { openKeyDialog } from './KeyDialog.tsx';

function PushedDialog({ fleet: { root } }: { fleet: Fleet }): ReactNode {
  // Asked once, so that a pull cannot change what the buttons decide on.
  const { result, problem } = useAnswer('sync.pushed', { root });
  const pushed = result?.pushed;
  async function decide(take: boolean): Promise<void> {
    await call('sync.decidePushed', { root, id: pushed?.id ?? '', take });
    closeDialog();
    await pull(root);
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
          <Difference key={file.path} file={file} open />
        ))}
      </div>
    </Dialog>
  );
}

export const openPushedDialog = (): void => openFleetDialog((fleet) => <PushedDialog fleet={fleet} />);
