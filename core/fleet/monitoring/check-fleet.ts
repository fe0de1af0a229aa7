import { CONSTRAINTS_FILE } from '../../../shared/base/paths/fleet-layout.ts';
import { parseConstraints } from '../../../shared/documents/constraints/parse.ts';
import { describeSecret } from '../../../shared/documents/secrets/secret.ts';
import type { DeployProblem } from '../../../shared/preview/deploy/check.ts';
import { findUnmatchedAgentSettings, findUnmatchedFleetSettings } from '../../../shared/sync/fleet/file-references.ts';
import { loadAgents } from '../agents/agent.ts';
import { checkAgent, describeConstraintMistakes, describeUnknownAgents, type AgentCheck } from '../preview/check.ts';
import type { Fleet } from '../repository/fleet.ts';
import { formatFalseAlarmHint } from '../repository/secrets.ts';
import { listAgentFileNames } from '../review/policy.ts';
import { describeIdleRules } from '../rules/list.ts';
import { findUndeployedSecrets } from '../secrets/withheld.ts';

interface FleetCheck extends Pick<AgentCheck, 'pins' | 'versionChanges'> {
  readonly problems: (Partial<DeployProblem> & { message: string })[];
  readonly warnings: string[];
  /** The number of constraints. */
  readonly constraints: number;
}

/** What `steward check` reports. */
export async function checkFleet(fleet: Fleet): Promise<FleetCheck> {
  const agents = await loadAgents(fleet);
  const checks = agents.map((agent) => checkAgent(fleet, agent));
  return {
    problems: [
      ...(await findUndeployedSecrets(fleet, agents)).map((secret) => ({
        message: `${describeSecret(secret)} ${formatFalseAlarmHint([secret])}`,
        next: 'Otherwise, remove it.',
      })),
      ...describeConstraintMistakes(fleet).map((message) => ({ message, next: 'Fix that line.' })),
      ...checks.flatMap(({ faults }) => faults),
    ],
    warnings: [
      ...describeUnknownAgents(fleet),
      ...findUnmatchedFleetSettings(fleet.files, fleet.config),
      ...agents.flatMap(({ syncState }) =>
        findUnmatchedAgentSettings(syncState.name, syncState.config, listAgentFileNames(fleet, syncState)),
      ),
      ...agents.flatMap(({ syncState }) => describeIdleRules(fleet, syncState)),
    ],
    constraints: parseConstraints(fleet.files[CONSTRAINTS_FILE] ?? '').length,
    pins: checks.flatMap(({ pins }) => pins),
    versionChanges: checks.flatMap(({ versionChanges }) => versionChanges),
  };
}
