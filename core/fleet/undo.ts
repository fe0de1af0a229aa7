import { applyPatch, structuredPatch } from 'diff';
import { StewardError } from '../../shared/errors.ts';
import type { Edits } from '../../shared/files/paths.ts';
import { CONFIG_FILE, isCurated } from '../../shared/fleet/layout.ts';
import { undoOf } from '../../shared/review/decision.ts';
import { replay } from '../../shared/sync/patch.ts';
import type { Oid } from '../git/store.ts';
import { decisionEdit, readDecisionFile } from '../review/decisions.ts';
import { loadAgent } from '../sync/agent.ts';
import { leavesAt } from './commit.ts';
import type { Fleet } from './fleet.ts';

export type ActionKind = 'decision' | 'edit';

/** The message for a commit that `undo` may take back. */
export const undoable = (subject: string, kind: ActionKind): string =>
  `${subject.replace(/\s+/g, ' ')}\n\nSteward-Action: ${kind}`;

const MOST_COMMITS = 1_000;

async function lastAction({ store }: Fleet, head: Oid, kind: ActionKind | undefined): Promise<Oid | undefined> {
  const undone = new Set<string | undefined>();
  let oid: Oid | undefined = head;
  for (let seen = 0; oid && seen < MOST_COMMITS; seen++) {
    const { message, parent } = await store.readCommit(oid);
    const action = /\n\nSteward-Action: (\w+)\n$/.exec(message)?.[1];
    if (action && action === (kind ?? action) && !undone.has(oid)) return oid;
    undone.add(/\n\nSteward-Undoes: (\w+)\n$/.exec(message)?.[1]);
    [oid] = parent;
  }
  return undefined;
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

/** Takes back the last action that still stands, with a new commit. Returns what that action was. */
export async function undoLast(fleet: Fleet, kind?: ActionKind): Promise<string> {
  const { store } = fleet;
  const oid = await lastAction(fleet, await fleet.commit(), kind);
  if (!oid) throw new StewardError('missing', `There is no ${kind ?? 'action'} left to undo.`, 'Nothing was changed.');
  const { message, parent } = await store.readCommit(oid);
  const [before, after] = [await leavesAt(store, parent[0]), await leavesAt(store, oid)];

  let decisions: Edits = {};
  const files: Record<string, string | null> = {};
  for (const file of new Set([...before.keys(), ...after.keys()])) {
    const [old, next] = [before.get(file)?.oid, after.get(file)?.oid];
    if (old === next) continue;
    const [oldText, nextText] = [old && (await store.readText(old, file)), next && (await store.readText(next, file))];
    if (file === CONFIG_FILE) files[file] = settingsUndone(oldText, nextText, fleet.files[file]);
    if (isCurated(file)) files[file] = replay(nextText, oldText, fleet.files[file]) ?? null;
    const found = nextText === undefined ? undefined : readDecisionFile(file, nextText);
    if (!found) continue;
    const { pending } = await loadAgent(fleet, found.agent);
    const deployed = !pending.some(([name]) => name === found.name);
    decisions = { ...decisions, ...decisionEdit(fleet, found.agent, undoOf(found.name, found.decision, deployed)) };
  }

  const [subject = ''] = message.split('\n');
  // The base lets go of a line before the fleet does: a crash between the two must not read as the steward deleting it.
  await fleet.change({ ...decisions, ...files }, `Undo: ${subject}\n\nSteward-Undoes: ${oid}`);
  return subject;
}
