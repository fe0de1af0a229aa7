import { LayoutGrid, Link2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { openLinkDialog } from '../dialogs/LinkDialog.tsx';
import type { ProjectMember } from '../state/project.ts';
import { navigate } from '../state/route.ts';
import { Button } from '../ui/Button.tsx';

/** The way from a plain folder to a fleet, where a fleet has Deploy. */
export function FolderFooter({ member: { name, joined } }: { member: ProjectMember }): ReactNode {
  if (!joined) {
    return (
      <footer>
        <p>Saving here writes straight to this folder. A fleet adds deploying and review.</p>
        <Button look="primary" icon={Link2} onClick={() => openLinkDialog(name)}>
          Add to a fleet…
        </Button>
      </footer>
    );
  }
  return (
    <footer>
      <p>This folder syncs as {joined.agent}. What you save here counts as the agent’s own writing.</p>
      {joined.fleet && (
        <Button
          look="primary"
          icon={LayoutGrid}
          onClick={() => navigate({ root: joined.fleet, member: joined.agent, path: undefined })}
        >
          Open its fleet
        </Button>
      )}
    </footer>
  );
}
