// Commits the steward's decisions, such as accepting and rejecting, to the fleet.
import { StewardError } from '../../../shared/base/errors.ts';
import { groupBy } from '../../../shared/base/group-by.ts';
import type { Edits } from '../../../shared/base/paths/paths.ts';
import { count, listed, number } from '../../../shared/base/text/wording.ts';
import { MASK } from '../../../shared/documents/secrets/secret.ts';
import { decide, type Ruling } from '../../../shared/review/inbox/decide.ts';
import { changesOf, inboxOf, isRoutineLog, uniqueItems, type Item } from '../../../shared/review/inbox/inbox.ts';
import { summaryOf, type Change } from '../../../shared/sync/steward/change.ts';
import type { DecidedChange, Decision, Method } from '../../../shared/sync/steward/decision.ts';
import { changesBetween, keyOfDeletedText, keyOfFile, keysOf } from '../../../shared/sync/steward/keys.ts';
import { loadAgent, loadAgents, type Agent } from '../agents/agent.ts';
import { decisionEdit } from '../agents/decisions.ts';
import { labelled } from '../repository/actions.ts';
import type { Fleet } from '../repository/fleet.ts';
import { recordEdit } from '../repository/records.ts';
import { checkNoSecret, secretRefusal } from '../repository/secrets.ts';
import { withTrailers } from '../repository/trailers.ts';
import { appraised, itemsOf, itemsWithIds } from './inbox.ts';

const MOST_TOLD = 3;

/** A machine sent these texts, so they have passed its secret scan. */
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

/** Accepting one agent's change to a shared file can alter another agent's change. That is fine only if both made the same change. */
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

/** Adoption ends when the steward has decided on all files of the first snapshot. */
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

/** Describes the changes, so that people can later find the decision that they want to undo. */
function detailOf(changes: readonly Change[], reason: string | undefined): string[] {
  const more = changes.length > MOST_TOLD ? [`and ${number(changes.length - MOST_TOLD)} more`] : [];
  const isOneFile = changes.every(({ path }) => path === changes[0]?.path);
  const told = changes
    .slice(0, MOST_TOLD)
    .map((change) => `${isOneFile ? '' : `${change.path}: `}${summaryOf(change)}`);
  return [...told, ...more, ...(reason ? [`Reason: ${reason}`] : [])];
}

function recordOf({ change, layer, rows, wipe }: Item): DecidedChange {
  const { path, kind, renamedFrom, removed, added } = change;
  const keys =
    kind === 'delete' || kind === 'rename'
      ? [keyOfFile(kind, renamedFrom ?? path), ...(kind === 'delete' ? [keyOfDeletedText(removed)] : [])]
      : layer.merge
        ? keysOf(layer.merge, rows)
        : [];
  return {
    path,
    source: layer.source,
    kind,
    renamedFrom,
    isWipe: wipe && true,
    removed: [...removed],
    added: [...added],
    keys,
  };
}

const wordingOf = ({ files }: Fleet, edits: Edits): Decision['wording'] =>
  Object.fromEntries(
    Object.entries(edits).map(([file, text]) => [
      file,
      changesBetween(file, files[file], text ?? undefined).changes.flatMap(({ keys }) => keys),
    ]),
  );

export interface Manner {
  readonly how: Method;
  readonly reason?: string | undefined;
}

/** Writes one agent's part of a decision: the record, and the edits to the fleet's files. */
function write(
  fleet: Fleet,
  { standing, reported }: Agent,
  items: readonly Item[],
  ruling: Ruling,
  manner: Manner,
): void {
  const ids = new Set(items.map(({ change }) => change.id));
  const isChosen = (item: Item): boolean =>
    ids.has(item.change.id) && (manner.how !== 'rule' || isRoutineLog(item, standing));
  const { edits, effects } = decide(standing, fleet, isChosen, ruling);
  const action = ruling.action === 'accept' && ruling.edited !== undefined ? 'edit' : ruling.action;
  checkUnmasked(fleet, edits);
  const record = decisionEdit(fleet, standing.name, {
    action,
    ...manner,
    snapshot: reported?.oid,
    changes: uniqueItems(items).map(recordOf),
    wording: action === 'accept' || action === 'reject' ? undefined : wordingOf(fleet, edits),
    effects: { ...effects, count: manner.how === 'rule' ? 0 : ids.size },
  });
  fleet.write({ ...edits, ...record });
}

/** Decides all of `ids` in one commit. If one fails, none is decided. */
export async function rule(
  fleet: Fleet,
  ids: readonly string[],
  ruling: Ruling,
  manner: Manner = { how: 'one' },
): Promise<Change[]> {
  const items = itemsWithIds(itemsOf(fleet, await loadAgents(fleet)), ids);
  const changes = changesOf(items);
  await checkNoSecret('That reason', manner.reason);
  fleet.published.push(...textsOf(items));

  await fleet.commit();
  // A decision record quotes the lines around its change, so it could leak a secret in the same file.
  const beside = [...new Set(items.map(({ layer }) => layer.source))].flatMap((file) => fleet.withheld.get(file) ?? []);
  if (beside.length > 0) throw secretRefusal('Nothing was decided.', beside);
  for (const [name, own] of groupBy(items, ({ change }) => change.agent)) {
    const agent = await loadAgent(fleet, name);
    if (name !== changes[0]?.agent) checkStillThere(fleet, own, inboxOf(agent.standing, fleet));
    write(fleet, agent, own, ruling, manner);
    if (agent.standing.adopting) await finishAdoption(fleet, name);
  }
  await fleet.commit(labelled(subjectOf(ruling.action, changes), 'decision', detailOf(changes, manner.reason)));
  return changes;
}

/** Returns the number of log entries that were accepted. */
export async function acceptLogs(fleet: Fleet, name: string): Promise<number> {
  const agent = await loadAgent(fleet, name);
  const { standing } = agent;
  const additions = standing.adopting ? [] : inboxOf(standing, fleet).filter((item) => isRoutineLog(item, standing));
  const unflagged = new Set(
    appraised(fleet, [agent], additions).flatMap(({ id, flags }) => (flags.length > 0 ? [] : id)),
  );
  const entries = additions.filter(({ change }) => unflagged.has(change.id));
  if (entries.length === 0 && !standing.adopting) return 0;

  await fleet.commit();
  if (entries.length === 0) {
    await finishAdoption(fleet, name);
    await fleet.commit(`Finish adopting ${name}`);
    return 0;
  }
  fleet.published.push(...textsOf(entries));
  write(fleet, agent, entries, { action: 'accept' }, { how: 'rule' });
  const subject = `Take in ${count(entries.length, 'log entry', 'log entries')} of ${name}`;
  await fleet.commit(withTrailers(labelled(subject, 'rule'), { Changes: String(entries.length) }));
  return entries.length;
}
