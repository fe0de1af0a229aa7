import type { ReactNode } from 'react';
import type { Policy } from '../../../shared/base/paths/file-kinds.ts';
import { createReachLookup, describeReach } from '../../../shared/preview/boot/reach.ts';
import { stripHomePrefix } from '../../../shared/runtimes/common/boot/host.ts';
import { LOCK_TIMING, POLICY_LABELS, policySchema } from '../../../shared/sync/fleet/policies.ts';
import { runWithUndo, type FleetProject } from '../../state/project.ts';
import { Select } from '../../ui/Select.tsx';

interface Props {
  readonly fleet: FleetProject;
  readonly agent: string;
  readonly name: string;
  readonly shared: boolean;
}

/** `name` is the file's name in the workspace. A shared file's policy is set for all agents at once. */
export function PolicyField({ fleet, agent, name, shared }: Props): ReactNode {
  const reaches = new Map(
    fleet.members.flatMap(({ name: member, bootInput }) =>
      bootInput.kind === 'agent' && (shared || member === agent)
        ? [[member, createReachLookup(bootInput.syncState, bootInput.fleet, bootInput.today)(name)]]
        : [],
    ),
  );
  const reach = reaches.get(agent);
  const policy = reach?.policy ?? 'review';
  const others = [...reaches].filter(([, other]) => other.policy !== policy);

  function set(chosen: Policy): void {
    const path = shared ? stripHomePrefix(name) : name;
    const input = { root: fleet.root, agents: [...reaches.keys()], path, policy: chosen };
    const timing = [policy, chosen].includes('locked') ? ` ${LOCK_TIMING}` : '';
    runWithUndo('review.setPolicy', input, `The policy of ${path} is “${chosen}”.${timing}`);
  }

  return (
    <section className="stack" aria-label="The agent’s edits">
      <div className="cluster">
        <h2 className="grow">{shared ? 'Policy for all agents' : 'Policy'}</h2>
        <Select
          label="Policy"
          value={policy}
          options={policySchema.options
            .filter((each) => !shared || each !== 'log')
            .map((each) => [each, POLICY_LABELS[each].label] as const)}
          onChange={set}
        />
      </div>
      {reach && <p>{describeReach(reach)}</p>}
      <p className="muted">
        {POLICY_LABELS[policy].meaning}
        {others.map(([member, other]) => ` For ${member} it is ${other.policy}.`)}
        {reach?.isNote &&
          policy !== 'log' &&
          ' Its earlier text was recorded without review, so it still counts as a note.'}
      </p>
    </section>
  );
}
