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
    toast(`${agent}’s ledger is trusted again, as it is now.`);
  }
  return (
    <Dialog title={`${agent}’s ledger failed verification`} submit={{ label: 'Trust it as it is', work: accept }}>
      <Note tone="red">{alerts.find((alert) => alert.kind === 'ledger' && alert.agent === agent)?.message}</Note>
      <p>
        A crash cannot cause this. A person or the agent has edited Steward’s own folder on that machine. Find out who
        can write there. Then you can continue with the entries that remain.
      </p>
    </Dialog>
  );
}

export const openLedgerDialog = (agent: string): void =>
  openFleetDialog((fleet) => <LedgerDialog fleet={fleet} agent={agent} />);
