import { Archive, Brain, Ellipsis, History, Link, Plug, Server, Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import type { AgentMember } from '../../core/project/view.ts';
import { hookStateOf } from '../../shared/preflight/enforcement.ts';
import { go } from '../app/route.ts';
import { openDialog } from '../app/store.ts';
import { mainBootOf } from '../boot/outlook.ts';
import { hookOf } from '../constraints/store.ts';
import { Button } from '../ui/Button.tsx';
import { Menu, MenuItem } from '../ui/Menu.tsx';

export function AgentMenu({ member }: { member: AgentMember }): ReactNode {
  const {
    name,
    linkedTo,
    health: { heardAt },
  } = member;
  const { forecast } = mainBootOf(member.subject);
  const hook = hookStateOf(hookOf(member));
  const isConnected = hook !== 'not-connected' && hook !== 'unknown';
  return (
    <Menu trigger={<Button look="quiet" icon={Ellipsis} aria-label={`More for ${name}`} />} align="end">
      {!linkedTo && (
        <MenuItem icon={Link} onSelect={() => openDialog({ kind: 'invite', member: name })}>
          Invite…
        </MenuItem>
      )}
      {heardAt && (
        <MenuItem
          icon={isConnected ? Unplug : Plug}
          onSelect={() => openDialog({ kind: isConnected ? 'disconnect' : 'connect', member: name })}
        >
          {isConnected ? 'Disconnect its runtime…' : 'Connect its runtime…'}
        </MenuItem>
      )}
      {forecast.profile.guarded.length > 0 && (
        <MenuItem icon={Brain} onSelect={() => openDialog({ kind: 'memory', member: name })}>
          Your edits to its memory…
        </MenuItem>
      )}
      <MenuItem icon={Server} onSelect={() => openDialog({ kind: 'remote', member: name })}>
        Its own remote…
      </MenuItem>
      <MenuItem icon={History} onSelect={() => go({ screen: 'history', member: name, path: member.folder })}>
        History
      </MenuItem>
      <MenuItem icon={Archive} onSelect={() => openDialog({ kind: 'retire', member: name })}>
        Retire…
      </MenuItem>
    </Menu>
  );
}
