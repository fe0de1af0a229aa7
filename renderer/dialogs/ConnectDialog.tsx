import './dialogs.css';
import type { ReactNode } from 'react';
import { shellWord } from '../../shared/documents/preflight/tools.ts';
import { call } from '../api/client.ts';
import { useAnswer } from '../api/hooks.ts';
import { Difference } from '../components/Difference.tsx';
import { toast, useApp } from '../state/app.ts';
import { closeDialog, openFleetDialog } from '../state/dialog.ts';
import { mainBootOf } from '../state/outlook.ts';
import type { Fleet } from '../state/project.ts';
import { pull } from '../state/sync.ts';
import { CopyButton } from '../ui/CopyButton.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Empty } from '../ui/Empty.tsx';
import { ProblemNote } from '../ui/Note.tsx';

interface Props {
  readonly fleet: Fleet;
  readonly agent: string;
  readonly way: 'connect' | 'disconnect';
}

const WORDS = {
  connect: {
    title: 'Connect',
    command: 'connect.add',
    does: 'adds a hook to its runtime’s config, which checks each action against the constraints, and gives the agent Steward’s memory tools',
  },
  disconnect: {
    title: 'Disconnect',
    command: 'connect.remove',
    does: 'takes the hook and the memory tools out of its runtime’s config, so that constraints are only told',
  },
} as const;

function OnThisComputer({ fleet: { root }, agent, way, workspace }: Props & { workspace: string }): ReactNode {
  const { title, command, does } = WORDS[way];
  const { result: plan, problem } = useAnswer(command, { workspace, dryRun: true });
  async function apply(): Promise<void> {
    const { restart, hindrance } = await call(command, { workspace, shown: plan?.id });
    closeDialog();
    await pull(root);
    toast(hindrance ? `${hindrance.message} ${hindrance.next}` : `${agent} is ${way}ed. ${restart}`, {
      failed: hindrance !== undefined,
    });
  }
  return (
    <Dialog
      wide
      title={`${title} ${agent}`}
      onClose={closeDialog}
      submit={{ label: title, disabled: !plan, work: apply }}
    >
      <p>
        {plan?.files.length === 0
          ? 'Its runtime’s config needs no edit.'
          : `This edit ${does}. All else in the config stays as it is.`}
      </p>
      {problem && <ProblemNote problem={problem} />}
      {!plan && !problem && <Empty title="Working out the edit…" busy />}
      <div className="differences config-edit">
        {plan?.files.map((file, at) => (
          <Difference key={file.path} file={file} open={at === 0 || file.kind === 'edit'} />
        ))}
      </div>
    </Dialog>
  );
}

function ConnectDialog(props: Props): ReactNode {
  const member = props.fleet.members.find(({ name }) => name === props.agent);
  // A hook runs the `steward` command, of which the desktop app has no copy to name.
  const isDesktop = useApp((state) => state.desktop);
  if (!member) return null;
  if (member.linkedTo && !isDesktop) return <OnThisComputer {...props} workspace={member.linkedTo} />;

  const { title, does } = WORDS[props.way];
  const line = `steward agent ${props.way} --workspace ${shellWord(mainBootOf(member.subject).forecast.source.at)}`;
  return (
    <Dialog title={`${title} ${member.name}`} onClose={closeDialog} aside={() => <CopyButton text={line} />}>
      <p>
        Run this once on {member.linkedTo ? 'this computer' : 'its machine'}. It shows its edit first, and then {does}.
      </p>
      <pre className="card command">{line}</pre>
    </Dialog>
  );
}

export const openConnectDialog = (agent: string, way: Props['way']): void =>
  openFleetDialog((fleet) => <ConnectDialog fleet={fleet} agent={agent} way={way} />);
