// Lists deployments and rejections. They change no approved file, so the list of versions does not include them.
import { getAgentFolder } from '../../../shared/base/paths/fleet-layout.ts';
import { formatList, pluralize } from '../../../shared/base/text/format.ts';
import { MINUTE_MS } from '../../../shared/base/text/time.ts';
import { describeOrigin } from '../../../shared/review/history/origin.ts';
import type { AuditEvent, HistoryVersion } from '../../../shared/review/history/version.ts';
import { tryOrUndefined } from '../../platform/disk/errors.ts';
import { getCommitTime } from '../../platform/git/walk.ts';
import { getDeploymentNote, type StoredDeployment } from '../../protocol/deployments.ts';
import { DEFAULT_DEPLOY_MESSAGE } from '../agents/agent.ts';
import { readAddedDecisions } from '../agents/decisions.ts';
import { walkUndoableActions } from '../repository/actions.ts';
import { Fleet } from '../repository/fleet.ts';
import { walkDeployBranch } from './deploy-branch.ts';
import type { HistorySource } from './source.ts';

const MAX_NAMED_AGENTS = 4;

interface EventRange {
  /** The time of the oldest event to list. */
  readonly since: string;
  readonly limit: number;
}

type SentDeployment = Pick<StoredDeployment, 'number' | 'time' | 'note'> & { readonly agent: string };

const compareNewestFirst = (a: { time: string }, b: { time: string }): number =>
  Date.parse(b.time) - Date.parse(a.time);

/** Lists only signed deployments. A deployment that was sent again, on top of someone else's commit, is listed once. */
async function listSentDeployments(
  fleet: Fleet,
  agent: string,
  { since, limit }: EventRange,
): Promise<SentDeployment[]> {
  const sent: SentDeployment[] = [];
  for await (const { commit, verify } of walkDeployBranch(fleet, agent)) {
    if (sent.length > limit) break;
    const signed = await verify();
    if (!signed) continue;
    if (getCommitTime(commit) < since) break;
    if (signed.number < (sent.at(-1)?.number ?? Infinity))
      sent.push({ agent, ...signed, note: getDeploymentNote(commit) });
  }
  return sent;
}

/** One run of `deploy` sends to each agent in turn. These deployments are grouped into one event. */
async function listDeploymentEvents(fleet: Fleet, agents: readonly string[], range: EventRange): Promise<AuditEvent[]> {
  const all: SentDeployment[] = [];
  for (const agent of agents) all.push(...(await listSentDeployments(fleet, agent, range)));
  const runs: [SentDeployment, ...SentDeployment[]][] = [];
  for (const sent of all.sort(compareNewestFirst)) {
    const run = runs.at(-1);
    const isSameRun =
      run?.[0].note === sent.note &&
      compareNewestFirst(sent, run[0]) < MINUTE_MS &&
      !run.some(({ agent }) => agent === sent.agent);
    if (isSameRun) run.unshift(sent);
    else runs.push([sent]);
  }
  return runs.map((run) => {
    const [{ time, number, note }, names] = [run[0], run.map(({ agent }) => agent).sort()];
    const [firstLine = '', ...detail] = note.split('\n').filter(Boolean);
    return {
      kind: 'deployment',
      time,
      agents: names,
      title: `Deployed to ${names.length > MAX_NAMED_AGENTS ? pluralize(names.length, 'agent') : formatList(names)}`,
      subject: [run.length === 1 && `Deployment ${number}`, firstLine !== DEFAULT_DEPLOY_MESSAGE && firstLine]
        .filter(Boolean)
        .join(': '),
      detail,
    };
  });
}

async function listDecisionEvents(
  source: HistorySource,
  agent: string | undefined,
  versions: readonly HistoryVersion[],
  { since, limit }: EventRange,
): Promise<AuditEvent[]> {
  const [listedIds, events] = [new Set(versions.map(({ id }) => id)), [] as AuditEvent[]];
  for await (const { id, kind, time, subject, detail, undone } of walkUndoableActions(source.store, source.head)) {
    if (time < since || events.length > limit) break;
    if (kind !== 'decision' || listedIds.has(id)) continue;
    const decisions = await readAddedDecisions(source.store, await source.store.readCommit(id), {});
    if (decisions.length === 0 || (agent !== undefined && !decisions.some((each) => each.agent === agent))) continue;
    const { by: title, agents } = describeOrigin({ kind: 'decision', decisions });
    events.push({ kind, time, agents, title: undone ? `${title} (undone)` : title, subject, detail });
  }
  return events;
}

/** Lists the events of the whole fleet, or of one agent's folder, for the period that `versions` covers. */
export async function listAuditEvents(
  source: HistorySource,
  root: string,
  folder: string,
  { versions, more }: { versions: readonly HistoryVersion[]; more: boolean },
  limit: number,
): Promise<{ events: AuditEvent[]; more: boolean }> {
  // The versions must be listed even while steward.yaml is broken, because restoring one of them fixes it.
  const fleet = tryOrUndefined(() => Fleet.read(source.context, root));
  if (!fleet) return { events: [], more };
  const agentNames = Object.keys(fleet.config.agents);
  const agent = agentNames.find((name) => getAgentFolder(name) === folder);
  if (folder !== '' && agent === undefined) return { events: [], more };
  const range = { since: (more && versions.at(-1)?.time) || '', limit };
  const events = [
    ...(await listDeploymentEvents(fleet, agent === undefined ? agentNames : [agent], range)),
    ...(await listDecisionEvents(source, agent, versions, range)),
  ].sort(compareNewestFirst);
  return { events: events.slice(0, limit), more: more || events.length > limit };
}
