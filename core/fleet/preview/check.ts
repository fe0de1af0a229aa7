import { CONSTRAINTS_FILE } from '../../../shared/base/paths/fleet-layout.ts';
import { findUnknownAgents } from '../../../shared/documents/constraints/constraint.ts';
import { parseConstraints } from '../../../shared/documents/constraints/parse.ts';
import { formatMistake } from '../../../shared/documents/outline.ts';
import { validateConstraints } from '../../../shared/documents/preflight/validate-constraints.ts';
import { buildAgentBootInput, type AgentBootInput } from '../../../shared/preview/boot/input.ts';
import { findAgentDeployProblems, findUncheckable, type DeployProblem } from '../../../shared/preview/deploy/check.ts';
import { checkPins, describePinProblem, isPinBroken, type PinState } from '../../../shared/preview/pins/check.ts';
import { getVersionChange, previewUpgrade, type UpgradeSection } from '../../../shared/preview/upgrade/upgrade.ts';
import { buildNextDeployment } from '../../../shared/sync/steward/next-deployment.ts';
import { getToday } from '../../platform/context.ts';
import type { LoadedAgent } from '../agents/agent.ts';
import type { Fleet } from '../repository/fleet.ts';

export const getBootInput = (fleet: Fleet, { syncState }: LoadedAgent): AgentBootInput =>
  buildAgentBootInput(syncState, fleet, getToday(fleet.context));

export const findAgentProblems = (fleet: Fleet, agent: LoadedAgent): DeployProblem[] =>
  findAgentDeployProblems(getBootInput(fleet, agent), buildNextDeployment(agent.syncState, fleet));

/** An agent whose machine reports a different runtime version than steward.yaml, and the sections that its prompt loses. */
export interface VersionChange {
  readonly agent: string;
  readonly from: string;
  readonly to: string;
  readonly lost: readonly UpgradeSection[];
  readonly faults: readonly string[];
}

function getVersionChanges(bootInput: AgentBootInput, pins?: readonly PinState[]): VersionChange[] {
  const change = getVersionChange(bootInput);
  if (!change) return [];
  const agent = bootInput.syncState.name;
  const { lost } = previewUpgrade(bootInput, { ...change, session: 'main', migrate: true });
  const faults = (pins ?? checkPins(bootInput)).filter(isPinBroken).map((state) => describePinProblem(agent, state));
  return [{ agent, ...change, lost, faults }];
}

export const listVersionChanges = (fleet: Fleet, agents: readonly LoadedAgent[]): VersionChange[] =>
  agents.flatMap((agent) => getVersionChanges(getBootInput(fleet, agent)));

export interface AgentCheck {
  readonly faults: readonly DeployProblem[];
  readonly pins: readonly (PinState & { readonly agent: string })[];
  readonly versionChanges: readonly VersionChange[];
}

/** The pin states are computed once for all three results, because they need a boot for each session kind. */
export function checkAgent(fleet: Fleet, agent: LoadedAgent): AgentCheck {
  const bootInput = getBootInput(fleet, agent);
  const pins = checkPins(bootInput);
  return {
    faults: [
      ...findAgentDeployProblems(bootInput, buildNextDeployment(agent.syncState, fleet), pins),
      ...findUncheckable(bootInput, pins),
    ],
    pins: pins.map((state) => ({ agent: agent.syncState.name, ...state })),
    versionChanges: getVersionChanges(bootInput, pins),
  };
}

/** Finds mistakes and failing examples in constraints.md. They block deployment to all agents. */
export const findConstraintMistakes = ({ files }: Fleet): { cause: string; message: string }[] =>
  validateConstraints(files[CONSTRAINTS_FILE] ?? '').faults.map((fault) => ({
    cause: fault.message,
    message: formatMistake(CONSTRAINTS_FILE, fault),
  }));

export const describeConstraintMistakes = (fleet: Fleet): string[] =>
  findConstraintMistakes(fleet).map(({ message }) => message);

/** Only a warning, because the agent may be retired or not added yet. But a misspelled name leaves the intended agent unprotected. */
export const describeUnknownAgents = ({ files, config }: Fleet): string[] =>
  parseConstraints(files[CONSTRAINTS_FILE] ?? '').flatMap((constraint) =>
    findUnknownAgents(constraint, Object.keys(config.agents)).map((name) =>
      formatMistake(CONSTRAINTS_FILE, { line: constraint.line, message: `This fleet has no agent called "${name}".` }),
    ),
  );
