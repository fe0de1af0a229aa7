import { RefreshCw, Send } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { pluralize } from '../../shared/base/text/format.ts';
import { openDeployDialog } from '../dialogs/DeployDialog.tsx';
import { useApp } from '../state/app.ts';
import { useMenuAction } from '../state/menu-actions.ts';
import type { FleetProject } from '../state/project.ts';
import { pullFleet, startAutoPull, useSync } from '../state/sync.ts';
import { Button } from '../ui/Button.tsx';
import { TimeAgo } from '../ui/time.tsx';

function describeUndeployed({ agents, edits, decisions }: FleetProject['undeployed']): string {
  const parts = [
    agents > 0 && pluralize(agents, 'new agent'),
    edits > 0 && pluralize(edits, 'edit'),
    decisions > 0 && pluralize(decisions, 'decision'),
  ].filter(Boolean);
  return parts.length > 0 ? `${parts.join(', ')} to deploy` : 'Nothing to deploy';
}

export function DeployFooter({ fleet: { root, undeployed, pulledAt, members } }: { fleet: FleetProject }): ReactNode {
  const { pulling, problems } = useSync();
  const progress = useApp((state) => state.progress);
  useEffect(() => startAutoPull(root), [root]);
  useMenuAction('deploy', openDeployDialog);

  let status: ReactNode = pulledAt && (
    <>
      Checked <TimeAgo time={pulledAt} />
    </>
  );
  if (problems.length > 0) status = <span className="red">The last pull failed</span>;
  if (pulling) status = progress || 'Checking…';

  return (
    <footer>
      {members.length > 0 && (
        <div>
          <p>{describeUndeployed(undeployed)}</p>
          <button
            type="button"
            className="pulled cluster muted"
            title="Check for changes from the agents"
            onClick={() => void pullFleet(root)}
          >
            <span className="grow clipped">{status ?? 'Not checked yet'}</span>
            <RefreshCw className={pulling ? 'spinning' : ''} />
          </button>
        </div>
      )}
      <Button look="primary" icon={Send} disabled={members.length === 0} onClick={openDeployDialog}>
        Deploy…
      </Button>
    </footer>
  );
}
