// Lists deployments and rejections. They change no approved file, so the list of versions does not include them.
import { agentFolder } from '../../../shared/base/paths/fleet-layout.ts';
import { MINUTE_MS } from '../../../shared/base/text/time.ts';
import { count, listed } from '../../../shared/base/text/wording.ts';
import type { Deed, Version } from '../../../shared/review/history/version.ts';
import { deploymentSchema } from '../../../shared/sync/protocol/deployment.ts';
import { orNothing } from '../../platform/disk/errors.ts';
import { refOf } from '../../platform/git/remote.ts';
import { commitsFrom, timeOf } from '../../platform/git/walk.ts';
import { deployBranch } from '../../protocol/branches.ts';
import { noteOf } from '../../protocol/deployments.ts';
import { unseal } from '../../protocol/envelope.ts';
import { DEFAULT_DEPLOY_MESSAGE } from '../agents/agent.ts';
import { recordsAddedBy } from '../agents/decisions.ts';
import { actionsFrom } from '../repository/actions.ts';
import { Fleet } from '../repository/fleet.ts';
import { publicKeyOf } from '../repository/key.ts';
import { agentRecord } from '../repository/records.ts';
import type { Source } from './source.ts';

const MOST_NAMED = 4;

interface Span {
  /** The time of the oldest event to list. */
  readonly since: string;
  readonly most: number;
}

interface Sent {
  readonly agent: string;
  readonly number: number;
  readonly time: string;
  readonly message: string;
}

const newestFirst = (a: { time: string }, b: { time: string }): number => Date.parse(b.time) - Date.parse(a.time);

/** Lists only signed deployments. One that was sent again on top of someone else's commit is listed once. */
async function sentTo(fleet: Fleet, agent: string, { since, most }: Span): Promise<Sent[]> {
  const { store } = fleet;
  // A damaged record must not hide the history. `status` and `doctor` report the damage.
  const signedBefore = orNothing(() => agentRecord(fleet, agent))?.signedBefore;
  const sent: Sent[] = [];
  let key = publicKeyOf(fleet);
  for await (const [id, commit] of commitsFrom(store, await store.readRef(refOf(deployBranch(agent))))) {
    key = signedBefore?.find(({ tip }) => tip === id)?.key ?? key;
    if (!key || sent.length > most) break;
    const manifest = await unseal(store, id, { kind: 'deployment', agent, key });
    if ('fault' in manifest) continue;
    if (timeOf(commit) < since) break;
    const { number } = deploymentSchema.parse(manifest.body);
    if (number < (sent.at(-1)?.number ?? Infinity))
      sent.push({ agent, number, time: manifest.time, message: noteOf(commit) });
  }
  return sent;
}

/** One run of `deploy` sends to each agent in turn. These deployments are grouped into one event. */
async function deployments(fleet: Fleet, agents: readonly string[], span: Span): Promise<Deed[]> {
  const all: Sent[] = [];
  for (const agent of agents) all.push(...(await sentTo(fleet, agent, span)));
  const runs: [Sent, ...Sent[]][] = [];
  for (const sent of all.sort(newestFirst)) {
    const run = runs.at(-1);
    const isSameRun =
      run?.[0].message === sent.message &&
      newestFirst(sent, run[0]) < MINUTE_MS &&
      !run.some(({ agent }) => agent === sent.agent);
    if (isSameRun) run.unshift(sent);
    else runs.push([sent]);
  }
  return runs.map((run) => {
    const [{ time, number, message }, names] = [run[0], run.map(({ agent }) => agent).sort()];
    const [purpose = '', ...detail] = message.split('\n').filter(Boolean);
    return {
      kind: 'deployment',
      time,
      agents: names,
      title: `Deployed to ${names.length > MOST_NAMED ? count(names.length, 'agent') : listed(names)}`,
      subject: [run.length === 1 && `Deployment ${number}`, purpose !== DEFAULT_DEPLOY_MESSAGE && purpose]
        .filter(Boolean)
        .join(': '),
      detail,
    };
  });
}

async function decisions(
  source: Source,
  agent: string | undefined,
  versions: readonly Version[],
  { since, most }: Span,
): Promise<Deed[]> {
  const [shown, deeds] = [new Set(versions.map(({ id }) => id)), [] as Deed[]];
  for await (const { id, kind, time, subject, detail, undone } of actionsFrom(source.store, source.head)) {
    if (time < since || deeds.length > most) break;
    if (kind !== 'decision' || shown.has(id)) continue;
    const records = await recordsAddedBy(source.store, await source.store.readCommit(id), {});
    const agents = [...new Set(records.map((record) => record.agent))];
    if (agent !== undefined && !agents.includes(agent)) continue;
    const title = `${listed(agents)}, ${records.every(({ decision }) => decision.action === 'reject') ? 'rejected' : 'accepted'} by you`;
    deeds.push({ kind, time, agents, title: undone ? `${title} (undone)` : title, subject, detail });
  }
  return deeds;
}

/** Lists the events of the whole fleet, or of one agent's folder, for the period that `versions` covers. */
export async function deedsBeside(
  source: Source,
  root: string,
  folder: string,
  { versions, more }: { versions: readonly Version[]; more: boolean },
  most: number,
): Promise<{ deeds: Deed[]; more: boolean }> {
  // The versions must be listed even while steward.yaml is broken, because restoring one of them fixes it.
  const fleet = orNothing(() => Fleet.read(source.context, root));
  if (!fleet) return { deeds: [], more };
  const all = Object.keys(fleet.config.agents);
  const agent = all.find((name) => agentFolder(name) === folder);
  if (folder !== '' && agent === undefined) return { deeds: [], more };
  const span = { since: (more && versions.at(-1)?.time) || '', most };
  const deeds = [
    ...(await deployments(fleet, agent === undefined ? all : [agent], span)),
    ...(await decisions(source, agent, versions, span)),
  ].sort(newestFirst);
  return { deeds: deeds.slice(0, most), more: more || deeds.length > most };
}
