import { Archive, Brain, History, Link, Plug, Server, Unplug, type LucideIcon } from 'lucide-react';
import type { AgentMember } from '../../core/api/project/view.ts';
import { getHookState } from '../../shared/documents/preflight/hook-report.ts';
import { openConnectDialog } from '../dialogs/ConnectDialog.tsx';
import { openInviteDialog } from '../dialogs/InviteDialog.tsx';
import { openMemoryModeDialog } from '../dialogs/MemoryModeDialog.tsx';
import { openRemoteDialog } from '../dialogs/RemoteDialog.tsx';
import { openRetireDialog } from '../dialogs/RetireDialog.tsx';
import { getMainBootPreview } from '../state/boot-preview.ts';
import { getHookReport } from '../state/constraints.ts';
import { navigate } from '../state/route.ts';

interface AgentAction {
  readonly icon: LucideIcon;
  readonly label: string;
  readonly run: () => void;
}

/** The actions in an agent's menu. The palette lists them too. */
export function getAgentActions(member: AgentMember): AgentAction[] {
  const { name, folder, linkedTo, health, subject } = member;
  const hook = getHookState(getHookReport(member));
  const connecting =
    hook === 'not-connected' || hook === 'unknown'
      ? { icon: Plug, label: 'Connect its runtime…', run: () => openConnectDialog(name, 'connect') }
      : { icon: Unplug, label: 'Disconnect its runtime…', run: () => openConnectDialog(name, 'disconnect') };
  const isGuarded = getMainBootPreview(subject).forecast.profile.guarded.length > 0;
  return [
    ...(linkedTo ? [] : [{ icon: Link, label: 'Invite…', run: () => openInviteDialog(name) }]),
    ...(health.heardAt ? [connecting] : []),
    ...(isGuarded ? [{ icon: Brain, label: 'How its memory is edited…', run: () => openMemoryModeDialog(name) }] : []),
    { icon: Server, label: 'Set a separate remote…', run: () => openRemoteDialog(name) },
    { icon: History, label: 'History', run: () => navigate({ screen: 'history', member: name, path: folder }) },
    { icon: Archive, label: 'Retire…', run: () => openRetireDialog(name) },
  ];
}
