import { applyPatch, structuredPatch } from 'diff';
import { StewardError } from '../../shared/errors.ts';
import type { Edits } from '../../shared/files/paths.ts';
import { CONFIG_FILE, isCurated } from '../../shared/fleet/layout.ts';
import { undoOf } from '../../shared/review/decision.ts';
import { replay } from '../../shared/sync/patch.ts';
import { leafEdits } from '../git/trees.ts';
import { decisionEdit, readDecisionFile } from '../review/decisions.ts';
import { isRejectionFile } from '../review/rejections.ts';
import { actionsFrom, type Action, type ActionKind } from './actions.ts';
import { leavesAt } from './commit.ts';
import type { Fleet } from './fleet.ts';

/** The message for a commit that `undo` may take back. Agents' text in it stays on its line, and so cannot pass for a trailer. */
export function undoable(subject: string, kind: ActionKind, detail: readonly string[] = []): string {
  const [title, ...lines] = [subject, ...detail].map((line) => line.replace(/\s+/g, ' '));
  return [title, lines.join('\n'), `Steward-Action: ${kind}`].filter(Boolean).join('\n\n');
}

/** One action by the start of its id, or else the last one that stands. */
export interface UndoChoice {
  readonly id?: string | undefined;
  readonly kind?: ActionKind | undefined;
}

async function chosenAction(fleet: Fleet, { id, kind }: UndoChoice): Promise<Action> {
  for await (const action of actionsFrom(fleet.store, await fleet.commit())) {
    if (id === undefined ? action.undone || action.kind !== (kind ?? action.kind) : !action.id.startsWith(id)) continue;
    if (!action.undone) return action;
    throw new StewardError('outdated', `"${action.subject}" has been undone already.`, 'Nothing was changed.');
  }
  throw id === undefined
    ? new StewardError('missing', `There is no ${kind ?? 'action'} left to undo.`, 'Nothing was changed.')
    : new StewardError(
        'missing',
        `No action has the id "${id}".`,
        '`steward undo --list` shows them. Nothing was changed.',
      );
}

/** The markdown merge knows nothing of YAML's nesting, so here the lines around the change must be as they were. */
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

/** Takes back an action, with a new commit. Returns what that action was. */
export async function undo(fleet: Fleet, choice: UndoChoice = {}): Promise<string> {
  const { store } = fleet;
  const { id: oid, subject } = await chosenAction(fleet, choice);
  const { parent } = await store.readCommit(oid);
  const [before, after] = [await leavesAt(store, parent[0]), await leavesAt(store, oid)];

  let decisions: Edits = {};
  const files: Record<string, string | null> = {};
  for (const file of leafEdits(before, after).keys()) {
    const [old, next] = [before.get(file)?.oid, after.get(file)?.oid];
    const [oldText, nextText] = [old && (await store.readText(old)), next && (await store.readText(next))];
    fleet.published.push(oldText ?? '');
    if (file === CONFIG_FILE) files[file] = settingsUndone(oldText, nextText, fleet.files[file]);
    if (isCurated(file)) files[file] = replay(nextText, oldText, fleet.files[file]) ?? null;
    if (isRejectionFile(file) && file in fleet.files) files[file] = null;
    const found = nextText === undefined ? undefined : readDecisionFile(file, nextText);
    if (!found) continue;
    decisions = { ...decisions, ...decisionEdit(fleet, found.agent, undoOf(found.name, found.decision)) };
  }

  await fleet.change({ ...decisions, ...files }, `Undo: ${subject}\n\nSteward-Undoes: ${oid}`);
  return subject;
}
