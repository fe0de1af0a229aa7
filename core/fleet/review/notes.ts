// Keeps the fleet's copy of an agent's notes up to date. Nobody is asked, so a note never counts as approved.
import { isDeepStrictEqual } from 'node:util';
import { getAgentFolder, SHARED_FOLDER } from '../../../shared/base/paths/fleet-layout.ts';
import { pluralize } from '../../../shared/base/text/format.ts';
import { createReachLookup } from '../../../shared/preview/boot/reach.ts';
import { buildInbox, getUniqueChanges, type InboxItem } from '../../../shared/review/inbox/inbox.ts';
import { isMassDeletion, listNotesToReopen, selectNoteItems } from '../../../shared/review/inbox/notes.ts';
import { stripHomePrefix } from '../../../shared/runtimes/common/boot/host.ts';
import { createFilePatch } from '../../../shared/sync/merge/patch.ts';
import type { Change } from '../../../shared/sync/steward/change.ts';
import { NO_EFFECTS } from '../../../shared/sync/steward/decision.ts';
import { buildNextDeployment } from '../../../shared/sync/steward/next-deployment.ts';
import { getToday } from '../../platform/context.ts';
import { loadAgent, type LoadedAgent } from '../agents/agent.ts';
import { createDecisionEdit } from '../agents/decisions.ts';
import { formatCommitMessage } from '../repository/actions.ts';
import type { Fleet } from '../repository/fleet.ts';
import { readLocalRecord, updateLocalRecord } from '../repository/records.ts';
import { finishAdoption, getWorkspaceTexts, writeDecision } from './decide.ts';
import { annotateInboxItems } from './inbox.ts';
import { findRegenerated } from './regenerated.ts';

/**
 * Takes each note that begins to boot out of the fleet and out of the agent's base. All of its lines are then
 * undecided changes, and the workspace stays as it is. Returns whether there was such a note.
 */
async function reopenNotes(fleet: Fleet, { syncState, reported }: LoadedAgent): Promise<boolean> {
  const { name, pendingEffects } = syncState;
  const paths = listNotesToReopen(syncState, fleet, createReachLookup(syncState, fleet, getToday(fleet.context)));
  if (paths.length === 0) return false;
  const { sources } = buildNextDeployment(syncState, fleet).rendering;
  const notes = paths.map((path) => ({
    path,
    source: sources[path] ?? getAgentFolder(name) + path,
    // An empty file stays, if a shared file of the same name would take its place.
    text: SHARED_FOLDER + stripHomePrefix(path) in fleet.files ? '' : undefined,
  }));
  const record = createDecisionEdit(fleet, name, {
    action: 'reopen',
    how: 'rule',
    snapshot: reported?.oid,
    changes: notes.map(({ path, source }) => ({ path, source, kind: 'delete', removed: [], added: [], keys: [] })),
    effects: {
      ...NO_EFFECTS,
      base: notes.map(({ path, text }) => createFilePatch(path, pendingEffects.base[path], text)),
    },
  });
  const subject = `Return ${pluralize(paths.length, 'note')} of ${name} to the inbox, to be reviewed whole`;
  await fleet.commitEdits(
    { ...Object.fromEntries(notes.map(({ source, text }) => [source, text ?? null])), ...record },
    formatCommitMessage(subject, 'reopen', paths),
  );
  return true;
}

/**
 * The notes that were deleted with many others. They are remembered, or the next pull would record the rest as soon as
 * the steward had decided on a few.
 */
function trackWipedNotes(fleet: Fleet, agent: string, items: readonly InboxItem[], noteCount: number): Set<string> {
  const deleted = items.flatMap(({ change }) => (change.kind === 'delete' ? change.path : []));
  const { wipedNotes = {} } = readLocalRecord(fleet);
  const known = new Set(Object.hasOwn(wipedNotes, agent) ? wipedNotes[agent] : []);
  const wiped = new Set(
    isMassDeletion(deleted.length, noteCount) ? deleted : deleted.filter((path) => known.has(path)),
  );
  if (!isDeepStrictEqual(wiped, known))
    updateLocalRecord(fleet, { wipedNotes: { ...wipedNotes, [agent]: [...wiped] } });
  return wiped;
}

/** Leaves out flagged and pinned changes and wipes, which need the steward. */
async function selectItemsToRecord(fleet: Fleet, agent: LoadedAgent): Promise<InboxItem[]> {
  const { syncState } = agent;
  const getReach = createReachLookup(syncState, fleet, getToday(fleet.context));
  const items = selectNoteItems(buildInbox(syncState, fleet), syncState, getReach);
  const notes = Object.keys(syncState.pendingEffects.base).filter((path) => getReach(path).policy === 'log');
  const wipedNotes = trackWipedNotes(fleet, syncState.name, items, notes.length);
  const unpinned = annotateInboxItems(fleet, [agent], items).filter(({ pinned }) => !pinned);
  const flags = new Map(unpinned.map((change) => [change.id, change.flags]));
  const isOnlyWipe = ({ change }: InboxItem): boolean => flags.get(change.id)?.join() === 'wipe';
  const regenerated = await findRegenerated(fleet, syncState.name, items.filter(isOnlyWipe));
  return items.filter((item) => {
    const { change, wipes = [] } = item;
    const isUnflagged = flags.get(change.id)?.length === 0;
    if (change.kind !== 'delete') return isUnflagged || regenerated.has(item);
    // Lines that were never recorded could not be restored from the fleet.
    return !wipedNotes.has(change.path) && wipes.length === 0 && (isUnflagged || isOnlyWipe(item));
  });
}

async function recordNotes(fleet: Fleet, agent: LoadedAgent): Promise<Change[]> {
  const items = await selectItemsToRecord(fleet, agent);
  if (items.length === 0) return [];
  await fleet.commit();
  fleet.publishedTexts.push(...getWorkspaceTexts(items));
  // A held change has the same id as a live copy of it.
  const isChosen = ({ change }: InboxItem): boolean => !change.held;
  writeDecision(fleet, agent, items, { action: 'accept' }, { isAutomatic: true, isRecord: true, isChosen });
  const notes = pluralize(new Set(items.map(({ change }) => change.path)).size, 'note');
  await fleet.commit(formatCommitMessage(`Record ${notes} from ${agent.syncState.name}`, 'record'));
  return getUniqueChanges(items);
}

/** Returns the number of notes whose changes were recorded. The caller must hold the fleet's lock. */
export async function updateNotes(fleet: Fleet, name: string): Promise<number> {
  let agent = await loadAgent(fleet, name);
  if (await reopenNotes(fleet, agent)) agent = await loadAgent(fleet, name);
  let recorded = await recordNotes(fleet, agent);
  // A file cannot be recorded while a deleted one has its folder's name.
  if (recorded.some(({ kind }) => kind === 'delete'))
    recorded = [...recorded, ...(await recordNotes(fleet, await loadAgent(fleet, name)))];
  if (agent.syncState.adopting) {
    await fleet.commit();
    await finishAdoption(fleet, name);
    await fleet.commit(`Finish adopting ${name}`);
  }
  return new Set(recorded.map(({ path }) => path)).size;
}
