import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { toastError } from '../../state/app.ts';
import { callWithUndo, type Member } from '../../state/project.ts';
import { Button } from '../../ui/Button.tsx';

export function setSearched(root: string, agent: string, path: string, searched: boolean): void {
  const said = `From the next deployment, ${agent}’s search ${searched ? 'no longer leaves' : 'leaves'} out ${path}.`;
  callWithUndo('memory.setSearched', { root, agent, path, searched }, said).catch(toastError);
}

export const unsearchedOf = (member: Member | undefined): readonly string[] =>
  (member?.subject.kind === 'agent' && member.subject.standing.config.unsearched) || [];

export function Unsearched({ root, member }: { root: string; member: Member }): ReactNode {
  const [{ name }, paths] = [member, unsearchedOf(member)];
  return (
    paths.length > 0 && (
      <div className="cluster toggles">
        <span className="muted">Left out of its search:</span>
        {paths.map((path) => (
          <Button
            key={path}
            icon={X}
            aria-label={`Search ${path} again`}
            onClick={() => setSearched(root, name, path, true)}
          >
            {path}
          </Button>
        ))}
      </div>
    )
  );
}
