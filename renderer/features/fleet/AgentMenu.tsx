import { Ellipsis } from 'lucide-react';
import type { ReactNode } from 'react';
import type { AgentMember } from '../../../core/api/project/view.ts';
import { agentActions } from '../../state/agent-actions.ts';
import { Button } from '../../ui/Button.tsx';
import { Menu, MenuItem } from '../../ui/Menu.tsx';

export function AgentMenu({ member }: { member: AgentMember }): ReactNode {
  return (
    <Menu trigger={<Button look="quiet" icon={Ellipsis} aria-label={`More for ${member.name}`} />} align="end">
      {agentActions(member).map(({ icon, label, run }) => (
        <MenuItem key={label} icon={icon} onSelect={run}>
          {label}
        </MenuItem>
      ))}
    </Menu>
  );
}
