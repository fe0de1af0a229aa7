import type { ReactNode } from 'react';
import { buildFileDifference } from '../../../shared/sync/steward/difference.ts';
import { FileDiffs } from '../../components/FileDiffView.tsx';
import { getSyncState, type FleetProject } from '../../state/project.ts';

/** Deployed edits that the agent must make itself. */
export function RequestedEdits({ members }: { members: FleetProject['members'] }): ReactNode {
  const diffs = members.flatMap((member) => {
    const { owed: paths = [], found = {}, files = {} } = getSyncState(member)?.expected ?? {};
    return paths.map((path) =>
      buildFileDifference(`${member.name} / ${path}`, found[path] ?? undefined, files[path], false),
    );
  });
  if (diffs.length === 0) return null;
  return (
    <section className="differences owed" aria-label="Waiting for the agent">
      <h2 className="label">Waiting for the agent to make your edit</h2>
      <FileDiffs files={diffs} isOpen={() => false} />
    </section>
  );
}
