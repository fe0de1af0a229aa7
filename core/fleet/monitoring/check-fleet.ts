import { CONSTRAINTS_FILE } from '../../../shared/base/paths/fleet-layout.ts';
import { parseConstraints } from '../../../shared/documents/constraints/parse.ts';
import { secretNote } from '../../../shared/documents/secrets/secret.ts';
import type { Fault } from '../../../shared/preview/deploy/check.ts';
import { unmatchedInAgent, unmatchedInFleet } from '../../../shared/sync/fleet/named-files.ts';
import { loadAgents } from '../agents/agent.ts';
import { checkAgent, constraintFaults, unknownAgentNotes } from '../preview/check.ts';
import type { Fleet } from '../repository/fleet.ts';
import { fileNamesOf } from '../review/policy.ts';
import { falseAlarmHint } from '../repository/secrets.ts';
import { undeployedSecrets } from '../secrets/undeployed.ts';

type AgentCheck = ReturnType<typeof checkAgent>;

interface FleetCheck extends Pick<AgentCheck, 'pins' | 'versionChanges'> {
  readonly problems: (Partial<Fault> & { message: string })[];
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
      ...(await undeployedSecrets(fleet, agents)).map((secret) => ({
        message: `${secretNote(secret)} ${falseAlarmHint([secret])}`,
        next: 'Otherwise take it out.',
      })),
      ...constraintFaults(fleet).map((message) => ({ message, next: 'Mend that line.' })),
      ...checks.flatMap(({ faults }) => faults),
    ],
    warnings: [
      ...unknownAgentNotes(fleet),
      ...unmatchedInFleet(fleet.files, fleet.config),
      ...agents.flatMap(({ standing }) =>
        unmatchedInAgent(standing.name, standing.config, fileNamesOf(fleet, standing)),
      ),
    ],
    constraints: parseConstraints(fleet.files[CONSTRAINTS_FILE] ?? '').length,
    pins: checks.flatMap(({ pins }) => pins),
    versionChanges: checks.flatMap(({ versionChanges }) => versionChanges),
  };
}
