import { applyPatch, structuredPatch } from 'diff';
import { StewardError } from '../../../shared/base/errors.ts';
import { pickByKey, withEdits } from '../../../shared/base/paths/files.ts';
import { CONFIG_FILE, getContentFolder, isContentFile } from '../../../shared/base/paths/fleet-layout.ts';
import { listUpdateKeys } from '../../../shared/review/rules/section-events.ts';
import { findMoveDestination } from '../../../shared/sync/merge/merge-files.ts';
import { replayEdit } from '../../../shared/sync/merge/patch.ts';
import { getUndoEffects, NO_EFFECTS } from '../../../shared/sync/steward/decision.ts';
import { diffLeaves, readLeafTexts, type TreeLeaves } from '../../platform/git/trees.ts';
import {
  createDecisionEdit,
  listUndeployedDecisions,
  parseDecisionRecord,
  type DecisionRecord,
  type NewDecision,
} from '../agents/decisions.ts';
import { walkUndoableActions, type UndoableAction, type UndoableKind } from '../repository/actions.ts';
import { readCommitLeaves } from '../repository/commit.ts';
import { getThisComputer } from '../repository/computer.ts';
import type { Fleet } from '../repository/fleet.ts';
import { withTrailers } from '../repository/trailers.ts';
import { withRestoredNotes } from './note-edits.ts';

/** Selects an action by the start of its id. Without an id, selects this computer's last action that is not undone yet. */
export interface UndoChoice {
  readonly id?: string | undefined;
  readonly kind?: UndoableKind | undefined;
}

async function findActionToUndo(fleet: Fleet, { id, kind }: UndoChoice): Promise<UndoableAction> {
  const computerId = getThisComputer(fleet.context).id;
  // A pull in the background may apply a standing rule at any moment, and that is not the action that the user means.
  const hasKind = (action: UndoableAction): boolean => (kind ? action.kind === kind : action.kind !== 'rule');
  const isChosen = (action: UndoableAction): boolean =>
    id === undefined
      ? !action.undone && hasKind(action) && (action.computer ?? computerId) === computerId
      : action.id.startsWith(id);
  for await (const action of walkUndoableActions(fleet.store, await fleet.commit())) {
    if (!isChosen(action)) continue;
    if (!action.undone) return action;
    throw new StewardError('outdated', `"${action.subject}" has been undone already.`, 'Nothing was changed.');
  }
  if (id !== undefined)
    throw new StewardError(
      'missing',
      `No action has the id "${id}".`,
      'Run `steward undo --list` to see the ids. Nothing was changed.',
    );
  throw new StewardError(
    'missing',
    `There is no ${kind ?? 'action'} left to undo from this computer.`,
    'To undo one from another computer, give its id from `steward undo --list`. Nothing was changed.',
  );
}

/** A line merge ignores YAML's nesting, and could move a later setting under another key. A patch requires the surrounding lines to be unchanged. */
function undoConfigEdit(before = '', after = '', now = ''): string {
  for (const context of [3, 1]) {
    const undone = applyPatch(now, structuredPatch('', '', after, before, '', '', { context }));
    if (undone !== false) return undone;
  }
  throw new StewardError(
    'outdated',
    `That part of ${CONFIG_FILE} has been edited since.`,
    'Undo the change by editing the file.',
  );
}

function createUndoDecision(fleet: Fleet, { agent, name, decision }: DecisionRecord): NewDecision {
  const { action, changes, effects = NO_EFFECTS } = decision;
  const isDeployed = !listUndeployedDecisions(fleet, agent).some(([other]) => other === name);
  // Format 1 added the agent's text to its base even if the steward reworded it. After a deployment, that no longer applies.
  const base = isDeployed && action !== 'accept' ? [] : effects.base;
  const returned = listUpdateKeys(decision);
  return {
    action: 'undo',
    how: 'read',
    undoes: name,
    returned: returned.length > 0 ? returned : undefined,
    // These changes have left the workspace and return as held changes, so another computer must not accept them as live ones.
    changes: isDeployed && effects.discarded.length > 0 ? changes : [],
    effects: getUndoEffects({ ...effects, base }),
  };
}

/** If the edited text has moved to another file, undoing the edit in the old file would do nothing, or would duplicate the text. */
async function checkTextNotMoved(
  fleet: Fleet,
  after: TreeLeaves,
  oldTexts: Record<string, string | null>,
): Promise<void> {
  const folders = new Set(Object.keys(oldTexts).map(getContentFolder));
  const isInSameFolder = (file: string): boolean => isContentFile(file) && folders.has(getContentFolder(file));
  const base = await readLeafTexts(fleet.store, after, isInSameFolder);
  const destination = findMoveDestination({
    base,
    work: withEdits(base, oldTexts),
    approved: pickByKey(fleet.files, isInSameFolder),
  });
  if (destination === undefined) return;
  throw new StewardError(
    'outdated',
    `That text has since been moved to ${destination}.`,
    'Undo the move first, or edit the text there. Nothing was changed.',
  );
}

/** Undoes an action with a new commit. Returns the subject of that action. */
export async function undoAction(fleet: Fleet, choice: UndoChoice): Promise<string> {
  const { store } = fleet;
  const action = await findActionToUndo(fleet, choice);
  const { id: oid, subject } = action;
  const { parent } = await store.readCommit(oid);
  const [before, after] = [await readCommitLeaves(store, parent[0]), await readCommitLeaves(store, oid)];

  const files: Record<string, string | null> = {};
  const editedSince: Record<string, string | null> = {};
  for (const file of diffLeaves(before, after).keys()) {
    const [old, next] = [before.get(file)?.oid, after.get(file)?.oid];
    const [oldText, nextText] = [old && (await store.readText(old)), next && (await store.readText(next))];
    fleet.publishedTexts.push(oldText ?? '');
    if (file === CONFIG_FILE) files[file] = undoConfigEdit(oldText, nextText, fleet.files[file]);
    if (isContentFile(file)) files[file] = replayEdit(nextText, oldText, fleet.files[file]) ?? null;
    if (isContentFile(file) && nextText !== fleet.files[file]) editedSince[file] = oldText ?? null;
    const record = nextText === undefined ? undefined : parseDecisionRecord(file, nextText, fleet.files);
    if (!record) continue;
    // A record without effects is deleted: format 1 kept a rejection's text in such a separate file.
    if (!record.decision.effects) files[file] = null;
    else Object.assign(files, createDecisionEdit(fleet, record.agent, createUndoDecision(fleet, record)));
  }

  await checkTextNotMoved(fleet, after, editedSince);
  // Undoing a decision also changes the agent's base, so it never looks like the steward's writing.
  const edits = action.kind === 'edit' ? await withRestoredNotes(fleet, files) : files;
  await fleet.commitEdits(edits, withTrailers(`Undo: ${subject}`, { Undoes: oid }));
  return subject;
}
