import { LayoutGrid, Link2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { openLinkDialog } from '../dialogs/LinkDialog.tsx';
import type { ProjectMember } from '../state/project.ts';
import { navigate } from '../state/route.ts';
import { Button } from '../ui/Button.tsx';

/** The sidebar's footer for a plain folder, which has nothing to deploy. It leads to a fleet. */
export function FolderFooter({ member: { name, enrollment } }: { member: ProjectMember }): ReactNode {
  if (!enrollment) {
    return (
      <footer>
        <p>Saving writes directly to this folder. Add it to a fleet to deploy and review changes.</p>
        <Button look="primary" icon={Link2} onClick={() => openLinkDialog(name)}>
          Add to a fleet…
        </Button>
      </footer>
    );
  }
  return (
    <footer>
      <p>This folder syncs as {enrollment.agent}. What you save here counts as a change by the agent.</p>
      {enrollment.fleet && (
        <Button
          look="primary"
          icon={LayoutGrid}
          onClick={() => navigate({ root: enrollment.fleet, member: enrollment.agent, path: undefined })}
        >
          Open its fleet
        </Button>
      )}
    </footer>
  );
}
