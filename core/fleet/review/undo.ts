import { applyPatch, structuredPatch } from 'diff';
import { StewardError } from '../../../shared/base/errors.ts';
import { CONFIG_FILE, curatedFolderOf, isCurated } from '../../../shared/base/paths/fleet-layout.ts';
import { pickFiles, withEdits } from '../../../shared/base/paths/paths.ts';
import { newHomeOfEdits } from '../../../shared/sync/merge/merge-files.ts';
import { replay } from '../../../shared/sync/merge/patch.ts';
import { effectsOfUndoing, NO_EFFECTS } from '../../../shared/sync/steward/decision.ts';
import { leafEdits, textsOf, type Leaves } from '../../platform/git/trees.ts';
import { decisionEdit, decisionsOf, readDecision, type DecisionRecord, type NewDecision } from '../agents/decisions.ts';
import { actionsFrom, undoMessage, type Action, type ActionKind } from '../repository/actions.ts';
import { leavesAt } from '../repository/commit.ts';
import { thisComputer } from '../repository/computer.ts';
import type { Fleet } from '../repository/fleet.ts';

/** Selects an action by the start of its id. Without an id, selects this computer's last action that is not undone yet. */
export interface UndoChoice {
  readonly id?: string | undefined;
  readonly kind?: ActionKind | undefined;
}

async function chosenAction(fleet: Fleet, { id, kind }: UndoChoice): Promise<Action> {
  const own = thisComputer(fleet.context).id;
  const isChosen = (action: Action): boolean =>
    id === undefined
      ? !action.undone && action.kind === (kind ?? action.kind) && (action.computer ?? own) === own
      : action.id.startsWith(id);
  for await (const action of actionsFrom(fleet.store, await fleet.commit())) {
    if (!isChosen(action)) continue;
    if (!action.undone) return action;
    throw new StewardError('outdated', `"${action.subject}" has been undone already.`, 'Nothing was changed.');
  }
  throw id === undefined
    ? new StewardError(
        'missing',
        `There is no ${kind ?? 'action'} left to undo that was made on this computer.`,
        'To undo another, give its id from `steward undo --list`. Nothing was changed.',
      )
    : new StewardError(
        'missing',
        `No action has the id "${id}".`,
        '`steward undo --list` shows them. Nothing was changed.',
      );
}

/** A line merge ignores YAML's nesting, and could move a later setting under another key. A patch requires the surrounding lines to be unchanged. */
function settingsUndone(before = '', after = '', now = ''): string {
  for (const context of [3, 1]) {
    const undone = applyPatch(now, structuredPatch('', '', after, before, '', '', { context }));
    if (undone !== false) return undone;
  }
  throw new StewardError(
    'outdated',
    `${CONFIG_FILE} has been edited there since.`,
    'Take that change back in the file itself.',
  );
}

function undoOf(fleet: Fleet, { agent, name, decision }: DecisionRecord): NewDecision {
  const { action, changes, effects = NO_EFFECTS } = decision;
  const isDeployed = !decisionsOf(fleet, agent).some(([other]) => other === name);
  // Format 1 added the agent's text to its base even if the steward reworded it. After a deployment, that no longer applies.
  const base = isDeployed && action !== 'accept' ? [] : effects.base;
  return {
    action: 'undo',
    how: 'one',
    undoes: name,
    // These changes have left the workspace and return as held changes, so another computer must not accept them as live ones.
    changes: isDeployed && effects.kept.length > 0 ? changes : [],
    effects: effectsOfUndoing({ ...effects, base }),
  };
}

/** If the edited text has moved to another file, undoing the edit in the old file would do nothing, or would duplicate the text. */
async function refuseIfMoved(fleet: Fleet, after: Leaves, oldTexts: Record<string, string | null>): Promise<void> {
  const folders = new Set(Object.keys(oldTexts).map(curatedFolderOf));
  const isNear = (file: string): boolean => isCurated(file) && folders.has(curatedFolderOf(file));
  const base = await textsOf(fleet.store, after, isNear);
  const home = newHomeOfEdits({ base, work: withEdits(base, oldTexts), approved: pickFiles(fleet.files, isNear) });
  if (home === undefined) return;
  throw new StewardError(
    'outdated',
    `That text has been moved to ${home} since.`,
    'Undo the move first, or edit the text there. Nothing was changed.',
  );
}

/** Undoes an action with a new commit. Returns the subject of that action. */
export async function undo(fleet: Fleet, choice: UndoChoice = {}): Promise<string> {
  const { store } = fleet;
  const action = await chosenAction(fleet, choice);
  const { id: oid, subject } = action;
  const { parent } = await store.readCommit(oid);
  const [before, after] = [await leavesAt(store, parent[0]), await leavesAt(store, oid)];

  const files: Record<string, string | null> = {};
  const editedSince: Record<string, string | null> = {};
  for (const file of leafEdits(before, after).keys()) {
    const [old, next] = [before.get(file)?.oid, after.get(file)?.oid];
    const [oldText, nextText] = [old && (await store.readText(old)), next && (await store.readText(next))];
    fleet.published.push(oldText ?? '');
    if (file === CONFIG_FILE) files[file] = settingsUndone(oldText, nextText, fleet.files[file]);
    if (isCurated(file)) files[file] = replay(nextText, oldText, fleet.files[file]) ?? null;
    if (isCurated(file) && nextText !== fleet.files[file]) editedSince[file] = oldText ?? null;
    const record = nextText === undefined ? undefined : readDecision(file, nextText, fleet.files);
    if (!record) continue;
    // A record without effects is deleted: format 1 kept a rejection's text in such a separate file.
    Object.assign(
      files,
      record.decision.effects ? decisionEdit(fleet, record.agent, undoOf(fleet, record)) : { [file]: null },
    );
  }

  await refuseIfMoved(fleet, after, editedSince);
  await fleet.change(files, undoMessage(action));
  return subject;
}
