import type { ReactNode } from 'react';
import { openFleetDialog, submitWithUndo } from '../state/dialog.ts';
import type { FleetProject } from '../state/project.ts';
import { Dialog } from '../ui/Dialog.tsx';

function RetireDialog({ fleet: { root }, agent }: { fleet: FleetProject; agent: string }): ReactNode {
  const retire = (): Promise<void> =>
    submitWithUndo('sync.retire', { root, agent }, ({ warning }) => ({
      text: `${agent} is retired. ${warning ? `${warning.message} ${warning.next}` : ''}`,
      failed: warning !== undefined,
    }));
  return (
    <Dialog title={`Retire ${agent}`} submit={{ label: 'Retire', work: retire }}>
      <p>
        The agent gets no more deployments, and its machine stops reporting. Its workspace is not changed. Its files and
        history stay in the fleet.
      </p>
    </Dialog>
  );
}

export const openRetireDialog = (agent: string): void =>
  openFleetDialog((fleet) => <RetireDialog fleet={fleet} agent={agent} />);
