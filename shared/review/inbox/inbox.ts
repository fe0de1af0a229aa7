import { diffArrays } from 'diff';
import { groupBy, uniqueBy } from '../../base/collections.ts';
import { assertDefined } from '../../base/errors.ts';
import { SHARED_FOLDER } from '../../base/paths/fleet-layout.ts';
import { shortHash } from '../../base/text/hash.ts';
import { getOwners, getUnitTexts, measureUnits, parseDoc, type TextUnit } from '../../base/text/units.ts';
import { getNewFileSource, type FleetFiles } from '../../sync/fleet/render.ts';
import { detectWipe, type Wipe } from '../../sync/merge/detect-wipe.ts';
import { isOneChange, mergeHeldChange, type HeldChange } from '../../sync/merge/held-changes.ts';
import type { OpenWipe } from '../../sync/merge/held-wipes.ts';
import type { FileMerge } from '../../sync/merge/merge-files.ts';
import { renderAccepted } from '../../sync/merge/render-rows.ts';
import type { MergeRow, TextMerge } from '../../sync/merge/rows.ts';
import { mergeDeployment } from '../../sync/protocol/apply.ts';
import { ChangeGroups } from '../../sync/steward/change-groups.ts';
import type { Change } from '../../sync/steward/change.ts';
import { buildNextDeployment, type AgentSyncState } from '../../sync/steward/next-deployment.ts';

/** One set of edits on top of one approved file: either the agent's live edits, or one held change. */
export interface EditLayer {
  /** The file's path in the workspace, and the fleet file that an accepted change is written to. */
  readonly path: string;
  readonly source: string;
  readonly approved: string | undefined;
  readonly live?: FileMerge;
  readonly hold?: HeldChange;
  readonly merge?: TextMerge;
  readonly groups?: ChangeGroups;
  readonly wipes?: readonly OpenWipe[] | undefined;
}

/** A change with the data needed to decide it. The deletion or rename of a file has no rows. */
export interface InboxItem {
  readonly change: Change;
  readonly layer: EditLayer;
  readonly rows: readonly MergeRow[];
  readonly wipe?: Wipe | undefined;
  /** For a wipe or a deletion: the saved texts that still have the undecided lines it removed. */
  readonly wipes?: readonly OpenWipe[];
}

const splitNonBlankLines = (texts: readonly string[]): string[] =>
  texts.flatMap((text) => text.split('\n')).filter((line) => line.trim() !== '');

/** The rows that a change removes from the approved text. A held line would remove the line that it conflicts with. */
export const getOutgoingRows = (rows: readonly MergeRow[]): MergeRow[] =>
  rows.flatMap((row) => (row.approved ? [row] : row.held && row.replaces ? [row.replaces] : []));
export const getIncomingRows = (rows: readonly MergeRow[]): MergeRow[] => rows.filter((row) => !row.approved);

/** For a reworded fenced block or paragraph, lists only the lines that differ. A block that moved is listed whole. */
function findDifferingLines(removed: readonly string[], added: readonly string[]): Pick<Change, 'removed' | 'added'> {
  const [before, after] = [new Set(removed), new Set(added)];
  const isRewordedBlock = (text: string): boolean => text.includes('\n') && !(before.has(text) && after.has(text));
  const getLines = (texts: readonly string[]): { line: string; isInBlock: boolean }[] =>
    texts.flatMap((text) => splitNonBlankLines([text]).map((line) => ({ line, isInBlock: isRewordedBlock(text) })));
  const parts =
    removed.some(isRewordedBlock) && added.some(isRewordedBlock)
      ? diffArrays(getLines(removed), getLines(added), {
          comparator: (old, next) => old.isInBlock && next.isInBlock && old.line === next.line,
          maxEditLength: 2_000,
        })
      : undefined;
  if (!parts?.some((part) => part.added || part.removed))
    return { removed: splitNonBlankLines(removed), added: splitNonBlankLines(added) };
  const listLines = (side: 'removed' | 'added'): string[] =>
    parts.flatMap((part) => (part[side] ? part.value.map(({ line }) => line) : []));
  return { removed: listLines('removed'), added: listLines('added') };
}

/** Where a change is, in the workspace's wording. Deciding on a heading or item then keeps the ids of those below. */
interface ChangeLocation {
  readonly heading: string;
  readonly owners: readonly string[];
}

const WHOLE_FILE: ChangeLocation = { heading: '', owners: [] };

function locateChange(rows: readonly MergeRow[], reworded: ReadonlyMap<TextUnit | undefined, string>): ChangeLocation {
  const unit = assertDefined(getIncomingRows(rows)[0]?.work ?? rows[0]?.base);
  const getText = (owner: TextUnit): string => reworded.get(owner) ?? owner.text;
  return { heading: unit.parent && !unit.level ? getText(unit.parent) : '', owners: getOwners(unit).map(getText) };
}

function detectLayerWipe({ merge, approved }: EditLayer, changed: readonly MergeRow[]): Wipe | undefined {
  if (!merge || !changed.some((row) => row.change === 'remove')) return undefined;
  return detectWipe(approved, renderAccepted(merge, new Set(changed.filter((row) => !row.held))).text);
}

/** Counts the lost undecided lines and the lost approved lines as one wipe. */
function withLostLines(wipe: Wipe | undefined, layer: EditLayer, lost: readonly TextUnit[]): Wipe | undefined {
  if (lost.length === 0) return wipe;
  const before = measureUnits(parseDoc(layer.approved ?? '').units);
  const after = measureUnits(parseDoc(layer.live?.text ?? '').units);
  return { before: before + measureUnits(lost), after, lost: (wipe?.lost ?? 0) + measureUnits(lost) };
}

const getTexts = (rows: readonly { readonly text: string }[]): string[] => rows.map(({ text }) => text);

function buildItems(agent: string, layer: EditLayer, isWholeFile: boolean): InboxItem[] {
  const { path, live, hold, merge, groups } = layer;
  const wipes = (layer.wipes ?? []).filter((each) => each.lost.length > 0);
  const lost = wipes.flatMap((each) => each.lost);
  const createItem = (
    kind: Change['kind'],
    rows: readonly MergeRow[],
    { heading, owners }: ChangeLocation = WHOLE_FILE,
    removed: readonly string[] = getTexts(getOutgoingRows(rows)),
  ): InboxItem => {
    const added = getTexts(getIncomingRows(rows));
    const fileCause =
      live?.isDisplaced && (kind === 'delete' || rows.length > 0) ? (merge ? 'deleted' : 'conflict') : undefined;
    const cause = hold?.cause === 'wiped' ? undefined : hold?.cause;
    const heldBecause = cause ?? fileCause ?? (rows.some((row) => row.held) ? 'conflict' : undefined);
    const renamedFrom = kind === 'rename' ? live?.paths.approved : undefined;
    // The id includes the owners: an accept may add those headings, and each item has its own `status: done`.
    const id = shortHash(agent, path, kind, heldBecause === 'block', renamedFrom, owners, removed, added);
    const lines =
      kind === 'move'
        ? { removed: splitNonBlankLines(removed), added: splitNonBlankLines(added) }
        : findDifferingLines(removed, added);
    const shared = layer.source.startsWith(SHARED_FOLDER);
    const held = Boolean(heldBecause);
    const change = { id, agent, path, kind, renamedFrom, heading, ...lines, held, heldBecause, shared };
    return { layer, rows, change };
  };
  const createWipeItem = (kind: Change['kind'], rows: MergeRow[], removed: string[], wipe?: Wipe): InboxItem => ({
    ...createItem(kind, rows, WHOLE_FILE, [...removed, ...getTexts(lost)]),
    wipe: withLostLines(wipe, layer, lost),
    wipes,
  });

  if (live?.change === 'delete' || hold?.after === null)
    return [createWipeItem('delete', [], getUnitTexts(layer.approved ?? ''), detectWipe(layer.approved, undefined))];
  const changed = merge?.rows.filter((row) => row.change) ?? [];
  const reworded = new Map(
    changed.flatMap((row) => (row.change === 'add' && row.replaces ? [[row.replaces.base, row.text]] : [])),
  );
  const createRowsItem = (rows: readonly MergeRow[]): InboxItem => {
    const kind = isWholeFile ? 'create' : rows.every((row) => row.change === 'move') ? 'move' : 'edit';
    return createItem(kind, rows, locateChange(rows, reworded));
  };
  const isSingleChange = isWholeFile || (hold !== undefined && isOneChange(hold));
  const wipe = isSingleChange ? undefined : detectLayerWipe(layer, changed);
  const isWiped =
    wipe !== undefined ||
    (!isSingleChange && !live?.isDisplaced && wipes.some(({ doc }) => detectWipe(doc.source, live?.text)));
  const rowGroups = isSingleChange && changed.length > 0 ? [changed] : (groups?.all ?? []);
  const unheld = changed.filter((row) => !row.held);
  // Show a wipe as one change, not as hundreds of removals.
  const lineItems = isWiped
    ? [
        createWipeItem('edit', unheld, getTexts(getOutgoingRows(unheld)), wipe),
        ...rowGroups.filter((rows) => rows[0]?.held).map(createRowsItem),
      ]
    : [...(lost.length > 0 ? [createWipeItem('edit', [], [])] : []), ...rowGroups.map(createRowsItem)];
  return live?.change === 'rename' ? [createItem('rename', []), ...lineItems] : lineItems;
}

/** The changes that remain once all deployments, sent and unsent, reach the agent. The inbox is derived, not stored. */
export function buildInbox(syncState: AgentSyncState, fleet: FleetFiles): InboxItem[] {
  const { name, expected, adopting } = syncState;
  const { deployment, rendering } = buildNextDeployment(syncState, fleet);
  const { merges, holds, wipes } = mergeDeployment(expected, deployment);
  const buildLayer = (approvedPath: string, parts: Omit<EditLayer, 'source' | 'approved' | 'groups'>): EditLayer => ({
    ...parts,
    source: rendering.sources[approvedPath] ?? getNewFileSource(name, parts.path),
    approved: rendering.files[approvedPath],
    groups: parts.merge && new ChangeGroups(parts.merge, parts.path),
  });

  const held = holds.flatMap((hold) => {
    const merge = hold.after === null ? undefined : mergeHeldChange(hold, rendering.files[hold.path]);
    return buildItems(name, buildLayer(hold.path, { path: hold.path, hold, merge }), false);
  });
  const wipesByPath = groupBy(wipes, ({ hold }) => hold.path);
  const live = merges.flatMap((file) => {
    const own = wipesByPath.get(file.path);
    wipesByPath.delete(file.path);
    if (!file.merge && !file.change && !own) return [];
    const layer = buildLayer(file.paths.approved, { path: file.path, live: file, merge: file.merge, wipes: own });
    return buildItems(name, layer, adopting && layer.approved === undefined && !file.isDisplaced);
  });
  // Wiped files that were never approved, and no longer exist.
  const ofMissingFiles = [...wipesByPath].flatMap(([path, own]) =>
    buildItems(name, buildLayer(path, { path, wipes: own }), false),
  );
  return [...held, ...live, ...ofMissingFiles];
}

/** Identical changes share an id. */
export const dedupeItems = (items: readonly InboxItem[]): InboxItem[] => uniqueBy(items, ({ change }) => change.id);

export const getUniqueChanges = (items: readonly InboxItem[]): Change[] =>
  dedupeItems(items).map(({ change }) => change);
