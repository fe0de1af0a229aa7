import type { ReactNode } from 'react';
import { AddAgentDialog } from '../fleet/AddAgentDialog.tsx';
import { InviteDialog } from '../fleet/InviteDialog.tsx';
import { LinkDialog } from '../fleet/LinkDialog.tsx';
import { NewFleetDialog } from '../fleet/NewFleetDialog.tsx';
import { RemoteDialog } from '../fleet/RemoteDialog.tsx';
import { useProject } from '../project/store.ts';
import { DeployDialog } from '../sync/DeployDialog.tsx';
import { useApp } from './store.ts';

export function Dialogs(): ReactNode {
  const dialog = useApp((state) => state.dialog);
  const project = useProject((state) => state.project);
  if (dialog?.kind === 'new-fleet') return <NewFleetDialog />;
  if (dialog?.kind === 'link' && project?.kind === 'folder')
    return <LinkDialog folder={project} initial={dialog.member} />;
  if (project?.kind !== 'fleet') return null;
  if (dialog?.kind === 'deploy') return <DeployDialog fleet={project} />;
  if (dialog?.kind === 'add-agent') return <AddAgentDialog fleet={project} />;
  if (dialog?.kind === 'invite') return <InviteDialog fleet={project} agent={dialog.member} />;
  return dialog?.kind === 'remote' ? <RemoteDialog fleet={project} /> : null;
}
