import './dialogs.css';
import { useState, type ReactNode } from 'react';
import { useCommand } from '../api/hooks.ts';
import { openFleetDialog } from '../state/dialog.ts';
import type { FleetProject } from '../state/project.ts';
import { useSync } from '../state/sync.ts';
import { CopyButton } from '../ui/CopyButton.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Note, ProblemNote } from '../ui/Note.tsx';
import { saveRemote } from './RemoteDialog.tsx';
import { EMPTY_REMOTE_FORM, RemoteFields } from './RemoteFields.tsx';

function Invitation({ root, agent }: { root: string; agent: string }): ReactNode {
  const { result, problem: refusal } = useCommand('sync.invite', { root, agent });
  const problem = useSync((state) => refusal ?? state.problems.find(({ kind }) => kind === 'remote'));
  return (
    <Dialog title={`Invite ${agent}`} aside={() => result && <CopyButton text={result.line} />}>
      {problem && <ProblemNote problem={problem} />}
      <p>Run this once in the agent’s workspace, on its machine. The command contains no secret.</p>
      {!refusal && <pre className="card command">{result?.line ?? '…'}</pre>}
      <p className="muted">
        That machine needs Node 20.19 and the <code>steward</code> command. A copy of <code>dist/steward.cjs</code> is
        enough. Then run <code>steward agent install</code> to keep it syncing, and <code>steward agent connect</code>{' '}
        to enforce your constraints.
      </p>
      {result && !result.deployed && <Note tone="grey">{agent} gets its files once you deploy.</Note>}
    </Dialog>
  );
}

function InviteDialog({ fleet, agent }: { fleet: FleetProject; agent: string }): ReactNode {
  const [remote, setRemote] = useState(EMPTY_REMOTE_FORM);
  if (fleet.members.find(({ name }) => name === agent)?.hasRemote)
    return <Invitation root={fleet.root} agent={agent} />;
  return (
    <Dialog title={`Invite ${agent}`} submit={{ label: 'Continue', work: () => saveRemote(fleet.root, remote) }}>
      <p>An agent on another machine syncs through a remote. This fleet does not have one yet.</p>
      <RemoteFields value={remote} onChange={setRemote} />
    </Dialog>
  );
}

export const openInviteDialog = (agent: string): void =>
  openFleetDialog((fleet) => <InviteDialog fleet={fleet} agent={agent} />);
