// The steward's side of sync, without the I/O: predicts a machine's state, and builds its next deployment.
import { diffFiles, type Files } from '../../base/paths/files.ts';
import { SHARED_FOLDER } from '../../base/paths/fleet-layout.ts';
import { getProfile, withRuntimeVersion, type RuntimeSpec } from '../../runtimes/runtimes.ts';
import type { AgentConfig } from '../fleet/config.ts';
import { renderWorkspace, type FleetFiles, type RenderedWorkspace } from '../fleet/render.ts';
import { isFormat1Edit } from '../merge/format-1.ts';
import { combineRejectedEdits } from '../merge/rejected-edits.ts';
import { toJoinDeployment } from '../protocol/apply.ts';
import { getDeploymentSettings, type Deployment } from '../protocol/deployment.ts';
import { applyDeployments } from '../protocol/machine.ts';
import { createFirstSnapshot, type Snapshot } from '../protocol/snapshot.ts';
import type { Authorship } from './authorship.ts';
import type { PendingEffects } from './decision.ts';
import type { RejoinReason } from './rejoin.ts';

/** One agent's state, as far as the steward knows it. */
export interface AgentSyncState {
  readonly name: string;
  readonly config: AgentConfig;
  /** Its workspace after all deployments that were already sent have been applied. */
  readonly expected: Snapshot;
  readonly pendingEffects: PendingEffects;
  readonly authorship: Authorship;
  /** The reasons of the rejections that are not deployed yet, and whether the boot block may point to reasons. */
  readonly reasons?: Deployment['reasons'];
  readonly noRoomForReasons?: boolean | undefined;
  /** The agent was added with no files, and the steward has not yet reviewed those in its first snapshot. */
  readonly adopting: boolean;
  /** Set if its machine's last report may be out of date, because the fleet's key or remote has changed since. */
  readonly staleReason?: RejoinReason | undefined;
}

/** The version that the machine reports takes precedence over the one in steward.yaml. */
export const getAgentRuntime = ({ config, expected }: Pick<AgentSyncState, 'config' | 'expected'>): RuntimeSpec =>
  withRuntimeVersion(config.runtime, expected.machine?.version?.value);

/** `sent` must include every deployment that the `last` snapshot has not acknowledged, and end with the newest. */
export function predictSnapshot(last: Snapshot | undefined, sent: readonly Deployment[], imported: Files): Snapshot {
  if (!last) return applyDeployments(createFirstSnapshot(imported), sent.slice(-1).map(toJoinDeployment));
  const unapplied = sent.filter((deployment) => deployment.number > last.applied);
  return applyDeployments(last, unapplied);
}

/** The deployment that would be sent now, without the fields that only a machine needs. `withReach` fills in `reviewed`. */
export interface NextDeployment {
  readonly deployment: Deployment;
  readonly rendering: RenderedWorkspace;
}

export function buildNextDeployment(syncState: AgentSyncState, fleet: FleetFiles): NextDeployment {
  const { name, config, expected, pendingEffects } = syncState;
  const rendering = renderWorkspace(name, fleet, getProfile(getAgentRuntime(syncState)), expected.machine);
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
    shared: Object.keys(rendering.files).filter((path) => rendering.sources[path]?.startsWith(SHARED_FOLDER)),
    block: rendering.block.text,
    approved: rendering.files,
    base: pendingEffects.base,
    verdicts: [
      ...pendingEffects.rejections.filter(isFormat1Edit),
      ...combineRejectedEdits(pendingEffects.rejections.flatMap((each) => (isFormat1Edit(each) ? [] : each))),
    ],
    reopened: [...pendingEffects.reopened],
    reviewed: [],
    reasons: syncState.reasons,
    noRoomForReasons: syncState.noRoomForReasons,
    imported: {},
    decisions: [],
  };
  return { deployment, rendering };
}

export const changesSettings = (next: Deployment, last: Deployment | undefined): boolean =>
  !last || JSON.stringify(getDeploymentSettings(next)) !== JSON.stringify(getDeploymentSettings(last));

export function hasChangesToDeploy(next: Deployment, last: Deployment | undefined): boolean {
  const differs = (files: Files): boolean => Object.keys(diffFiles(last?.approved ?? {}, files)).length > 0;
  const hasDecisions = next.verdicts.length + next.reopened.length > 0 || next.reasons !== undefined;
  // A note can be reviewed whole and keep its text. Only a deployment stores that it now counts as approved.
  const wasReviewed = new Set(last?.reviewed);
  const hasNewlyReviewed = next.reviewed.some((path) => !wasReviewed.has(path));
  return (
    changesSettings(next, last) || hasDecisions || hasNewlyReviewed || differs(next.approved) || differs(next.base)
  );
}
