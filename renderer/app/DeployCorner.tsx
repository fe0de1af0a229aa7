import { RefreshCw, Send } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { count } from '../../shared/base/text/wording.ts';
import { openDeployDialog } from '../dialogs/DeployDialog.tsx';
import { useMenuAction } from '../state/actions.ts';
import { useApp } from '../state/app.ts';
import type { Fleet } from '../state/project.ts';
import { keepPulling, pull, useSync } from '../state/sync.ts';
import { Ago } from '../ui/Ago.tsx';
import { Button } from '../ui/Button.tsx';

function waitingWords({ agents, edits, decisions }: Fleet['undeployed']): string {
  const parts = [
    agents > 0 && count(agents, 'new agent'),
    edits > 0 && count(edits, 'edit'),
    decisions > 0 && count(decisions, 'decision'),
  ].filter(Boolean);
  return parts.length > 0 ? `${parts.join(', ')} to deploy` : 'Nothing to deploy';
}

export function DeployCorner({ fleet: { root, undeployed, pulledAt, members } }: { fleet: Fleet }): ReactNode {
  const { pulling, problems } = useSync();
  const progress = useApp((state) => state.progress);
  useEffect(() => keepPulling(root), [root]);
  useMenuAction('deploy', openDeployDialog);

  let heard: ReactNode = pulledAt && (
    <>
      Checked <Ago time={pulledAt} />
    </>
  );
  if (problems.length > 0) heard = <span className="red">The last check failed</span>;
  if (pulling) heard = progress || 'Checking…';

  return (
    <footer>
      {members.length > 0 && (
        <div>
          <p>{waitingWords(undeployed)}</p>
          <button
            type="button"
            className="pulled cluster muted"
            title="Check for what the agents wrote"
            onClick={() => void pull(root)}
          >
            <span className="grow clipped">{heard ?? 'Not checked yet'}</span>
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
