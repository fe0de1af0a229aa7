// How far a file reaches into an agent's behaviour. That decides whether the agent's edits to it are reviewed.
import { memoize, memoizeWeak, once } from '../../base/memoize.ts';
import { findSteeringReason, type Policy, type Reach } from '../../base/paths/file-kinds.ts';
import { listAllPaths, type Files } from '../../base/paths/files.ts';
import { SHARED_FOLDER } from '../../base/paths/fleet-layout.ts';
import { TASKS_FILE } from '../../documents/tasks/task.ts';
import { isAttemptedOrUnknown, type Profile } from '../../runtimes/common/boot/boot.ts';
import { stripHomePrefix } from '../../runtimes/common/boot/host.ts';
import { computeBoot } from '../../runtimes/common/boot/unknown-files.ts';
import { getProfile } from '../../runtimes/runtimes.ts';
import { findChosenPolicy, isLocked, type Policies } from '../../sync/fleet/policies.ts';
import { getNewFileSource, renderWorkspace, type FleetFiles } from '../../sync/fleet/render.ts';
import type { Deployment } from '../../sync/protocol/deployment.ts';
import { getSnapshotRuntime, type DiskState, type Snapshot } from '../../sync/protocol/snapshot.ts';
import { getAgentRuntime, type AgentSyncState } from '../../sync/steward/next-deployment.ts';
import { buildBootSource } from './forecast.ts';

const REACH_LABELS: Record<Reach, string> = { boots: 'Boots', steers: 'Steers', note: 'Note' };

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

/** The files that some session loads, in any of these states of the workspace. */
function findLoadedFiles(
  snapshot: Snapshot,
  profile: Profile,
  disks: readonly DiskState[],
  today: string,
): Set<string> {
  const settings = snapshot.machine?.settings ?? {};
  // Only a coding agent follows imports. For the others names decide, and cutting the real texts would only take time.
  const toBootTexts = (files: Files): Files =>
    profile.codingAgent
      ? files
      : Object.fromEntries(
          Object.keys(files).flatMap((path) => (profile.mayLoad(path, settings) ? [[path, '.']] : [])),
        );
  const loaded = disks.flatMap(({ files, block }) => {
    const source = buildBootSource(snapshot, { files: toBootTexts(files), block }, profile, today, {});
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

interface ReachFacts {
  readonly policies: Policies;
  readonly loaded: ReadonlySet<string>;
  /** The files that the steward has written in. */
  readonly written: ReadonlySet<string>;
  readonly isShared: (path: string) => boolean;
  readonly isInBlock?: (path: string) => boolean;
}

function findReach(
  path: string,
  { loaded, written, isShared, isInBlock }: ReachFacts,
): Pick<FileReach, 'reach' | 'reason'> {
  if (loaded.has(path)) return { reach: 'boots', reason: 'a session loads it at its start' };
  if (stripHomePrefix(path) !== TASKS_FILE) {
    if (isShared(path)) return { reach: 'boots', reason: 'it is shared with all agents' };
    if (isInBlock?.(path)) return { reach: 'boots', reason: 'it belongs in the boot block' };
  }
  const reason = findSteeringReason(path) ?? (written.has(path) ? 'you have written in it' : undefined);
  return reason ? { reach: 'steers', reason } : { reach: 'note', reason: 'no session loads it at its start' };
}

function findPolicy(path: string, reach: Reach, { policies, isShared }: ReachFacts): Policy {
  if (isLocked(path, policies)) return 'locked';
  // A shared file is never a log, because one agent's text would then reach the others without review.
  if (isShared(path)) return 'review';
  return findChosenPolicy(path, policies) ?? (reach === 'note' ? 'log' : 'review');
}

/** Which files are notes, as an agent's machine can tell. Its last deployment says so only for the files that it had. */
export function createDeployedNoteTest(
  agent: string,
  snapshot: Snapshot,
  deployment: Deployment | undefined,
  today: string,
): (path: string) => boolean {
  const reviewed = new Set(deployment?.reviewed);
  const getFacts = once((): ReachFacts => {
    const disk = { files: snapshot.files, block: snapshot.rules.block };
    return {
      policies: snapshot.rules.policies,
      loaded: findLoadedFiles(snapshot, getProfile(getSnapshotRuntime(snapshot)), [disk], today),
      written: new Set(deployment?.written),
      isShared: (path) => getNewFileSource(agent, path).startsWith(SHARED_FOLDER),
    };
  });
  return (path) =>
    deployment && path in deployment.approved
      ? !reviewed.has(path)
      : findPolicy(path, findReach(path, getFacts()).reach, getFacts()) === 'log';
}

function buildReachLookup(syncState: AgentSyncState, fleet: FleetFiles, today: string): ReachLookup {
  const { name, config, expected, authorship } = syncState;
  const profile = getProfile(getAgentRuntime(syncState));
  const rendering = renderWorkspace(name, fleet, profile, expected.machine);
  const now = { files: expected.files, block: expected.rules.block };
  const deployed = { files: { ...expected.files, ...rendering.files }, block: rendering.block.text };
  const loaded = findLoadedFiles(expected, profile, [now, deployed], today);
  const [written, unreviewed] = [new Set(authorship.written), new Set(authorship.unreviewed)];
  const isShared = (path: string): boolean =>
    (rendering.sources[path] ?? getNewFileSource(name, path)).startsWith(SHARED_FOLDER);
  const isInBlock = (path: string): boolean =>
    path in rendering.sources && stripHomePrefix(path) in rendering.block.inclusion;
  const facts = { policies: config.policies, loaded, written, isShared, isInBlock };
  const getMentionTest = once(() => {
    const live = { ...expected.machine?.readOnly, ...expected.files };
    const paths = listAllPaths(live, rendering.files).filter((path) => loaded.has(path));
    return createMentionTest([
      rendering.block.text,
      ...paths.flatMap((path) => [live[path] ?? '', rendering.files[path] ?? '']),
    ]);
  });

  return memoize((path: string): FileReach => {
    const { reach, reason } = findReach(path, facts);
    const policy = findPolicy(path, reach, facts);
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
