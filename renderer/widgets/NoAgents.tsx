import { Plus, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { openAddAgentDialog } from '../dialogs/AddAgentDialog.tsx';
import { Button } from '../ui/Button.tsx';
import { EmptyState } from '../ui/EmptyState.tsx';

export function NoAgents({ icon }: { icon: LucideIcon }): ReactNode {
  return (
    <EmptyState icon={icon} title="This fleet has no agents yet">
      <p>Add one from its workspace folder on this computer, or invite one that runs on another machine.</p>
      <Button look="primary" icon={Plus} onClick={openAddAgentDialog}>
        Add an agent
      </Button>
    </EmptyState>
  );
}
