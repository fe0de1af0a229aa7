import { Archive, Brain, CloudDownload, FolderOpen, History, Link, Plug, Plus, Server, Unplug } from 'lucide-react';
import type { AgentMember } from '../../core/api/project/view.ts';
import { getHookState } from '../../shared/documents/preflight/hook-report.ts';
import { openCloneDialog } from '../dialogs/CloneDialog.tsx';
import { openConnectDialog } from '../dialogs/ConnectDialog.tsx';
import { openInviteDialog } from '../dialogs/InviteDialog.tsx';
import { openMemoryModeDialog } from '../dialogs/MemoryModeDialog.tsx';
import { openNewFleetDialog } from '../dialogs/NewFleetDialog.tsx';
import { openRemoteDialog } from '../dialogs/RemoteDialog.tsx';
import { openRetireDialog } from '../dialogs/RetireDialog.tsx';
import { getForecast } from '../state/boot-preview.ts';
import { getHookReport } from '../state/constraints.ts';
import { openFolder } from '../state/open-project.ts';
import { navigate } from '../state/route.ts';
import type { MenuEntry } from '../ui/Menu.tsx';

/** The actions in an agent's menu. The palette lists them too. */
export function getAgentActions(member: AgentMember): MenuEntry[] {
  const { name, folder, linkedTo, health } = member;
  const hook = getHookState(getHookReport(member));
  const connecting =
    hook === 'not-connected' || hook === 'unknown'
      ? { icon: Plug, label: 'Connect its runtime…', run: () => openConnectDialog(name, 'connect') }
      : { icon: Unplug, label: 'Disconnect its runtime…', run: () => openConnectDialog(name, 'disconnect') };
  const isGuarded = getForecast(member).profile.guarded.length > 0;
  return [
    ...(linkedTo ? [] : [{ icon: Link, label: 'Invite…', run: () => openInviteDialog(name) }]),
    ...(health.heardAt ? [connecting] : []),
    ...(isGuarded ? [{ icon: Brain, label: 'How its memory is edited…', run: () => openMemoryModeDialog(name) }] : []),
    { icon: Server, label: 'Set a separate remote…', run: () => openRemoteDialog(name) },
    { icon: History, label: 'History', run: () => navigate({ screen: 'history', member: name, path: folder }) },
    { icon: Archive, label: 'Retire…', run: () => openRetireDialog(name) },
  ];
}

/** The ways to open another project. The project menu and the palette both list them. */
export const PROJECT_ACTIONS = [
  { icon: FolderOpen, label: 'Open a folder…', run: openFolder },
  { icon: Plus, label: 'New fleet…', run: openNewFleetDialog },
  { icon: CloudDownload, label: 'Open a fleet from its remote…', alias: 'clone', run: openCloneDialog },
];
