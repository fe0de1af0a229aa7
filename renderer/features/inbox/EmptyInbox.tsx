import { Inbox } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatShortList } from '../../../shared/base/text/format.ts';
import { openDeployDialog } from '../../dialogs/DeployDialog.tsx';
import { getSyncState, type FleetProject } from '../../state/project.ts';
import { pullFleet, useSync } from '../../state/sync.ts';
import { Button } from '../../ui/Button.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { Note } from '../../ui/Note.tsx';
import { RuleOffer } from '../../widgets/RuleOffer.tsx';

export function EmptyInbox({ fleet, agent }: { fleet: FleetProject; agent: string }): ReactNode {
  const pulling = useSync((state) => state.pulling);
  const members = fleet.members.filter(({ name }) => !agent || name === agent);
  const neverSynced = members.filter(({ health }) => !health.heardAt).map(({ name }) => name);
  const agentsWithRequests = members
    .filter((member) => getSyncState(member)?.expected.owed.length)
    .map(({ name }) => name);
  const title = agent ? `Nothing is waiting from ${agent}` : 'Nothing is waiting';
  return (
    <EmptyState icon={Inbox} title={pulling ? 'Checking for changes…' : title}>
      <p>
        When agents edit their files, the changes appear here for you to review.
        {neverSynced.length > 0 && ` There has been no sync from ${formatShortList(neverSynced)} yet.`}
      </p>
      {agentsWithRequests.length > 0 && (
        <Note tone="amber">
          Your edit is waiting for {formatShortList(agentsWithRequests)}. Send the agent a message in its main session,
          where its prompt asks it to make the edit. Until then the old text is live.
        </Note>
      )}
      <div className="cluster">
        {fleet.undeployed.decisions > 0 && (
          <Button look="primary" onClick={openDeployDialog}>
            Deploy your decisions…
          </Button>
        )}
        <Button busy={pulling} onClick={() => void pullFleet(fleet.root)}>
          Check again
        </Button>
      </div>
      <RuleOffer fleet={fleet} agent={agent || undefined} />
    </EmptyState>
  );
}
