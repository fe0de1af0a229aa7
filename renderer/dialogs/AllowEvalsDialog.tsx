import './dialogs.css';
import type { ReactNode } from 'react';
import { quoteShellWord } from '../../shared/documents/preflight/tools.ts';
import { callCommand } from '../api/client.ts';
import { getForecast } from '../state/boot-preview.ts';
import { closeDialog, openFleetDialog } from '../state/dialog.ts';
import type { FleetProject } from '../state/project.ts';
import { pullFleet } from '../state/sync.ts';
import { CopyButton } from '../ui/CopyButton.tsx';
import { Dialog } from '../ui/Dialog.tsx';

function AllowEvalsDialog({ fleet, agent }: { fleet: FleetProject; agent: string }): ReactNode {
  const member = fleet.members.find(({ name }) => name === agent);
  const workspace = member?.linkedTo;
  const line = `steward agent allow-evals --workspace ${quoteShellWord((member && getForecast(member).source.at) ?? '.')}`;
  async function allow(): Promise<void> {
    await callCommand('evals.allow', { workspace: workspace ?? '', allowed: true });
    closeDialog();
    await pullFleet(fleet.root);
  }
  return (
    <Dialog
      title={`Allow evals for ${agent}`}
      submit={workspace ? { label: 'Allow on this computer', work: allow } : undefined}
      aside={() => !workspace && <CopyButton text={line} />}
    >
      <p>
        Evals are commands. Once you allow them, anyone who can deploy this fleet can run any command on{' '}
        {workspace ? 'this computer' : 'the agent’s machine'}, as the user who runs the sync. So they can only be
        allowed on that machine, by its owner.
      </p>
      {!workspace && <pre className="card command">{line}</pre>}
    </Dialog>
  );
}

export const openAllowEvalsDialog = (agent: string): void =>
  openFleetDialog((fleet) => <AllowEvalsDialog fleet={fleet} agent={agent} />);
