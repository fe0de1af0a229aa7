import './dialogs.css';
import type { ReactNode } from 'react';
import { quoteShellWord } from '../../shared/documents/preflight/tools.ts';
import { callCommand } from '../api/client.ts';
import { useCommand } from '../api/hooks.ts';
import { FileDiffs } from '../components/FileDiffView.tsx';
import { toast, useApp } from '../state/app.ts';
import { getForecast } from '../state/boot-preview.ts';
import { closeDialog, openFleetDialog } from '../state/dialog.ts';
import type { FleetProject } from '../state/project.ts';
import { pullFleet } from '../state/sync.ts';
import { CopyButton } from '../ui/CopyButton.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Loading } from '../ui/Note.tsx';

interface Props {
  readonly fleet: FleetProject;
  readonly agent: string;
  readonly mode: 'connect' | 'disconnect';
}

const MODES = {
  connect: {
    title: 'Connect',
    command: 'connect.add',
    effect:
      'adds two things to the runtime’s config: a hook that checks each action against your constraints, and Steward’s memory tools',
  },
  disconnect: {
    title: 'Disconnect',
    command: 'connect.remove',
    effect:
      'removes the hook and the memory tools from the runtime’s config, so constraints stay in the prompt but are not enforced',
  },
} as const;

function LocalConnectDialog({ fleet: { root }, agent, mode, workspace }: Props & { workspace: string }): ReactNode {
  const { title, command, effect } = MODES[mode];
  const { result: plan, problem } = useCommand(command, { workspace, dryRun: true });
  async function apply(): Promise<void> {
    const { restart, hookProblem } = await callCommand(command, { workspace, shown: plan?.id });
    closeDialog();
    await pullFleet(root);
    toast(hookProblem ? `${hookProblem.message} ${hookProblem.next}` : `${agent} is ${mode}ed. ${restart}`, {
      failed: hookProblem !== undefined,
    });
  }
  return (
    <Dialog wide title={`${title} ${agent}`} submit={{ label: title, disabled: !plan, work: apply }}>
      <p>
        {plan?.files.length === 0
          ? 'The runtime’s config does not need to change.'
          : `This edit ${effect}. Nothing else in the config changes.`}
      </p>
      <Loading title="Preparing the edit…" result={plan} problem={problem} />
      <div className="differences config-edit">
        <FileDiffs files={plan?.files} isOpen={({ kind }, index) => index === 0 || kind === 'edit'} />
      </div>
    </Dialog>
  );
}

function ConnectDialog(props: Props): ReactNode {
  const member = props.fleet.members.find(({ name }) => name === props.agent);
  // A hook needs the path of the `steward` command, which the desktop app does not include.
  const isDesktop = useApp((state) => state.desktop);
  if (!member) return null;
  if (member.linkedTo && !isDesktop) return <LocalConnectDialog {...props} workspace={member.linkedTo} />;

  const { title, effect } = MODES[props.mode];
  const line = `steward agent ${props.mode} --workspace ${quoteShellWord(getForecast(member).source.at)}`;
  return (
    <Dialog title={`${title} ${member.name}`} aside={() => <CopyButton text={line} />}>
      <p>
        Run this once on {member.linkedTo ? 'this computer' : 'its machine'}. It shows its edit first, and then {effect}
        .
      </p>
      <pre className="card command">{line}</pre>
    </Dialog>
  );
}

export const openConnectDialog = (agent: string, mode: Props['mode']): void =>
  openFleetDialog((fleet) => <ConnectDialog fleet={fleet} agent={agent} mode={mode} />);
