import type { ReactNode } from 'react';
import { closeDialog, openFleetDialog } from '../state/dialog.ts';
import { callWithUndo, type FleetProject } from '../state/project.ts';
import { Dialog } from '../ui/Dialog.tsx';

function RetireDialog({ fleet: { root }, agent }: { fleet: FleetProject; agent: string }): ReactNode {
  async function retire(): Promise<void> {
    await callWithUndo('sync.retire', { root, agent }, ({ warning }) => {
      closeDialog();
      return {
        text: `${agent} is retired. ${warning ? `${warning.message} ${warning.next}` : ''}`,
        failed: warning !== undefined,
      };
    });
  }
  return (
    <Dialog title={`Retire ${agent}`} onClose={closeDialog} submit={{ label: 'Retire', work: retire }}>
      <p>
        The agent gets no more deployments, and its machine stops reporting. Its workspace is not changed. Its files and
        history stay in the fleet.
      </p>
    </Dialog>
  );
}

export const openRetireDialog = (agent: string): void =>
  openFleetDialog((fleet) => <RetireDialog fleet={fleet} agent={agent} />);
