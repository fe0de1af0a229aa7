// Accepting and rejecting, as commits to the fleet.
import { StewardError } from '../../shared/errors.ts';
import type { Edits } from '../../shared/files/paths.ts';
import { summaryOf, type Change } from '../../shared/review/change.ts';
import { decide, type Ruling } from '../../shared/review/decide.ts';
import { changesOf, inboxOf, isRoutineLog, type Item } from '../../shared/review/inbox.ts';
import { MASK } from '../../shared/secrets/secret.ts';
import { count, listed, number } from '../../shared/text/wording.ts';
import { labelled } from '../fleet/actions.ts';
import type { Fleet } from '../fleet/fleet.ts';
import { recordEdit } from '../fleet/records.ts';
import { withTrailers } from '../fleet/trailers.ts';
import { undoable } from '../fleet/undo.ts';
import { checkNoSecret, secretRefusal } from '../secrets/fleet.ts';
import { loadAgent, loadAgents } from '../sync/agent.ts';
import { decisionEdit } from './decisions.ts';
import { appraised, itemsOf, itemsWithIds } from './inbox.ts';
import { rejectionEdit } from './rejections.ts';

const MOST_TOLD = 3;

/** A machine sent these, so its own scan has let them through. */
const textsOf = (items: readonly Item[]): string[] => [
  ...new Set(items.map(({ layer }) => layer.hold?.after ?? layer.live?.texts.work ?? '')),
];

function checkUnmasked(fleet: Fleet, edits: Edits): void {
  const masks = (text: string | null | undefined): number => (text ?? '').split(MASK).length;
  const file = Object.keys(edits).find((each) => masks(edits[each]) > masks(fleet.files[each]));
  if (file)
    throw new StewardError(
      'refused',
      `That change to ${file} held a secret, and only its mask came here.`,
      'Edit the mask out of it, or reject it.',
    );
}

/** Taking one agent's change into a shared file can make another's into a different change. One that it has made too is done. */
function checkStillThere({ files }: Fleet, chosen: readonly Item[], now: readonly Item[]): void {
  const ids = new Set(now.map(({ change }) => change.id));
  const rival = chosen.find(
    ({ change, layer }) => !ids.has(change.id) && change.added.some((line) => !files[layer.source]?.includes(line)),
  );
  if (rival)
    throw new StewardError(
      'refused',
      `Two of these changes reword the same line of ${rival.change.path}.`,
      'Decide them one at a time. Nothing was decided.',
    );
}

/** Adoption is over once the steward has gone through the files of the first snapshot. */
async function finishAdoption(fleet: Fleet, agent: string): Promise<void> {
  const { standing, reported } = await loadAgent(fleet, agent);
  if (!standing.adopting || !reported || inboxOf(standing, fleet).some(({ change }) => change.kind === 'create'))
    return;
  fleet.write(recordEdit(fleet, agent, { adopting: undefined }));
}

const VERBS: Record<Ruling['action'], string> = {
  accept: 'Accept',
  reject: 'Reject',
  both: 'Keep both sides of',
  share: 'Share with all',
};

function subjectOf(action: Ruling['action'], changes: readonly Change[]): string {
  const places = [...new Set(changes.map(({ agent, path }) => `${agent}/${path}`))];
  const where = places.length > 3 ? count(places.length, 'file') : listed(places);
  return `${VERBS[action]} ${count(changes.length, 'change')} to ${where}`;
}

/** What was decided on, for those who later look for a decision to take back. */
function detailOf(changes: readonly Change[], reason: string | undefined): string[] {
  const more = changes.length > MOST_TOLD ? [`and ${number(changes.length - MOST_TOLD)} more`] : [];
  const isOneFile = changes.every(({ path }) => path === changes[0]?.path);
  const told = changes
    .slice(0, MOST_TOLD)
    .map((change) => `${isOneFile ? '' : `${change.path}: `}${summaryOf(change)}`);
  return [...told, ...more, ...(reason ? [`Reason: ${reason}`] : [])];
}

/** Decides all of `ids` in one commit, or none of them. */
export async function rule(fleet: Fleet, ids: readonly string[], ruling: Ruling, reason?: string): Promise<Change[]> {
  const items = itemsWithIds(itemsOf(fleet, await loadAgents(fleet)), ids);
  const changes = changesOf(items);
  const chosen = new Set(ids);
  const isChosen = ({ change }: Item): boolean => chosen.has(change.id);
  const agents = [...new Set(changes.map((change) => change.agent))];
  await checkNoSecret('That reason', reason);
  fleet.published.push(...textsOf(items));

  await fleet.commit();
  // A decision quotes the lines around its change.
  const beside = [...new Set(items.map(({ layer }) => layer.source))].flatMap((file) => fleet.withheld.get(file) ?? []);
  if (beside.length > 0) throw secretRefusal('Nothing was decided.', beside);
  for (const agent of agents) {
    const { standing } = await loadAgent(fleet, agent);
    const own = items.filter(({ change }) => change.agent === agent);
    if (agent !== agents[0]) checkStillThere(fleet, own, inboxOf(standing, fleet));
    const { edits, decision } = decide(standing, fleet, isChosen, ruling);
    const remembered = ruling.action === 'reject' ? rejectionEdit(fleet, agent, own, reason) : {};
    checkUnmasked(fleet, edits);
    fleet.write({
      ...edits,
      ...decisionEdit(fleet, agent, { ...decision, changes: changesOf(own).length }),
      ...remembered,
    });
    if (standing.adopting) await finishAdoption(fleet, agent);
  }
  await fleet.commit(undoable(subjectOf(ruling.action, changes), 'decision', detailOf(changes, reason)));
  return changes;
}

/** Returns how many log entries it took in. */
export async function acceptLogs(fleet: Fleet, agent: string): Promise<number> {
  const loaded = await loadAgent(fleet, agent);
  const { standing } = loaded;
  const additions = standing.adopting ? [] : inboxOf(standing, fleet).filter((item) => isRoutineLog(item, standing));
  const unflagged = new Set(
    appraised(fleet, [loaded], additions).flatMap(({ id, flags }) => (flags.length > 0 ? [] : id)),
  );
  const isLog = (item: Item): boolean => unflagged.has(item.change.id) && isRoutineLog(item, standing);
  const entries = additions.filter(isLog).length;
  if (entries === 0 && !standing.adopting) return 0;

  await fleet.commit();
  if (entries > 0) {
    const { edits, decision } = decide(standing, fleet, isLog, { action: 'accept' });
    fleet.published.push(...textsOf(additions));
    fleet.write({ ...edits, ...decisionEdit(fleet, agent, decision) });
  } else await finishAdoption(fleet, agent);
  await fleet.commit(
    entries > 0
      ? withTrailers(labelled(`Take in ${count(entries, 'log entry', 'log entries')} of ${agent}`, 'rule'), {
          Changes: String(entries),
        })
      : `Finish adopting ${agent}`,
  );
  return entries;
}
