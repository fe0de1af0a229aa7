// Accepting and rejecting, as commits to the fleet.
import { StewardError } from '../../shared/errors.ts';
import type { Change } from '../../shared/review/change.ts';
import { decide, type Ruling } from '../../shared/review/decide.ts';
import { changesOf, inboxOf, isRoutineLog, type Item } from '../../shared/review/inbox.ts';
import { count, listed } from '../../shared/text/wording.ts';
import type { Fleet } from '../fleet/fleet.ts';
import { recordEdit } from '../fleet/records.ts';
import { undoable } from '../fleet/undo.ts';
import { loadAgent, loadAgents } from '../sync/agent.ts';
import { decisionEdit } from './decisions.ts';

export async function itemsIn(fleet: Fleet): Promise<Item[]> {
  return (await loadAgents(fleet)).flatMap(({ standing }) => inboxOf(standing, fleet));
}

export function itemWithId(items: readonly Item[], id: string): Item {
  const item = items.find(({ change }) => change.id === id);
  if (item) return item;
  throw new StewardError(
    'outdated',
    `No undecided change has the id "${id}": it was decided already, or its text has changed.`,
    'Look at the changes as they are now, with `steward review`. Nothing was decided.',
  );
}

/** Adoption is over once the steward has gone through the files of the first snapshot. */
async function finishAdoption(fleet: Fleet, agent: string): Promise<void> {
  const { standing, reported } = await loadAgent(fleet, agent);
  if (!standing.adopting || !reported || inboxOf(standing, fleet).some(({ change }) => change.kind === 'create'))
    return;
  fleet.write(recordEdit(fleet, agent, { adopting: undefined }));
}

function subjectOf(action: Ruling['action'], changes: readonly Change[]): string {
  const places = [...new Set(changes.map(({ agent, path }) => `${agent}/${path}`))];
  const where = places.length > 3 ? count(places.length, 'file') : listed(places);
  return `${action === 'accept' ? 'Accept' : 'Reject'} ${count(changes.length, 'change')} to ${where}`;
}

/** Decides all of `ids` in one commit, or none of them. */
export async function rule(fleet: Fleet, ids: readonly string[], ruling: Ruling): Promise<Change[]> {
  const items = await itemsIn(fleet);
  const changes = changesOf(ids.map((id) => itemWithId(items, id)));
  const chosen = new Set(ids);
  const isChosen = ({ change }: Item): boolean => chosen.has(change.id);
  const agents = [...new Set(changes.map((change) => change.agent))];
  // A dry run, so that one agent's change that cannot be accepted stops the others' too.
  if (agents.length > 1)
    for (const agent of agents) decide((await loadAgent(fleet, agent)).standing, fleet, isChosen, ruling);

  await fleet.commit();
  for (const agent of agents) {
    const { standing } = await loadAgent(fleet, agent);
    const { edits, decision } = decide(standing, fleet, isChosen, ruling);
    const decided = changes.filter((change) => change.agent === agent).length;
    // The fleet takes a line before the base does: a crash between the two must not read as the steward deleting it.
    fleet.write({ ...edits, ...decisionEdit(fleet, agent, { ...decision, changes: decided }) });
    if (standing.adopting) await finishAdoption(fleet, agent);
  }
  await fleet.commit(undoable(subjectOf(ruling.action, changes), 'decision'));
  return changes;
}

/** Returns how many log entries it took in. */
export async function acceptLogs(fleet: Fleet, agent: string): Promise<number> {
  const { standing } = await loadAgent(fleet, agent);
  const isLog = (item: Item): boolean => !standing.adopting && isRoutineLog(item, standing);
  const entries = inboxOf(standing, fleet).filter(isLog).length;
  if (entries === 0 && !standing.adopting) return 0;

  await fleet.commit();
  if (entries > 0) {
    const { edits, decision } = decide(standing, fleet, isLog, { action: 'accept' });
    fleet.write({ ...edits, ...decisionEdit(fleet, agent, decision) });
  } else await finishAdoption(fleet, agent);
  await fleet.commit(
    entries > 0 ? `Take in ${count(entries, 'log entry', 'log entries')} of ${agent}` : `Finish adopting ${agent}`,
  );
  return entries;
}
