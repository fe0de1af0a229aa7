// Finds the deployment that first carried a line, and whether the agent's machine applied it.
import { filterEventsByKind } from '../../../shared/documents/ledger/event.ts';
import { describeRequestedEdits, describeSkippedFile } from '../../../shared/preview/deploy/delivery.ts';
import { countCopies, followLinesBack, type LineKey } from '../../../shared/review/history/blame.ts';
import type { LineDeployment } from '../../../shared/review/history/story.ts';
import { getDiskState } from '../../../shared/sync/protocol/snapshot.ts';
import { REJOIN_REASON_LABELS } from '../../../shared/sync/steward/rejoin.ts';
import { findTreeOid } from '../../platform/git/walk.ts';
import { walkDeployBranch, type DeployCommit } from '../history/deploy-branch.ts';
import type { LinePlace } from '../history/line-history.ts';
import type { StoryAgent } from './agent.ts';

/** A line in one version of a file. `path` is a path in the workspace. */
interface CarriedLine extends LinePlace {
  readonly fileText: string;
}

/** Undefined if the machine has not reported, or its report says nothing about the file. */
export function isLineLive(
  { loaded: { reported, syncState } }: StoryAgent,
  path: string,
  text: string,
): boolean | undefined {
  if (!reported || syncState.staleReason || path in reported.snapshot.skipped) return undefined;
  return countCopies(getDiskState(reported.snapshot).files[path], text) > 0;
}

/** Finds the line in the deployment before the one that has `line`: in the same file, or in one that it moved from. */
async function findInDeployment(
  { fleet: { store } }: StoryAgent,
  { commit }: DeployCommit,
  line: CarriedLine,
  earlierPlaces: readonly LinePlace[],
): Promise<CarriedLine | undefined> {
  for (const { path, key } of [line, ...earlierPlaces.filter((place) => place.path !== line.path)]) {
    const blob = await findTreeOid(store, commit.tree, `approved/${path}`);
    const fileText = blob ? await store.readText(blob) : '';
    const copies = countCopies(fileText, key.text);
    if (copies === 0) continue;
    if (path === line.path && copies === countCopies(line.fileText, key.text)) return { path, key, fileText };
    const earlierKey: LineKey | undefined =
      path === line.path ? followLinesBack({ before: fileText, after: line.fileText })(key) : key;
    if (earlierKey) return { path, key: earlierKey, fileText };
  }
  return undefined;
}

/** Checks a signature only where it matters: on a commit that would end the search, and on the one that is named. */
async function findFirstCarrier(
  agent: StoryAgent,
  start: CarriedLine,
  earlierPlaces: readonly LinePlace[],
): Promise<{ number: number; time: string; newest: CarriedLine } | undefined> {
  const carriers: DeployCommit[] = [];
  let [line, newest] = [start, start];
  for await (const each of walkDeployBranch(agent.fleet, agent.name)) {
    const earlier = await findInDeployment(agent, each, line, earlierPlaces);
    if (!earlier && (await each.verify())) break;
    if (!earlier) continue;
    line = earlier;
    if (carriers.push(each) === 1) newest = earlier;
  }
  for (const { verify } of carriers.toReversed()) {
    const signed = await verify();
    if (signed) return { ...signed, newest };
  }
  return undefined;
}

/** `earlierPlaces` are the files that had the same wording before it moved. */
export async function findLineDeployment(
  agent: StoryAgent,
  line: CarriedLine,
  earlierPlaces: readonly LinePlace[],
): Promise<LineDeployment> {
  const carrier = await findFirstCarrier(agent, line, earlierPlaces);
  if (!carrier) return { state: 'undeployed' };
  const { number, time, newest } = carrier;
  const sent = { number, time, deployedPath: newest.path === line.path ? undefined : newest.path };
  const [{ staleReason }, snapshot] = [agent.loaded.syncState, agent.loaded.reported?.snapshot];
  if (staleReason) return { ...sent, state: 'unknown', reason: `${REJOIN_REASON_LABELS[staleReason]}.` };
  if (!snapshot || snapshot.applied < number) return { ...sent, state: 'sent', reason: snapshot?.faults[0] };
  const skipReason = snapshot.skipped[newest.path];
  if (skipReason) return { ...sent, state: 'unknown', reason: describeSkippedFile(newest.path, skipReason) };
  const isWanted = countCopies(snapshot.files[newest.path], newest.key.text) > 0;
  if (isWanted && !isLineLive(agent, newest.path, newest.key.text)) {
    const isRequested = snapshot.owed.includes(newest.path);
    return {
      ...sent,
      state: 'waiting',
      reason: isRequested ? describeRequestedEdits([newest.path]) : snapshot.faults[0],
    };
  }
  // A machine that joins takes only the newest deployment, so this one may have no event of its own.
  const applied = filterEventsByKind(await agent.readEvents(), 'deployment').find((each) => each.number >= number);
  return { ...sent, state: 'applied', appliedAt: applied?.time };
}
