import type { ReactNode } from 'react';
import type { Policy } from '../../../shared/base/paths/file-kinds.ts';
import { stripHomePrefix } from '../../../shared/runtimes/common/boot/host.ts';
import { getPolicy, POLICY_LABELS, policySchema } from '../../../shared/sync/fleet/policies.ts';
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
  const policies = new Map(
    fleet.members.flatMap(({ name: member, bootInput }) =>
      bootInput.kind === 'agent' && (shared || member === agent)
        ? [[member, getPolicy(name, bootInput.syncState.config.policies, shared)]]
        : [],
    ),
  );
  const policy = policies.get(agent) ?? 'review';
  const others = [...policies].filter(([, other]) => other !== policy);

  function set(chosen: Policy): void {
    const path = shared ? stripHomePrefix(name) : name;
    const input = { root: fleet.root, agents: [...policies.keys()], path, policy: chosen };
    runWithUndo('review.setPolicy', input, `The policy of ${path} is “${chosen}” from the next deployment.`);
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
      <p className="muted">
        {POLICY_LABELS[policy].meaning}
        {others.map(([member, other]) => ` For ${member} it is ${other}.`)}
      </p>
    </section>
  );
}
