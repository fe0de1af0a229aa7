import type { ReactNode } from 'react';
import { StewardError } from '../../shared/base/errors.ts';
import { callCommand } from '../api/client.ts';
import { toast } from '../state/app.ts';
import { closeDialog, openFleetDialog } from '../state/dialog.ts';
import { refreshProject, type FleetProject } from '../state/project.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { Note } from '../ui/Note.tsx';

function LedgerDialog({ fleet: { root, alerts }, agent }: { fleet: FleetProject; agent: string }): ReactNode {
  async function accept(): Promise<void> {
    const { problem } = await callCommand('ledger.accept', { root, agent });
    await refreshProject();
    if (problem) throw StewardError.from(problem);
    closeDialog();
    toast(`${agent}’s ledger is believed as it now is.`);
  }
  return (
    <Dialog
      title={`${agent}’s ledger does not hold`}
      onClose={closeDialog}
      submit={{ label: 'Believe it as it is', work: accept }}
    >
      <Note tone="red">{alerts.find((alert) => alert.kind === 'ledger' && alert.agent === agent)?.message}</Note>
      <p>
        A crash does not do this. Someone, or the agent, has edited Steward’s own folder on its machine. Find out who
        can write there, and then go on from what is left.
      </p>
    </Dialog>
  );
}

export const openLedgerDialog = (agent: string): void =>
  openFleetDialog((fleet) => <LedgerDialog fleet={fleet} agent={agent} />);
