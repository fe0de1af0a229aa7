import type { ReactNode } from 'react';
import { PinDialog } from '../components/PinDialog.tsx';
import { AlertsDialog } from '../features/alerts/AlertsDialog.tsx';
import { CompareDialog } from '../features/boot/CompareDialog.tsx';
import { ConnectDialog } from '../features/connect/ConnectDialog.tsx';
import { DeployDialog } from '../features/deploy/DeployDialog.tsx';
import { MemoryDialog } from '../features/deploy/MemoryDialog.tsx';
import { PushedDialog } from '../features/deploy/PushedDialog.tsx';
import { DoctorDialog } from '../features/doctor/DoctorDialog.tsx';
import { AllowDialog } from '../features/evals/AllowDialog.tsx';
import { EvalDialog } from '../features/evals/EvalDialog.tsx';
import { UndeployDialog } from '../features/evals/UndeployDialog.tsx';
import { FitDialog } from '../features/fit/FitDialog.tsx';
import { LedgerDialog } from '../features/history/LedgerDialog.tsx';
import { Palette } from '../features/palette/Palette.tsx';
import { ShortcutsDialog } from '../features/palette/ShortcutsDialog.tsx';
import { AddAgentDialog } from '../features/setup/AddAgentDialog.tsx';
import { CloneDialog } from '../features/setup/CloneDialog.tsx';
import { InviteDialog } from '../features/setup/InviteDialog.tsx';
import { KeyDialog } from '../features/setup/KeyDialog.tsx';
import { LinkDialog } from '../features/setup/LinkDialog.tsx';
import { NewFleetDialog } from '../features/setup/NewFleetDialog.tsx';
import { RemoteDialog } from '../features/setup/RemoteDialog.tsx';
import { RetireDialog } from '../features/setup/RetireDialog.tsx';
import { SettingsDialog } from '../features/setup/SettingsDialog.tsx';
import { AddTaskDialog } from '../features/tasks/AddTaskDialog.tsx';
import { ReplyDialog } from '../features/tasks/ReplyDialog.tsx';
import { closeDialog, openDialog, useApp } from '../state/app.ts';
import { useProject } from '../state/project.ts';
import { useRoute } from '../state/route.ts';

export function Dialogs(): ReactNode {
  const dialog = useApp((state) => state.dialog);
  const root = useRoute((route) => route.root);
  const project = useProject((state) => state.project);
  if (dialog?.kind === 'palette') return <Palette project={project} />;
  if (dialog?.kind === 'shortcuts') return <ShortcutsDialog />;
  if (dialog?.kind === 'new-fleet') return <NewFleetDialog />;
  if (dialog?.kind === 'clone') return <CloneDialog />;
  // This one opens on a fleet that cannot be read, too.
  if (dialog?.kind === 'settings' && root) return <SettingsDialog root={root} />;
  if (dialog?.kind === 'link' && project?.kind === 'folder')
    return <LinkDialog folder={project} initial={dialog.member} />;
  const member = project?.members.find(({ name }) => dialog && 'member' in dialog && name === dialog.member);
  if (project && member && dialog?.kind === 'compare') return <CompareDialog project={project} member={member} />;
  if (project && member && dialog?.kind === 'fit') {
    const { file, from } = dialog;
    return (
      <FitDialog
        project={project}
        member={member}
        file={file}
        onClose={from ? () => openDialog({ kind: from }) : closeDialog}
      />
    );
  }
  if (project?.kind !== 'fleet') return null;
  if (member && dialog?.kind === 'pin')
    return <PinDialog {...dialog} fleet={project} member={member} onClose={closeDialog} />;
  if (member && dialog?.kind === 'memory') return <MemoryDialog fleet={project} member={member} />;
  if (dialog?.kind === 'connect' || dialog?.kind === 'disconnect')
    return <ConnectDialog fleet={project} agent={dialog.member} way={dialog.kind} />;
  if (dialog?.kind === 'alerts') return <AlertsDialog fleet={project} />;
  if (dialog?.kind === 'add-task') return <AddTaskDialog fleet={project} />;
  if (dialog?.kind === 'answer' || dialog?.kind === 'reopen')
    return <ReplyDialog fleet={project} id={dialog.task} way={dialog.kind} />;
  if (dialog?.kind === 'eval') return <EvalDialog fleet={project} name={dialog.name} agent={dialog.member} />;
  if (dialog?.kind === 'allow-evals') return <AllowDialog fleet={project} agent={dialog.member} />;
  if (dialog?.kind === 'roll-back')
    return <UndeployDialog root={project.root} agent={dialog.member} from={dialog.from} to={dialog.to} />;
  if (dialog?.kind === 'deploy') return <DeployDialog fleet={project} />;
  if (dialog?.kind === 'add-agent') return <AddAgentDialog fleet={project} />;
  if (dialog?.kind === 'invite') return <InviteDialog fleet={project} agent={dialog.member} />;
  if (dialog?.kind === 'ledger') return <LedgerDialog fleet={project} agent={dialog.member} />;
  if (dialog?.kind === 'retire') return <RetireDialog fleet={project} agent={dialog.member} />;
  if (dialog?.kind === 'pushed') return <PushedDialog fleet={project} />;
  if (dialog?.kind === 'key') return <KeyDialog fleet={project} />;
  if (dialog?.kind === 'doctor') return <DoctorDialog fleet={project} />;
  return dialog?.kind === 'remote' ? <RemoteDialog fleet={project} agent={dialog.member} /> : null;
}
