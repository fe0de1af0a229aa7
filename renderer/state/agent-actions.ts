import { Archive, Brain, History, Link, Plug, Server, Unplug, type LucideIcon } from 'lucide-react';
import type { AgentMember } from '../../core/api/project/view.ts';
import { hookStateOf } from '../../shared/documents/preflight/enforcement.ts';
import { openDialog } from './app.ts';
import { hookOf } from './constraints.ts';
import { mainBootOf } from './outlook.ts';
import { go } from './route.ts';

interface AgentAction {
  readonly icon: LucideIcon;
  readonly label: string;
  readonly run: () => void;
}

/** For its menu, and for the palette. */
export function agentActions(member: AgentMember): AgentAction[] {
  const { name, folder, linkedTo, health, subject } = member;
  const opens = (
    icon: LucideIcon,
    label: string,
    kind: 'invite' | 'connect' | 'disconnect' | 'memory' | 'remote' | 'retire',
  ): AgentAction => ({ icon, label, run: () => openDialog({ kind, member: name }) });
  const hook = hookStateOf(hookOf(member));
  const connecting =
    hook === 'not-connected' || hook === 'unknown'
      ? opens(Plug, 'Connect its runtime…', 'connect')
      : opens(Unplug, 'Disconnect its runtime…', 'disconnect');
  const isGuarded = mainBootOf(subject).forecast.profile.guarded.length > 0;
  return [
    ...(linkedTo ? [] : [opens(Link, 'Invite…', 'invite')]),
    ...(health.heardAt ? [connecting] : []),
    ...(isGuarded ? [opens(Brain, 'Your edits to its memory…', 'memory')] : []),
    opens(Server, 'Its own remote…', 'remote'),
    { icon: History, label: 'History', run: () => go({ screen: 'history', member: name, path: folder }) },
    opens(Archive, 'Retire…', 'retire'),
  ];
}
