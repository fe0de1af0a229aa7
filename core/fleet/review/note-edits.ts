// What is in the fleet counts as the steward's own text. These keep that from happening to a note by accident.
import { groupBy } from '../../../shared/base/collections.ts';
import { StewardError } from '../../../shared/base/errors.ts';
import type { Edits } from '../../../shared/base/paths/files.ts';
import { getAgentFolder, getContentFolder } from '../../../shared/base/paths/fleet-layout.ts';
import { listNewLines } from '../../../shared/sync/steward/authorship.ts';
import { NO_EFFECTS, type DecidedChange } from '../../../shared/sync/steward/decision.ts';
import { createDecisionEdit } from '../agents/decisions.ts';
import type { Fleet } from '../repository/fleet.ts';
import { createAgentFileLookup } from './policy.ts';

const findOwner = (fleet: Fleet, source: string): string | undefined =>
  Object.keys(fleet.config.agents).find((agent) => getAgentFolder(agent) === getContentFolder(source));

/** Adds to edits that bring back earlier texts a record that the lines in notes are still the agent's. */
export async function withRestoredNotes(fleet: Fleet, edits: Edits): Promise<Edits> {
  const records: Record<string, string | null> = {};
  for (const [agent, own] of groupBy(Object.entries(edits), ([source]) => findOwner(fleet, source))) {
    if (agent === undefined) continue;
    const findFile = await createAgentFileLookup(fleet, agent);
    const changes = own.flatMap(([source, text]): DecidedChange[] => {
      const [{ path, reach }, added] = [findFile(source), listNewLines(fleet.files[source], text ?? undefined)];
      return reach.isNote && added.length > 0 ? [{ path, source, kind: 'edit', removed: [], added, keys: [] }] : [];
    });
    if (changes.length > 0)
      Object.assign(
        records,
        createDecisionEdit(fleet, agent, { action: 'record', how: 'rule', changes, effects: NO_EFFECTS }),
      );
  }
  return { ...edits, ...records };
}

/** Refuses to move a note out of its agent's folder. Both paths are in the fleet. */
export async function checkNoteStays(fleet: Fleet, from: string, to: string): Promise<void> {
  const agent = findOwner(fleet, from);
  if (agent === undefined || findOwner(fleet, to) === agent || !(from in fleet.files)) return;
  const { path, reach } = (await createAgentFileLookup(fleet, agent))(from);
  if (reach.isNote)
    throw new StewardError(
      'refused',
      `${path} is a note of ${agent}. Nobody has reviewed it, so it cannot go to other agents.`,
      'Create the new file, and paste into it the text that you have read.',
    );
}
