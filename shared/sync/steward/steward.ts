// The steward's side of sync, without the I/O: predicts a machine's state, and builds its next deployment.
import { SHARED_FOLDER } from '../../base/paths/fleet-layout.ts';
import { editsBetween, pickFiles, type Files } from '../../base/paths/paths.ts';
import { atVersion, profileFor, type Spec } from '../../runtimes/runtimes.ts';
import type { AgentConfig } from '../fleet/config.ts';
import { renderFor, type FleetFiles, type Rendering } from '../fleet/render.ts';
import { isReleased } from '../merge/format-1.ts';
import { combined } from '../merge/verdicts.ts';
import { asJoining } from '../protocol/apply.ts';
import { rulesOf, type Deployment } from '../protocol/deployment.ts';
import { advance } from '../protocol/machine.ts';
import { firstSnapshot, type Snapshot } from '../protocol/snapshot.ts';
import type { Decided } from './decision.ts';
import type { Unheard } from './unheard.ts';

/** One agent's state, as far as the steward knows it. */
export interface Standing {
  readonly name: string;
  readonly config: AgentConfig;
  /** Its workspace after all deployments that were already sent have arrived. */
  readonly expected: Snapshot;
  readonly decided: Decided;
  /** The agent was added with no files, and the steward has not yet reviewed those in its first snapshot. */
  readonly adopting: boolean;
  /** Set if the fleet's key or remote has changed since its machine last reported. */
  readonly unheard?: Unheard | undefined;
}

/** The version that the machine reports takes precedence over the one in steward.yaml. */
export const runningOn = ({ config, expected }: Pick<Standing, 'config' | 'expected'>): Spec =>
  atVersion(config.runtime, expected.machine?.version?.value);

/** `sent` must include every deployment that the snapshot has not acknowledged, and end with the newest. */
export function expectedOf(snapshot: Snapshot | undefined, sent: readonly Deployment[], imported: Files): Snapshot {
  if (!snapshot) return advance(firstSnapshot(imported), sent.slice(-1).map(asJoining));
  return advance(
    snapshot,
    sent.filter((deployment) => deployment.number > snapshot.applied),
  );
}

/** The deployment that would be sent now, without the fields that only a machine needs. */
export interface Unsent {
  readonly deployment: Deployment;
  readonly rendering: Rendering;
}

export function unsentFor({ name, config, expected, decided }: Standing, fleet: FleetFiles): Unsent {
  const rendering = renderFor(name, fleet, profileFor(runningOn({ config, expected })), expected.machine);
  const hasMovedLimits = expected.machine?.hook?.receipts.some(
    ({ deployment, verdict, limitsMoved }) => deployment === expected.applied && verdict !== 'matches' && limitsMoved,
  );
  const deployment: Deployment = {
    number: expected.applied + 1,
    runtime: config.runtime,
    policies: config.policies,
    paths: config.paths,
    falseAlarms: [...(config.falseAlarms ?? [])],
    denyOnFailure: config.denyOnFailure,
    approvedMemoryOnly: config.memory === 'approved-only' || undefined,
    limitsAcceptedIn: hasMovedLimits ? expected.applied + 1 : expected.rules.limitsAcceptedIn,
    unsearched: config.unsearched,
    evals: config.evals?.length ? config.evals.map((each) => ({ ...each, agents: undefined })) : undefined,
    peers: config.peers?.length ? [...config.peers] : undefined,
    shared: Object.keys(
      pickFiles(rendering.files, (path) => rendering.sources[path]?.startsWith(SHARED_FOLDER) ?? false),
    ),
    block: rendering.block.text,
    approved: rendering.files,
    base: decided.base,
    verdicts: [
      ...decided.verdicts.filter(isReleased),
      ...combined(decided.verdicts.flatMap((each) => (isReleased(each) ? [] : each))),
    ],
    reopened: [...decided.reopened],
    imported: {},
    decisions: [],
  };
  return { deployment, rendering };
}

export const changesRules = (next: Deployment, last: Deployment | undefined): boolean =>
  !last || JSON.stringify(rulesOf(next)) !== JSON.stringify(rulesOf(last));

export function saysAnythingNew(next: Deployment, last: Deployment | undefined): boolean {
  const differs = (files: Files): boolean => Object.keys(editsBetween(last?.approved ?? {}, files)).length > 0;
  return (
    changesRules(next, last) ||
    next.verdicts.length + next.reopened.length > 0 ||
    differs(next.approved) ||
    differs(next.base)
  );
}
