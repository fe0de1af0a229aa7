import type { ReactNode } from 'react';
import { differenceOf } from '../../../shared/sync/steward/difference.ts';
import { Difference } from '../../components/Difference.tsx';
import type { Fleet } from '../../state/project.ts';

/** Decisions that are deployed, and wait for the agent to carry them out. */
export function Owed({ members }: { members: Fleet['members'] }): ReactNode {
  const owed = members.flatMap(({ name, subject }) => {
    const snapshot = subject.kind === 'agent' ? subject.standing.expected : undefined;
    return (
      snapshot?.owed.map((path) =>
        differenceOf(`${name} / ${path}`, snapshot.found[path] ?? undefined, snapshot.files[path], false),
      ) ?? []
    );
  });
  if (owed.length === 0) return null;
  return (
    <section className="differences owed" aria-label="Waiting for the agent">
      <h2 className="label">Waiting for the agent to make your edit</h2>
      {owed.map((file) => (
        <Difference key={file.path} file={file} open={false} />
      ))}
    </section>
  );
}
