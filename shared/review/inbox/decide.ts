import { groupBy } from '../../base/collections.ts';
import { assertDefined, StewardError } from '../../base/errors.ts';
import { withEdits, type Edits, type FileText } from '../../base/paths/files.ts';
import { SHARED_FOLDER } from '../../base/paths/fleet-layout.ts';
import { compareDocs } from '../../base/text/compare.ts';
import { shortHash } from '../../base/text/hash.ts';
import { detectLineEndingOrCr, type TextRange } from '../../base/text/lines.ts';
import { getRenamedSource, type FleetFiles } from '../../sync/fleet/render.ts';
import { holdEdit, type HeldChange } from '../../sync/merge/held-changes.ts';
import type { FileMerge } from '../../sync/merge/merge-files.ts';
import { createFilePatch, replayEdit, type FilePatch } from '../../sync/merge/patch.ts';
import { rebase } from '../../sync/merge/rebase.ts';
import { rejectFileEdit, rejectUnits, withHoldId, type RejectedEdit } from '../../sync/merge/rejected-edits.ts';
import { renderAccepted, type LayoutSource } from '../../sync/merge/render-rows.ts';
import { getChangedUnit, type MergeRow, type TextMerge } from '../../sync/merge/rows.ts';
import { ChangeGroups } from '../../sync/steward/change-groups.ts';
import { NO_EFFECTS, withEffects, type DecisionEffects } from '../../sync/steward/decision.ts';
import type { AgentSyncState } from '../../sync/steward/next-deployment.ts';
import { buildInbox, getIncomingRows, type EditLayer, type InboxItem } from './inbox.ts';
import { buildKeepBothText } from './keep-both.ts';
import { appendToSharedMemory, SHARED_MEMORY_FILE } from './share.ts';

/** `both` keeps the approved lines and adds the agent's new ones. `share` moves the new ones into shared memory. */
export type ReviewAction =
  { readonly action: 'accept'; readonly edited?: string } | { readonly action: 'reject' | 'both' | 'share' };

/** The edits that a review action makes to the fleet, and its effects on the next deployment. */
export interface ReviewResult {
  readonly edits: Edits;
  readonly effects: DecisionEffects;
}

const collectRows = (items: readonly InboxItem[]): MergeRow[] => items.flatMap((item) => item.rows);
const hasKind = (items: readonly InboxItem[], kind: 'delete' | 'rename'): boolean =>
  items.some(({ change, deletesFile }) => (deletesFile ? 'delete' : change.kind) === kind);
const editsBootBlock = (items: readonly InboxItem[]): boolean =>
  items.some(({ change }) => change.heldBecause === 'block');

/** The rows that the steward can reword: the lines that the agent added, or else the lines that it removed. */
function getEditableRows({ change, rows }: InboxItem): readonly MergeRow[] {
  if ((change.kind === 'move' && change.movedTo === undefined) || change.heldBecause === 'block') return [];
  return getIncomingRows(rows).length > 0 ? getIncomingRows(rows) : rows;
}

/** The approved text with one change accepted, and the range in it that the steward may edit. */
export function getEditableSpan(item: InboxItem): { text: string; span: TextRange } | undefined {
  if (item.destination) return getEditableSpan(item.destination);
  const rows = getEditableRows(item);
  if (rows.length === 0) return undefined;
  const chosen =
    getIncomingRows(rows).length > 0 ? assertDefined(item.layer.groups).withHeadings(item.rows) : new Set<MergeRow>();
  const { text, places } = renderAccepted(assertDefined(item.layer.merge), chosen);
  const getRange = (row: MergeRow | undefined): TextRange => assertDefined(row && places.get(row));
  return { text, span: { from: getRange(rows[0]).from, to: getRange(rows.at(-1)).to } };
}

function buildEditedText(item: InboxItem, edited: string): string {
  const editable = getEditableSpan(item);
  if (!editable) throw new StewardError('invalid', 'This change has no text to edit.', 'Accept or reject it as it is.');
  const { text, span } = editable;
  const replacement = edited.trimEnd().replace(/\r?\n/g, detectLineEndingOrCr(text));
  return text.slice(0, span.from) + replacement + text.slice(span.to);
}

/**
 * Line endings and blank lines are not reviewed. When a file's last change is accepted, the fleet adopts the agent's
 * layout, so that both copies are byte-identical. Shared files keep their own layout.
 */
function chooseLayoutSource({ groups, live, source }: EditLayer, items: readonly InboxItem[]): LayoutSource {
  const rows = new Set(collectRows(items));
  const isLast = groups?.all.every((group) => group.every((row) => rows.has(row)));
  const keepsLayout = source.startsWith(SHARED_FOLDER) || items.some(({ change }) => change.held);
  return live && isLast && !keepsLayout ? 'work' : 'approved';
}

function buildAcceptedText(layer: EditLayer, items: readonly InboxItem[]): string | undefined {
  if (hasKind(items, 'delete')) return undefined;
  const rows = collectRows(items);
  if (rows.length === 0) return layer.approved;
  const chosen = assertDefined(layer.groups).withHeadings(rows);
  return renderAccepted(assertDefined(layer.merge), chosen, chooseLayoutSource(layer, items)).text;
}

export function rejectRows(path: string, { base, work }: TextMerge, rows: readonly MergeRow[]): RejectedEdit[] {
  const added = rows.flatMap((row) => (row.change === 'add' ? assertDefined(row.work) : []));
  const approved = rows.filter((row) => row.approved);
  const old = (kind: 'remove' | 'move'): RejectedEdit[] =>
    rejectUnits(path, kind, base, approved.filter((row) => row.change === kind).map(getChangedUnit));
  return [...rejectUnits(path, 'add', work, added), ...old('remove'), ...old('move')];
}

/** If the agent reworded a line before a wipe, only the reworded line comes back, as an undecided change. */
function findRowsToReject({ base }: TextMerge, items: readonly InboxItem[]): MergeRow[] {
  const reworded = new Set<number>();
  for (const { doc, gone } of items.flatMap(({ wipes = [] }) => wipes)) {
    const returning = new Set(gone.map(({ index }) => index));
    for (const [i, j] of compareDocs(base, doc).reworded) if (returning.has(j)) reworded.add(i);
  }
  const rows = collectRows(items.filter(({ deletesFile }) => !deletesFile));
  return rows.filter((row) => row.change !== 'remove' || !reworded.has(assertDefined(row.base).index));
}

/** Removes the agent's lines from its disk, or from its held changes. */
function rejectItems({ path, merge, hold, live }: EditLayer, items: readonly InboxItem[]): RejectedEdit[] {
  // Some lines were moved here from other files. Name those files too, because the steward may still undo that move.
  const paths = new Set([path, ...(live?.origins ?? []).slice(1).map((origin) => origin.paths.work)]);
  const onLines = merge ? [...paths].flatMap((each) => rejectRows(each, merge, findRowsToReject(merge, items))) : [];
  const onFile = (['delete', 'rename'] as const)
    .filter((kind) => hasKind(items, kind))
    .map((kind) => rejectFileEdit(live?.paths.base ?? path, kind));
  return withHoldId([...onLines, ...onFile], hold?.id);
}

/** Restores a wipe's undecided lines. If approved lines were wiped too, all lines return in their original order. */
function rejectWipes({ path, groups }: EditLayer, items: readonly InboxItem[]): RejectedEdit[] {
  if (!items.some(({ wipes }) => wipes?.length)) return [];
  // Other removals, such as text that moved to another file, are still undecided.
  const chosen = new Set(collectRows(items));
  const others = (groups?.all.flat() ?? []).filter((row) => row.change === 'remove' && !chosen.has(row));
  const elsewhere = new Set([...(groups?.withHeadings(others) ?? [])].map(({ text }) => text));
  return items.flatMap(({ wipes = [], rows, change }) =>
    wipes.flatMap(({ hold, doc, gone, lost }) => {
      const units =
        rows.length > 0 || change.kind === 'delete' ? gone.filter(({ text }) => !elsewhere.has(text)) : lost;
      return withHoldId(rejectUnits(path, 'unwipe', doc, units), hold.id);
    }),
  );
}

/**
 * Dismisses an accepted wipe. Other accepted removals would count as lost, so they are applied to its saved text. A
 * saved text that has no lost lines is dismissed instead, as the next deployment would do anyway.
 */
function updateWipes({ path, merge, wipes = [] }: EditLayer, items: readonly InboxItem[]): RejectedEdit[] {
  const isAccepted = items.some((item) => item.wipes);
  const removed = collectRows(items).flatMap((row) => (row.change === 'remove' ? assertDefined(row.base) : []));
  const onLines = merge && wipes.length > 0 ? rejectUnits(path, 'add', merge.base, removed) : [];
  return wipes.flatMap(({ hold, lost }) => {
    const isDismissed = isAccepted || (lost.length === 0 && removed.length > 0);
    return withHoldId(isDismissed ? [rejectFileEdit(path, 'dismiss')] : onLines, hold.id);
  });
}

/** Applies the chosen lines to the base of each file that they are really in, which differs after a section moved. */
function acceptIntoBases(
  layer: EditLayer,
  live: FileMerge,
  items: readonly InboxItem[],
): Parameters<typeof createFilePatch>[] {
  const chosen = assertDefined(layer.groups).withHeadings(collectRows(items));
  const layout = chooseLayoutSource(layer, items);
  const { base, work } = assertDefined(live.merge);
  return (live.origins ?? [live]).flatMap(({ paths, texts }) => {
    const own = rebase(texts.base ?? '', texts.work ?? '', texts.base ?? '', { rejections: live.rejections });
    const [inBase, inWork] = [compareDocs(base, own.base).to, compareDocs(work, own.work).to];
    const names = new Set(
      [...chosen].map((row) => {
        const { index } = getChangedUnit(row);
        return row.approved ? `base ${inBase[index]}` : `work ${inWork[index]}`;
      }),
    );
    const getName = (row: MergeRow): string => (row.approved ? `base ${row.base?.index}` : `work ${row.work?.index}`);
    const rows = own.rows.filter((row) => row.change && names.has(getName(row)));
    const { text } = renderAccepted(own, new ChangeGroups(own, paths.base).withHeadings(rows), layout);
    return rows.length > 0 ? [[paths.base, texts.base, text]] : [];
  });
}

/** Adds the accepted lines to the agent's base, so that its machine no longer counts them as the agent's changes. */
function buildBasePatches(layer: EditLayer, items: readonly InboxItem[]): FilePatch[] {
  const { live } = layer;
  if (!live || items.length === 0) return [];
  const { paths, texts } = live.origins?.[0] ?? live;
  if (hasKind(items, 'delete')) return [createFilePatch(paths.base, texts.base, undefined)];
  const bases = collectRows(items).length > 0 ? acceptIntoBases(layer, live, items) : [];
  if (!hasKind(items, 'rename')) return bases.map((edit) => createFilePatch(...edit));
  const renamedText = bases.find(([path]) => path === paths.base)?.[2] ?? texts.base;
  return [
    createFilePatch(paths.base, texts.base, undefined),
    createFilePatch(paths.work, undefined, renamedText),
    ...bases.filter(([path]) => path !== paths.base).map((edit) => createFilePatch(...edit)),
  ];
}

function buildUndoHolds(layer: EditLayer, items: readonly InboxItem[]): HeldChange[] {
  const text = editsBootBlock(items) ? layer.approved : buildAcceptedText(layer, items);
  if (text === layer.approved) return [];
  const ids = items.map((item) => item.change.id);
  const cause = items.length === 1 && items[0]?.rows.some((row) => row.held) ? 'conflict' : 'undone';
  return [holdEdit(shortHash(ids, layer.approved), cause, layer.path, layer.approved, text)];
}

/** Writes the new approved text to its fleet file. The two differ only if someone pasted a boot block into the file. */
function buildFleetEdits(layer: EditLayer, items: readonly InboxItem[], fleet: FleetFiles, approved: FileText): Edits {
  if (editsBootBlock(items)) {
    throw new StewardError(
      'refused',
      'An edit inside the boot block cannot be accepted, because Steward generates that block.',
      'Reject it to dismiss it, and make the edit in the shared file that the line comes from.',
    );
  }
  const text = replayEdit(layer.approved, approved, fleet.files[layer.source]) ?? null;
  if (!hasKind(items, 'rename')) return { [layer.source]: text };
  return { [layer.source]: null, [getRenamedSource(layer.source, layer.path)]: text };
}

function accept(layer: EditLayer, items: readonly InboxItem[], fleet: FleetFiles): ReviewResult {
  // A held change is only added to the fleet. The machine drops the held copy, and gets the text with the deployment.
  const held = items.filter((item) => item.change.held);
  const live = items.filter((item) => !item.change.held);
  return {
    edits: buildFleetEdits(layer, items, fleet, buildAcceptedText(layer, items)),
    effects: {
      ...NO_EFFECTS,
      base: buildBasePatches(layer, live),
      verdicts: [...rejectItems(layer, held), ...updateWipes(layer, items)],
      discarded: [...buildUndoHolds(layer, held), ...items.flatMap(({ wipes = [] }) => wipes.map(({ hold }) => hold))],
    },
  };
}

/** If `edits` is given, the steward's own text replaces the agent's. */
const reject = (layer: EditLayer, items: readonly InboxItem[], edits: Edits = {}): ReviewResult => ({
  edits,
  effects: {
    ...NO_EFFECTS,
    verdicts: [...rejectItems(layer, items), ...rejectWipes(layer, items)],
    discarded: buildUndoHolds(layer, items),
  },
});

function share(layer: EditLayer, items: readonly InboxItem[], fleet: FleetFiles): ReviewResult {
  const shared = { [SHARED_MEMORY_FILE]: appendToSharedMemory(fleet, items) };
  const moved = collectRows(items.filter(({ destination }) => destination));
  const replaced = new Set([
    ...collectRows(items).filter((row) => row.approved),
    ...assertDefined(layer.groups).withHeadings(moved),
  ]);
  if (replaced.size === 0) return reject(layer, items, shared);
  const text = hasKind(items, 'delete') ? undefined : renderAccepted(assertDefined(layer.merge), replaced).text;
  return reject(layer, items, { ...shared, ...buildFleetEdits(layer, items, fleet, text) });
}

/** Applies one review action to some of the changes in one layer. */
export function decideLayer(
  layer: EditLayer,
  items: readonly InboxItem[],
  fleet: FleetFiles,
  review: ReviewAction,
): ReviewResult {
  const replaceWith = (text: string | undefined): ReviewResult =>
    reject(layer, items, buildFleetEdits(layer, items, fleet, text));
  if (review.action === 'accept') {
    if (review.edited === undefined) return accept(layer, items, fleet);
    const item = assertDefined(items[0]);
    // The steward's wording of a move goes to its destination. The source only loses the text.
    return replaceWith(item.destination ? buildAcceptedText(layer, items) : buildEditedText(item, review.edited));
  }
  if (review.action === 'both') return replaceWith(buildKeepBothText(layer, items));
  return review.action === 'share' ? share(layer, items, fleet) : reject(layer, items);
}

const combineResults = (results: readonly ReviewResult[]): ReviewResult => ({
  edits: Object.fromEntries(results.flatMap((result) => Object.entries(result.edits))),
  effects: {
    ...NO_EFFECTS,
    base: results.flatMap(({ effects }) => effects.base),
    verdicts: results.flatMap(({ effects }) => effects.verdicts),
    discarded: results.flatMap(({ effects }) => effects.discarded),
  },
});

/** The agent may have written a held change again. Accepting the live copy resolves both, with the disk's endings. */
function preferLiveCopies(items: readonly InboxItem[]): InboxItem[] {
  const liveIds = new Set(items.flatMap(({ layer, change }) => (layer.hold ? [] : change.id)));
  return items.filter(({ layer, change }) => !layer.hold || !liveIds.has(change.id));
}

/** Applies a review action to those of one agent's changes that `isChosen` selects. */
export function decideChanges(
  syncState: AgentSyncState,
  fleet: FleetFiles,
  isChosen: (item: InboxItem) => boolean,
  review: ReviewAction,
): ReviewResult {
  const results: ReviewResult[] = [];
  const isPlainAccept = review.action === 'accept' && review.edited === undefined;
  const doneLayers = new Set<string>();
  const ids = new Set<string>();
  let [state, files, initialRowCount] = [syncState, fleet, 0];
  // Each round handles one layer per file, so that the next layer sees the text that this one produced.
  for (let hasMore = true; hasMore;) {
    const inbox = buildInbox(state, files);
    initialRowCount ||= collectRows(inbox).length;
    const chosen = inbox.filter(isChosen);
    const byLayer = groupBy(isPlainAccept ? preferLiveCopies(chosen) : chosen, (item) => item.layer);
    const editedFiles = new Set<string>();
    const round: ReviewResult[] = [];
    hasMore = false;
    // The ends of a move cannot wait for a later round: once one is decided, the other is no longer a move.
    const hasMove = (items: readonly InboxItem[]): boolean => items.some(({ change }) => change.movedTo !== undefined);
    for (const [layer, items] of [...byLayer].toSorted(([, a], [, b]) => Number(hasMove(b)) - Number(hasMove(a)))) {
      const name = layer.hold?.id ?? layer.path;
      if (doneLayers.has(name)) continue;
      const bases = (layer.live?.origins ?? []).map(({ paths }) => paths.base);
      const edited = review.action === 'share' ? SHARED_MEMORY_FILE : layer.source;
      const targets = review.action === 'reject' ? [] : [edited, ...bases];
      const isEdited = targets.some((target) => editedFiles.has(target));
      if (isEdited && !hasMove(items)) {
        hasMore = true;
        continue;
      }
      doneLayers.add(name);
      for (const { change } of items) if (change.kind === 'edit') ids.add(change.id);
      for (const target of targets) editedFiles.add(target);
      const now = isEdited ? { ...files, files: withEdits(files.files, combineResults(round).edits) } : files;
      round.push(decideLayer(layer, items, now, review));
    }
    const result = combineResults(round);
    results.push(result);
    state = { ...state, pendingEffects: withEffects(state.pendingEffects, result.effects) };
    files = { blockModes: fleet.blockModes, files: withEdits(files.files, result.edits) };
  }
  // Among many identical headings and lines, a line accepted alone may not be matched, and would return forever.
  const remaining = review.action === 'accept' ? buildInbox(state, files) : [];
  const stuckItem =
    collectRows(remaining).length >= initialRowCount ? remaining.find(({ change }) => ids.has(change.id)) : undefined;
  if (stuckItem) {
    throw new StewardError(
      'refused',
      `A change to ${stuckItem.change.path} cannot be accepted by itself, because its lines and their headings repeat.`,
      'Accept that file’s changes together, or decide on the others first.',
    );
  }
  return combineResults(results);
}
