// How far a file reaches into an agent's behaviour. That decides whether the agent's edits to it are reviewed.
import { memoize, memoizeWeak, once } from '../../base/memoize.ts';
import { findSteeringReason, type Policy, type Reach } from '../../base/paths/file-kinds.ts';
import { listAllPaths, type Files } from '../../base/paths/files.ts';
import { SHARED_FOLDER } from '../../base/paths/fleet-layout.ts';
import { TASKS_FILE } from '../../documents/tasks/task.ts';
import { isAttemptedOrUnknown } from '../../runtimes/common/boot/boot.ts';
import { stripHomePrefix } from '../../runtimes/common/boot/host.ts';
import { computeBoot } from '../../runtimes/common/boot/unknown-files.ts';
import { getProfile } from '../../runtimes/runtimes.ts';
import { findChosenPolicy, isLocked } from '../../sync/fleet/policies.ts';
import { getNewFileSource, renderWorkspace, type FleetFiles, type RenderedWorkspace } from '../../sync/fleet/render.ts';
import type { Deployment } from '../../sync/protocol/deployment.ts';
import { getAgentRuntime, type AgentSyncState } from '../../sync/steward/next-deployment.ts';
import { buildBootSource } from './forecast.ts';

export const REACH_LABELS: Record<Reach, string> = { boots: 'Boots', steers: 'Steers', note: 'Note' };

export interface FileReach {
  readonly reach: Reach;
  /** Why it has that reach, as a clause. */
  readonly reason: string;
  readonly policy: Policy;
  /** Whether a boot file names it, so that the agent is likely to read it. */
  readonly isNamed: boolean;
  /** Whether it must be called a note: its policy is `log`, or the fleet's copy has text that nobody reviewed. */
  readonly isNote: boolean;
}

export const describeReach = ({ reach, reason, isNamed }: FileReach): string =>
  `${REACH_LABELS[reach]}: ${reason}${reach === 'note' && isNamed ? ', but a boot file names it' : ''}.`;

export type ReachLookup = (path: string) => FileReach;

/** The files that some session loads, from the workspace as it is now or as the fleet would make it. */
function findLoadedFiles(syncState: AgentSyncState, rendering: RenderedWorkspace, today: string): Set<string> {
  const { expected } = syncState;
  const profile = getProfile(getAgentRuntime(syncState));
  const settings = expected.machine?.settings ?? {};
  // Only a coding agent follows imports. For the others names decide, and cutting the real texts would only take time.
  const toBootTexts = (files: Files): Files =>
    profile.codingAgent
      ? files
      : Object.fromEntries(
          Object.keys(files).flatMap((path) => (profile.mayLoad(path, settings) ? [[path, '.']] : [])),
        );
  const disks = [
    { files: toBootTexts(expected.files), block: expected.rules.block },
    { files: toBootTexts({ ...expected.files, ...rendering.files }), block: rendering.block.text },
  ];
  const loaded = disks.flatMap((disk) => {
    const source = buildBootSource(expected, disk, profile, today, {});
    return profile.sessions.flatMap((session) =>
      computeBoot(profile, source, session).files.filter(isAttemptedOrUnknown),
    );
  });
  return new Set([...profile.bootFiles, profile.blockFile, ...loaded.map(({ name }) => name)]);
}

/** No path that Steward syncs is longer. */
const MAX_PATH_LENGTH = 300;

/** Returns a test of whether any of the texts has a file's path. Words may touch it, as they do in Chinese. */
function createMentionTest(texts: readonly string[]): (path: string) => boolean {
  const mentions = new Set(
    texts.flatMap((text) =>
      text
        .split(/(?<=\.md)\b/i)
        .slice(0, /\.md$/i.test(text) ? undefined : -1)
        .map((part) => part.slice(-MAX_PATH_LENGTH)),
    ),
  );
  return (path) => {
    const name = path.replace(/^@(?:home|memory)\//, '');
    for (const mention of mentions)
      if (mention.endsWith(name) && !/[\w-]/.test(mention.charAt(mention.length - name.length - 1))) return true;
    return false;
  };
}

function buildReachLookup(syncState: AgentSyncState, fleet: FleetFiles, today: string): ReachLookup {
  const { name, config, expected, authorship } = syncState;
  const rendering = renderWorkspace(name, fleet, getProfile(getAgentRuntime(syncState)), expected.machine);
  const loaded = findLoadedFiles(syncState, rendering, today);
  const [written, unreviewed] = [new Set(authorship.written), new Set(authorship.unreviewed)];
  const isShared = (path: string): boolean =>
    (rendering.sources[path] ?? getNewFileSource(name, path)).startsWith(SHARED_FOLDER);
  const isInBlock = (path: string): boolean =>
    path in rendering.sources && stripHomePrefix(path) in rendering.block.inclusion;
  const getMentionTest = once(() => {
    const live = { ...expected.machine?.readOnly, ...expected.files };
    const paths = listAllPaths(live, rendering.files).filter((path) => loaded.has(path));
    return createMentionTest([
      rendering.block.text,
      ...paths.flatMap((path) => [live[path] ?? '', rendering.files[path] ?? '']),
    ]);
  });

  function findReach(path: string): Pick<FileReach, 'reach' | 'reason'> {
    if (loaded.has(path)) return { reach: 'boots', reason: 'a session loads it at its start' };
    if (stripHomePrefix(path) !== TASKS_FILE) {
      if (isShared(path)) return { reach: 'boots', reason: 'it is shared with all agents' };
      if (isInBlock(path)) return { reach: 'boots', reason: 'it belongs in the boot block' };
    }
    const reason = findSteeringReason(path) ?? (written.has(path) ? 'you have written in it' : undefined);
    return reason ? { reach: 'steers', reason } : { reach: 'note', reason: 'no session loads it at its start' };
  }

  function findPolicy(path: string, reach: Reach): Policy {
    if (isLocked(path, config.policies)) return 'locked';
    // A shared file is never a log, because one agent's text would then reach the others without review.
    if (isShared(path)) return 'review';
    return findChosenPolicy(path, config.policies) ?? (reach === 'note' ? 'log' : 'review');
  }

  return memoize((path: string): FileReach => {
    const { reach, reason } = findReach(path);
    const policy = findPolicy(path, reach);
    return {
      reach,
      reason,
      policy,
      isNote: policy === 'log' || (unreviewed.has(path) && !isShared(path)),
      // A pull looks up every file, and needs this for few of them.
      get isNamed() {
        return getMentionTest()(path);
      },
    };
  });
}

const getCache = memoizeWeak<AgentSyncState, WeakMap<Files, ReachLookup>>(() => new WeakMap());

/** `path` is a path in the agent's workspace. The file need not exist. */
export function createReachLookup(syncState: AgentSyncState, fleet: FleetFiles, today: string): ReachLookup {
  const lookup = getCache(syncState).get(fleet.files) ?? buildReachLookup(syncState, fleet, today);
  getCache(syncState).set(fleet.files, lookup);
  return lookup;
}

/** Adds to the next deployment which of its files count as approved, and which the steward has written in. */
export function withReach(
  deployment: Deployment,
  syncState: AgentSyncState,
  fleet: FleetFiles,
  today: string,
): Deployment {
  const getReach = createReachLookup(syncState, fleet, today);
  return {
    ...deployment,
    reviewed: Object.keys(deployment.approved).filter((path) => !getReach(path).isNote),
    written: syncState.authorship.written.filter((path) => !deployment.shared?.includes(path)),
  };
}
