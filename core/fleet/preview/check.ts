import { CONSTRAINTS_FILE } from '../../../shared/base/paths/fleet-layout.ts';
import { mistakeNote } from '../../../shared/documents/outline.ts';
import { strangersIn } from '../../../shared/documents/constraints/constraint.ts';
import { parseConstraints } from '../../../shared/documents/constraints/parse.ts';
import { checkConstraints } from '../../../shared/documents/preflight/check-constraints.ts';
import { agentSubject, type AgentSubject } from '../../../shared/preview/boot/subject.ts';
import { faultsOf, unknownsOf, type Fault } from '../../../shared/preview/deploy/check.ts';
import { isBroken, pinFault, pinStates, type PinState } from '../../../shared/preview/pins/check.ts';
import { upgradeOf, versionChangeOf, type Section } from '../../../shared/preview/upgrade/upgrade.ts';
import { unsentFor } from '../../../shared/sync/steward/steward.ts';
import { todayOf } from '../../platform/context.ts';
import type { Agent } from '../agents/agent.ts';
import type { Fleet } from '../repository/fleet.ts';

const subjectOf = (fleet: Fleet, { standing }: Agent): AgentSubject =>
  agentSubject(standing, fleet, todayOf(fleet.context));

export const faultsFor = (fleet: Fleet, agent: Agent): Fault[] =>
  faultsOf(subjectOf(fleet, agent), unsentFor(agent.standing, fleet));

/** An agent whose machine reports a different runtime version than steward.yaml, and what it loses because of that. */
export interface VersionChange {
  readonly agent: string;
  readonly from: string;
  readonly to: string;
  readonly lost: readonly Section[];
  readonly faults: readonly string[];
}

function versionChangesOf(subject: AgentSubject, pins?: readonly PinState[]): VersionChange[] {
  const change = versionChangeOf(subject);
  if (!change) return [];
  const agent = subject.standing.name;
  const { lost } = upgradeOf(subject, { ...change, session: 'main', migrate: true });
  const faults = (pins ?? pinStates(subject)).filter(isBroken).map((state) => pinFault(agent, state));
  return [{ agent, ...change, lost, faults }];
}

export const versionChangesIn = (fleet: Fleet, agents: readonly Agent[]): VersionChange[] =>
  agents.flatMap((agent) => versionChangesOf(subjectOf(fleet, agent)));

interface AgentCheck {
  readonly faults: readonly Fault[];
  readonly pins: readonly (PinState & { readonly agent: string })[];
  readonly versionChanges: readonly VersionChange[];
}

/** The pin states are computed once for all three results, because they need a boot for each session kind. */
export function checkAgent(fleet: Fleet, agent: Agent): AgentCheck {
  const subject = subjectOf(fleet, agent);
  const pins = pinStates(subject);
  return {
    faults: [...faultsOf(subject, unsentFor(agent.standing, fleet), pins), ...unknownsOf(subject, pins)],
    pins: pins.map((state) => ({ agent: agent.standing.name, ...state })),
    versionChanges: versionChangesOf(subject, pins),
  };
}

/** Finds mistakes and failing examples in constraints.md. They block deployment to all agents. */
export const constraintMistakes = ({ files }: Fleet): { cause: string; message: string }[] =>
  checkConstraints(files[CONSTRAINTS_FILE] ?? '').faults.map((fault) => ({
    cause: fault.message,
    message: mistakeNote(CONSTRAINTS_FILE, fault),
  }));

export const constraintFaults = (fleet: Fleet): string[] => constraintMistakes(fleet).map(({ message }) => message);

/** Only a warning, because the agent may be retired or not added yet. But a misspelled name leaves the intended agent unprotected. */
export const unknownAgentNotes = ({ files, config }: Fleet): string[] =>
  parseConstraints(files[CONSTRAINTS_FILE] ?? '').flatMap((constraint) =>
    strangersIn(constraint, Object.keys(config.agents)).map((name) =>
      mistakeNote(CONSTRAINTS_FILE, { line: constraint.line, message: `This fleet has no agent called "${name}".` }),
    ),
  );
