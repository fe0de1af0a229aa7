import { groupBy, uniqueBy } from '../../base/collections.ts';
import { assertDefined } from '../../base/errors.ts';
import { once } from '../../base/memoize.ts';
import { SHARED_FOLDER } from '../../base/paths/fleet-layout.ts';
import { shortHash } from '../../base/text/hash.ts';
import { getUnitTexts } from '../../base/text/units.ts';
import { getNewFileSource, type FleetFiles } from '../../sync/fleet/render.ts';
import { detectWipe, type Wipe } from '../../sync/merge/detect-wipe.ts';
import { isOneChange, mergeHeldChange, type HeldChange } from '../../sync/merge/held-changes.ts';
import type { OpenWipe } from '../../sync/merge/held-wipes.ts';
import type { FileMerge } from '../../sync/merge/merge-files.ts';
import { rebase } from '../../sync/merge/rebase.ts';
import { getChangedUnit, type MergeRow, type TextMerge } from '../../sync/merge/rows.ts';
import { mergeDeployment } from '../../sync/protocol/apply.ts';
import { listNewLines } from '../../sync/steward/authorship.ts';
import { ChangeGroups } from '../../sync/steward/change-groups.ts';
import type { Change, HeldReason } from '../../sync/steward/change.ts';
import { buildNextDeployment, type AgentSyncState } from '../../sync/steward/next-deployment.ts';
import { findDifferingLines, splitNonBlankLines } from './differing-lines.ts';
import { listAllOwners, locateChange, WHOLE_FILE, type ChangeLocation } from './location.ts';
import { findFileMoves, type ChangedFile, type FileMove, type MoveEnd } from './moves.ts';
import { joinRewordings } from './rewordings.ts';
import { detectLayerWipe, withLostLines } from './wipes.ts';

/** One set of edits on top of one approved file: either the agent's live edits, or one held change. */
export interface EditLayer {
  /** The file's path in the workspace, and the fleet file that an accepted change is written to. */
  readonly path: string;
  readonly source: string;
  readonly approved: string | undefined;
  /** The file in the last deployment. */
  readonly deployed?: string | undefined;
  /** Whether another file has gained this line since the last deployment. */
  readonly isNewElsewhere: (line: string) => boolean;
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
  /** A move between files has an item in each file, with one id. The source's item points to the other. */
  readonly destination?: InboxItem;
  /** For the source of a move: all of the file's text moved, and the file was deleted. */
  readonly deletesFile?: boolean;
}

type Rows = readonly MergeRow[];

/** The rows that a change removes from the approved text. A held line would remove the line that it conflicts with. */
export const getOutgoingRows = (rows: readonly MergeRow[]): MergeRow[] =>
  rows.flatMap((row) => (row.approved ? [row] : row.held && row.replaces ? [row.replaces] : []));
export const getIncomingRows = (rows: readonly MergeRow[]): MergeRow[] => rows.filter((row) => !row.approved);

const getTexts = (rows: readonly { readonly text: string }[]): string[] => rows.map(({ text }) => text);

function getHeldReason({ live, hold, merge }: EditLayer, kind: Change['kind'], rows: Rows): HeldReason | undefined {
  if (hold && hold.cause !== 'wiped') return hold.cause;
  if (live?.isDisplaced && (kind === 'delete' || rows.length > 0)) return merge ? 'deleted' : 'conflict';
  return rows.some((row) => row.held) ? 'conflict' : undefined;
}

interface ItemParts {
  readonly kind: Change['kind'];
  readonly rows: Rows;
  readonly location?: ChangeLocation;
  /** Listed with the change, but not part of its id, because another change may bring or take them first. */
  readonly headings?: Rows;
  /** Removed lines that have no row. */
  readonly gone?: readonly string[];
}

function createItem(agent: string, layer: EditLayer, parts: ItemParts): InboxItem {
  const { kind, rows, location = WHOLE_FILE, headings = [], gone = [] } = parts;
  const { path, live } = layer;
  const getSides = (own: Rows): [removed: string[], added: string[]] => [
    [...getTexts(getOutgoingRows(own)), ...gone],
    getTexts(getIncomingRows(own)),
  ];
  const heldBecause = getHeldReason(layer, kind, rows);
  const renamedFrom = kind === 'rename' ? live?.paths.approved : undefined;
  // The id includes the owners: an accept may add those headings, and each item has its own `status: done`.
  const id = shortHash(agent, path, kind, heldBecause === 'block', renamedFrom, location.owners, ...getSides(rows));
  const inFileOrder = (a: MergeRow, b: MergeRow): number => getChangedUnit(a).index - getChangedUnit(b).index;
  const [removed, added] = getSides(headings.length > 0 ? [...headings, ...rows].toSorted(inFileOrder) : rows);
  const lines =
    kind === 'move'
      ? { removed: splitNonBlankLines(removed), added: splitNonBlankLines(added) }
      : findDifferingLines(removed, added);
  const { heading } = location;
  const shared = layer.source.startsWith(SHARED_FOLDER);
  const held = Boolean(heldBecause);
  return { layer, rows, change: { id, agent, path, kind, renamedFrom, heading, ...lines, held, heldBecause, shared } };
}

/** The items of a layer, without the `moved` groups of rows, which are part of a move to or from another file. */
function buildItems(agent: string, layer: EditLayer, isWholeFile: boolean, moved: ReadonlySet<Rows>): InboxItem[] {
  const { live, hold, merge, groups } = layer;
  const wipes = (layer.wipes ?? []).filter((each) => each.lost.length > 0);
  const lost = wipes.flatMap((each) => each.lost);
  const createWipeItem = (parts: ItemParts, wipe?: Wipe): InboxItem => ({
    ...createItem(agent, layer, { ...parts, gone: [...(parts.gone ?? []), ...getTexts(lost)] }),
    wipe: withLostLines(wipe, layer, lost),
    wipes,
  });
  if (live?.change === 'delete' || hold?.after === null) {
    const gone = getUnitTexts(layer.approved ?? '');
    return [createWipeItem({ kind: 'delete', rows: [], gone }, detectWipe(layer.approved, undefined))];
  }

  const isSingleChange = isWholeFile || (hold !== undefined && isOneChange(hold));
  const changed = merge?.rows.filter((row) => row.change) ?? [];
  const rowGroups =
    isSingleChange && changed.length > 0 ? [changed] : (groups?.all ?? []).filter((rows) => !moved.has(rows));
  const listed = new Set(isSingleChange ? changed : []);
  const takeHeadings = (rows: Rows): Rows => {
    const headings = groups?.getHeadingsAbove(rows).filter((row) => !listed.has(row)) ?? [];
    for (const row of headings) listed.add(row);
    return headings;
  };
  const createRowsItem = (rows: Rows): InboxItem => {
    const kind = isWholeFile ? 'create' : rows.every((row) => row.change === 'move') ? 'move' : 'edit';
    return createItem(agent, layer, {
      kind,
      rows,
      location: locateChange(assertDefined(merge), rows),
      headings: takeHeadings(rows),
    });
  };

  const grouped = new Set(rowGroups.flat());
  const unheld = changed.filter((row) => grouped.has(row) && !row.held);
  const wipe = isSingleChange ? undefined : detectLayerWipe(layer, unheld);
  const isWiped =
    wipe !== undefined ||
    (!isSingleChange && !live?.isDisplaced && wipes.some(({ doc }) => detectWipe(doc.source, live?.text)));
  const createWholeWipe = (): InboxItem => {
    const location = { heading: '', owners: merge ? listAllOwners(merge, unheld) : [] };
    const item = createWipeItem({ kind: 'edit', rows: unheld, location, headings: takeHeadings(unheld) }, wipe);
    // Its headings are decided with it, unless moved text is under them too.
    const aboveMoved = new Set(groups?.getHeadingsAbove(groups.all.filter((rows) => moved.has(rows)).flat()));
    const isOwn = (row: MergeRow): boolean => grouped.has(row) || (listed.has(row) && !aboveMoved.has(row));
    return { ...item, rows: changed.filter((row) => !row.held && isOwn(row)) };
  };
  // Show a wipe as one change, not as hundreds of removals.
  const lineItems = isWiped
    ? [createWholeWipe(), ...rowGroups.filter((rows) => rows[0]?.held).map(createRowsItem)]
    : [
        ...(lost.length > 0 ? [createWipeItem({ kind: 'edit', rows: [] })] : []),
        ...(merge ? joinRewordings(merge, rowGroups) : []).map(createRowsItem),
      ];
  return live?.change === 'rename' ? [createItem(agent, layer, { kind: 'rename', rows: [] }), ...lineItems] : lineItems;
}

type MovableFile = ChangedFile & { readonly layer: EditLayer };

/** A deleted file gets the rows of all its lines, so that they can be found in another file. */
function toMovableFile(layer: EditLayer): MovableFile[] {
  const { path, live, hold, approved = '', wipes = [] } = layer;
  if (live?.isDisplaced || (hold && isOneChange(hold))) return [];
  const isDeleted = live?.change === 'delete' && wipes.every(({ lost }) => lost.length === 0);
  const merge = isDeleted ? rebase(approved, '', approved) : layer.merge;
  if (!merge) return [];
  const text = hold?.after ?? live?.texts.work ?? '';
  return [{ layer, path, merge, groups: layer.groups ?? new ChangeGroups(merge, path), text, isDeleted }];
}

function createMoveItems(agent: string, { from, to }: FileMove<MovableFile>): InboxItem[] {
  const createEnd = ({ file: { merge, groups, isDeleted, ...file }, groups: own }: MoveEnd<MovableFile>): InboxItem => {
    const [layer, rows] = [isDeleted ? { ...file.layer, merge, groups } : file.layer, own.flat()];
    const headings = [...groups.withHeadings(rows)].slice(rows.length);
    const location = { ...locateChange(merge, rows), owners: listAllOwners(merge, rows) };
    return createItem(agent, layer, { kind: 'move', rows, location, headings });
  };
  const [source, end] = [createEnd(from), createEnd(to)];
  const common = {
    id: shortHash(source.change.id, end.change.id, from.file.isDeleted),
    movedFrom: from.file.path,
    movedTo: to.file.path,
    added: end.change.added,
    shared: source.change.shared || end.change.shared,
  };
  const destination = { ...end, change: { ...end.change, ...common } };
  return [
    { ...source, change: { ...source.change, ...common }, destination, deletesFile: from.file.isDeleted },
    destination,
  ];
}

/** The changes that remain once all deployments, sent and unsent, reach the agent. The inbox is derived, not stored. */
export function buildInbox(syncState: AgentSyncState, fleet: FleetFiles): InboxItem[] {
  const { name, expected, adopting } = syncState;
  const { deployment, rendering } = buildNextDeployment(syncState, fleet);
  const { merges, holds, wipes } = mergeDeployment(expected, deployment);
  const { deployed } = syncState.pendingEffects;
  const getNewLines = once(() => {
    const changed = Object.entries(rendering.files).filter(([path, text]) => text !== deployed[path]);
    return new Set(changed.flatMap(([path, text]) => listNewLines(deployed[path], text)));
  });
  type LayerParts = Omit<EditLayer, 'source' | 'approved' | 'groups' | 'isNewElsewhere'>;
  const buildLayer = (approvedPath: string, parts: LayerParts): EditLayer => ({
    ...parts,
    source: rendering.sources[approvedPath] ?? getNewFileSource(name, parts.path),
    approved: rendering.files[approvedPath],
    deployed: deployed[approvedPath],
    isNewElsewhere: (line) => getNewLines().has(line),
    groups: parts.merge && new ChangeGroups(parts.merge, parts.path),
  });

  const held = holds.map((hold) => {
    const merge = hold.after === null ? undefined : mergeHeldChange(hold, rendering.files[hold.path]);
    return buildLayer(hold.path, { path: hold.path, hold, merge });
  });
  const wipesByPath = groupBy(wipes, ({ hold }) => hold.path);
  const live = merges.flatMap((file) => {
    const own = wipesByPath.get(file.path);
    wipesByPath.delete(file.path);
    if (!file.merge && !file.change && !own) return [];
    return buildLayer(file.paths.approved, { path: file.path, live: file, merge: file.merge, wipes: own });
  });
  // Wiped files that were never approved, and no longer exist.
  const ofMissingFiles = [...wipesByPath].map(([path, own]) => buildLayer(path, { path, wipes: own }));
  const layers = [...held, ...live, ...ofMissingFiles];

  const isAdopted = (layer: EditLayer): boolean =>
    adopting && layer.approved === undefined && layer.live !== undefined && !layer.live.isDisplaced;
  // Both ends of a move are live, or both are held for one reason. If only one end is held, the text has not moved.
  const movable = layers.filter((layer) => !isAdopted(layer)).flatMap(toMovableFile);
  const moves = [...groupBy(movable, ({ layer }) => layer.hold?.cause).values()].flatMap(findFileMoves);
  const moved = new Set(moves.flatMap(({ from, to }) => [...from.groups, ...to.groups]));
  const movedAway = new Set(moves.flatMap(({ from: { file } }) => (file.isDeleted ? file.layer : [])));
  return [
    ...layers.flatMap((layer) => (movedAway.has(layer) ? [] : buildItems(name, layer, isAdopted(layer), moved))),
    ...moves.flatMap((move) => createMoveItems(name, move)),
  ];
}

/** Identical changes share an id, and so do the ends of a move. Its source is kept, which describes both. */
export function dedupeItems(items: readonly InboxItem[]): InboxItem[] {
  const destinations = new Set(items.map(({ destination }) => destination));
  return uniqueBy(
    items.filter((item) => !destinations.has(item)),
    ({ change }) => change.id,
  );
}

export const getUniqueChanges = (items: readonly InboxItem[]): Change[] =>
  dedupeItems(items).map(({ change }) => change);
