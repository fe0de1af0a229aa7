// Commits the steward's decisions, such as accepting and rejecting, to the fleet.
import { groupBy, uniqueBy } from '../../../shared/base/collections.ts';
import { assertDefined, StewardError } from '../../../shared/base/errors.ts';
import { once } from '../../../shared/base/memoize.ts';
import type { Edits } from '../../../shared/base/paths/files.ts';
import { formatList, formatNumber, pluralize } from '../../../shared/base/text/format.ts';
import { MASK } from '../../../shared/documents/secrets/secret.ts';
import { createReachLookup } from '../../../shared/preview/boot/reach.ts';
import { decideChanges, type ReviewAction } from '../../../shared/review/inbox/decide.ts';
import { buildInbox, getUniqueChanges, type InboxItem } from '../../../shared/review/inbox/inbox.ts';
import { getRuleRenameEdit } from '../../../shared/sync/fleet/config-rules.ts';
import { getRenamedSource } from '../../../shared/sync/fleet/render.ts';
import {
  findKeyedChanges,
  getChangeKeys,
  getDeletedTextKey,
  getFileChangeKey,
} from '../../../shared/sync/steward/change-keys.ts';
import { summarizeChange, type Change } from '../../../shared/sync/steward/change.ts';
import type { DecidedChange, Decision, DecisionMethod } from '../../../shared/sync/steward/decision.ts';
import { getToday } from '../../platform/context.ts';
import { loadAgent, loadAgents, type LoadedAgent } from '../agents/agent.ts';
import { createDecisionEdit } from '../agents/decisions.ts';
import { formatCommitMessage } from '../repository/actions.ts';
import type { Fleet } from '../repository/fleet.ts';
import { createAgentRecordEdit } from '../repository/records.ts';
import { checkNoSecret, createSecretError } from '../repository/secrets.ts';
import { buildCards, listInboxItems } from './inbox.ts';
import { selectChangesAndCards } from './selection.ts';

const MAX_LISTED_CHANGES = 3;

/** A machine sent these texts, so they have passed its secret scan. */
export const getWorkspaceTexts = (items: readonly InboxItem[]): string[] => [
  ...new Set(items.map(({ layer }) => layer.hold?.after ?? layer.live?.texts.work ?? '')),
];

function checkNoNewMasks(fleet: Fleet, edits: Edits): void {
  const countMasks = (text: string | null | undefined): number => (text ?? '').split(MASK).length;
  const file = Object.keys(edits).find((each) => countMasks(edits[each]) > countMasks(fleet.files[each]));
  if (file)
    throw new StewardError(
      'refused',
      `That change to ${file} contains a masked secret. The real value stayed on the agent’s machine.`,
      'Edit the change to remove the mask, or reject it.',
    );
}

/** Accepting one agent's change to a shared file can alter another agent's change. That is fine only if both made the same change. */
function checkNoRivalChanges({ files }: Fleet, chosen: readonly InboxItem[], currentItems: readonly InboxItem[]): void {
  const ids = new Set(currentItems.map(({ change }) => change.id));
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

/** An agent that was added with no files is `adopting` until the steward has decided on all files of its first snapshot. */
export async function finishAdoption(fleet: Fleet, agent: string): Promise<void> {
  const { syncState, reported } = await loadAgent(fleet, agent);
  if (!syncState.adopting || !reported || buildInbox(syncState, fleet).some(({ change }) => change.kind === 'create'))
    return;
  fleet.write(createAgentRecordEdit(fleet, agent, { adopting: undefined }));
}

type DecidedAction = ReviewAction['action'] | 'edit';

const getDecidedAction = (review: ReviewAction): DecidedAction =>
  review.action === 'accept' && review.edited !== undefined ? 'edit' : review.action;

const ACTION_LABELS: Record<DecidedAction, string> = {
  accept: 'Accept',
  edit: 'Reword',
  reject: 'Reject',
  both: 'Keep both sides of',
  share: 'Share',
};

function countChanges(changes: readonly Change[]): string {
  const paths = [...new Set(changes.map(({ agent, path }) => `${agent}/${path}`))];
  return `${pluralize(changes.length, 'change')} to ${paths.length > 3 ? pluralize(paths.length, 'file') : formatList(paths)}`;
}

function selectNoteChanges(fleet: Fleet, agents: readonly LoadedAgent[], changes: readonly Change[]): Change[] {
  return changes.filter(({ agent, path, renamedFrom, movedTo }) => {
    const { syncState } = assertDefined(agents.find((each) => each.syncState.name === agent));
    const getReach = createReachLookup(syncState, fleet, getToday(fleet.context));
    return [path, renamedFrom ?? movedTo ?? path].every((each) => getReach(each).policy === 'log');
  });
}

/** Changes to notes are recorded, and never called accepted. */
function formatSubject(action: DecidedAction, changes: readonly Change[], notes: readonly Change[]): string {
  const recorded = new Set(notes);
  const others = changes.filter((change) => !recorded.has(change));
  if (others.length === 0) return `Record ${countChanges(notes)}`;
  return `${ACTION_LABELS[action]} ${countChanges(others)}${notes.length > 0 ? `, and record ${countChanges(notes)}` : ''}`;
}

/** Describes the changes, so that people can later find the decision that they want to undo. */
function formatDetail(changes: readonly Change[], reason: string | undefined): string[] {
  const more =
    changes.length > MAX_LISTED_CHANGES ? [`and ${formatNumber(changes.length - MAX_LISTED_CHANGES)} more`] : [];
  const isOneFile = changes.every(({ path }) => path === changes[0]?.path);
  const summaries = changes
    .slice(0, MAX_LISTED_CHANGES)
    .map((change) => `${isOneFile ? '' : `${change.path}: `}${summarizeChange(change)}`);
  return [...summaries, ...more, ...(reason ? [`Reason: ${reason}`] : [])];
}

function toDecidedChange(item: InboxItem, how: DecisionMethod): DecidedChange {
  const { change, layer, rows, wipe, destination, deletesFile } = item;
  const { path, renamedFrom, heading, removed } = change;
  // The entry for the source of a move says only what happened to that file.
  const [kind, added] = [deletesFile ? 'delete' : change.kind, destination ? [] : change.added];
  const keys =
    kind === 'delete' || kind === 'rename'
      ? [getFileChangeKey(kind, renamedFrom ?? path), ...(kind === 'delete' ? [getDeletedTextKey(removed)] : [])]
      : layer.merge
        ? getChangeKeys(layer.merge, rows)
        : [];
  return {
    path,
    source: layer.source,
    kind,
    renamedFrom,
    movedTo: destination?.layer.path,
    isWipe: wipe && true,
    heading,
    how,
    removed: [...removed],
    added: [...added],
    keys,
  };
}

/** A pull can record thousands of lines, and its commit has them already. So a record of notes keeps only their keys. */
const joinByFile = (changes: readonly DecidedChange[]): DecidedChange[] =>
  [...groupBy(changes, ({ path, kind }) => `${kind} ${path}`).values()].map((own) => ({
    ...assertDefined(own[0]),
    heading: undefined,
    movedTo: undefined,
    removed: [],
    added: [],
    keys: own.flatMap(({ keys }) => keys),
  }));

const getWordingKeys = ({ files }: Fleet, edits: Edits): Decision['wording'] =>
  Object.fromEntries(
    Object.entries(edits).map(([file, text]) => [
      file,
      findKeyedChanges(file, files[file], text ?? undefined).changes.flatMap(({ keys }) => keys),
    ]),
  );

export interface DecisionOptions {
  /** The ids of the changes that the steward had on screen. The others are recorded as taken in bulk. */
  readonly read?: readonly string[] | undefined;
  /** True if a policy or a standing rule decides, and nobody is asked. */
  readonly isAutomatic?: boolean;
  /** True if the changes are notes, which enter the fleet without being accepted. */
  readonly isRecord?: boolean;
  readonly rule?: Decision['rule'];
  /** Narrows the choice among identical changes, which share an id. */
  readonly isChosen?: (item: InboxItem) => boolean;
  readonly reason?: string | undefined;
}

/** Writes one agent's part of a decision: the record, and the edits to the fleet's files. */
export function writeDecision(
  fleet: Fleet,
  { syncState, reported }: LoadedAgent,
  items: readonly InboxItem[],
  reviewAction: ReviewAction,
  { read, isAutomatic, isRecord, rule, reason, ...options }: DecisionOptions,
): void {
  const [ids, readIds] = [new Set(items.map(({ change }) => change.id)), new Set(read)];
  const getMethod = (id: string): DecisionMethod => (isAutomatic ? 'rule' : readIds.has(id) ? 'read' : 'bulk');
  const isChosen = (item: InboxItem): boolean => ids.has(item.change.id) && (options.isChosen?.(item) ?? true);
  const { edits, effects } = decideChanges(syncState, fleet, isChosen, reviewAction);
  const action = getDecidedAction(reviewAction);
  checkNoNewMasks(fleet, edits);
  // Text that moved between files is one change, and has an entry for each file.
  const changes = uniqueBy(items, ({ change, layer }) => change.id + layer.path).map((item) =>
    toDecidedChange(item, getMethod(item.change.id)),
  );
  const record = createDecisionEdit(fleet, syncState.name, {
    action: isRecord ? 'record' : action,
    how: [...ids].map(getMethod).find((how) => how !== 'read') ?? 'read',
    rule,
    reason,
    snapshot: reported?.oid,
    changes: isRecord ? joinByFile(changes) : changes,
    wording: action === 'accept' || action === 'reject' ? undefined : getWordingKeys(fleet, edits),
    // The count tells the user how many decisions wait for a deployment. Automatic ones need none.
    effects: { ...effects, count: isAutomatic ? 0 : ids.size },
  });
  fleet.write({ ...edits, ...record });
  for (const { change, layer } of items)
    if (change.kind === 'rename' && edits[layer.source] === null)
      fleet.write(getRuleRenameEdit(fleet, layer.source, getRenamedSource(layer.source, layer.path)));
}

export interface DecisionResult {
  readonly changes: Change[];
  /** How many of the accepted changes are in notes, where they do not count as approved. */
  readonly inNotes: number;
  /** How many flagged, pinned or held changes of the given cards stay undecided. */
  readonly left: number;
}

/** Decides all of `ids`, which name changes or cards, in one commit. If one fails, none is decided. */
export async function commitDecision(
  fleet: Fleet,
  ids: readonly string[],
  reviewAction: ReviewAction,
  options: Pick<DecisionOptions, 'read' | 'reason'>,
): Promise<DecisionResult> {
  const agents = await loadAgents(fleet);
  const inbox = listInboxItems(fleet, agents);
  const getCards = once(() => buildCards(fleet, agents, inbox));
  const { items, read, left } = selectChangesAndCards(inbox, getCards, ids, options.read ?? [], reviewAction);
  const changes = getUniqueChanges(items);
  if (changes.length === 0) return { changes, inNotes: 0, left };
  const notes = reviewAction.action === 'accept' ? selectNoteChanges(fleet, agents, changes) : [];
  const subject = formatSubject(getDecidedAction(reviewAction), changes, notes);
  await checkNoSecret('That reason', options.reason);
  fleet.publishedTexts.push(...getWorkspaceTexts(items));

  // Edits made outside Steward get their own commit, so that undoing the decision leaves them alone.
  await fleet.commit();
  // A decision record quotes the lines around its change, so it could leak a secret in the same file.
  const nearbySecrets = [...new Set(items.map(({ layer }) => layer.source))].flatMap(
    (file) => fleet.withheldSecrets.get(file) ?? [],
  );
  if (nearbySecrets.length > 0) throw createSecretError('Nothing was decided.', nearbySecrets);
  for (const [name, agentItems] of groupBy(items, ({ change }) => change.agent)) {
    const agent = await loadAgent(fleet, name);
    if (name !== changes[0]?.agent) checkNoRivalChanges(fleet, agentItems, buildInbox(agent.syncState, fleet));
    writeDecision(fleet, agent, agentItems, reviewAction, { ...options, read });
    if (agent.syncState.adopting) await finishAdoption(fleet, name);
  }
  await fleet.commit(formatCommitMessage(subject, 'decision', formatDetail(changes, options.reason)));
  return { changes, inNotes: notes.length, left };
}
