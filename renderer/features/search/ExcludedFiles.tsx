import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { getSyncState, runWithUndo, type ProjectMember } from '../../state/project.ts';
import { Button } from '../../ui/Button.tsx';

export function setFileSearchable(root: string, agent: string, path: string, searched: boolean): void {
  const message = `From the next deployment, ${agent}’s search ${searched ? 'includes' : 'leaves out'} ${path}.`;
  runWithUndo('memory.setSearched', { root, agent, path, searched }, message);
}

export const getExcludedPaths = (member: ProjectMember | undefined): readonly string[] =>
  (member && getSyncState(member)?.config.unsearched) ?? [];

export function ExcludedFiles({ root, member }: { root: string; member: ProjectMember }): ReactNode {
  const [{ name }, paths] = [member, getExcludedPaths(member)];
  return (
    paths.length > 0 && (
      <div className="cluster toggles">
        <span className="muted">Left out of its search:</span>
        {paths.map((path) => (
          <Button
            key={path}
            icon={X}
            aria-label={`Search ${path} again`}
            onClick={() => setFileSearchable(root, name, path, true)}
          >
            {path}
          </Button>
        ))}
      </div>
    )
  );
}
