import { diffArrays } from 'diff';
import { sure } from '../../base/errors.ts';
import { groupBy, uniqueBy } from '../../base/group-by.ts';
import { SHARED_FOLDER } from '../../base/paths/fleet-layout.ts';
import { shortHash } from '../../base/text/hash.ts';
import { ownersOver, parseDoc, sizeOf, unitTexts, type Unit } from '../../base/text/units.ts';
import { policyFor } from '../../sync/fleet/policies.ts';
import { homeFor, type FleetFiles, type Rendering } from '../../sync/fleet/render.ts';
import { holdMerge, isOneChange, type Hold } from '../../sync/merge/holds.ts';
import { take } from '../../sync/merge/layout.ts';
import type { FileMerge } from '../../sync/merge/merge-files.ts';
import type { Merge, Row } from '../../sync/merge/rows.ts';
import { wipeOf, type Wipe } from '../../sync/merge/wipe.ts';
import type { OpenWipe } from '../../sync/merge/wipes.ts';
import { layOver } from '../../sync/protocol/apply.ts';
import { clashesWith } from '../../sync/protocol/clashes.ts';
import type { Change } from '../../sync/steward/change.ts';
import { Groups } from '../../sync/steward/groups.ts';
import { unsentFor, type Standing } from '../../sync/steward/steward.ts';

/** One set of edits on top of one approved file: either the agent's live edits, or one held change. */
export interface Layer {
  /** The file's path in the workspace, and the fleet file that an accepted change is written to. */
  readonly path: string;
  readonly source: string;
  readonly approved: string | undefined;
  readonly live?: FileMerge;
  readonly hold?: Hold;
  readonly merge?: Merge;
  readonly groups?: Groups;
  readonly wipes?: readonly OpenWipe[] | undefined;
}

/** A change with the data needed to decide it. The deletion or rename of a file has no rows. */
export interface Item {
  readonly change: Change;
  readonly layer: Layer;
  readonly rows: readonly Row[];
  readonly wipe?: Wipe | undefined;
  /** For a wipe or a deletion: the saved texts that still have the undecided lines it removed. */
  readonly wipes?: readonly OpenWipe[];
}

const physical = (texts: readonly string[]): string[] =>
  texts.flatMap((text) => text.split('\n')).filter((line) => line.trim() !== '');

/** The rows that a change removes from the approved text. A held line would remove the line that it conflicts with. */
export const outgoing = (rows: readonly Row[]): Row[] =>
  rows.flatMap((row) => (row.approved ? [row] : row.held && row.replaces ? [row.replaces] : []));
export const incoming = (rows: readonly Row[]): Row[] => rows.filter((row) => !row.approved);

/** For a reworded fenced block or paragraph, lists only the lines that differ. A block that moved is listed whole. */
function differingLines(removed: readonly string[], added: readonly string[]): Pick<Change, 'removed' | 'added'> {
  const [before, after] = [new Set(removed), new Set(added)];
  const isRewordedBlock = (text: string): boolean => text.includes('\n') && !(before.has(text) && after.has(text));
  const linesOf = (texts: readonly string[]): { line: string; isInBlock: boolean }[] =>
    texts.flatMap((text) => physical([text]).map((line) => ({ line, isInBlock: isRewordedBlock(text) })));
  const parts =
    removed.some(isRewordedBlock) && added.some(isRewordedBlock)
      ? diffArrays(linesOf(removed), linesOf(added), {
          comparator: (old, next) => old.isInBlock && next.isInBlock && old.line === next.line,
          maxEditLength: 2_000,
        })
      : undefined;
  if (!parts?.some((part) => part.added || part.removed)) return { removed: physical(removed), added: physical(added) };
  const listed = (side: 'removed' | 'added'): string[] =>
    parts.flatMap((part) => (part[side] ? part.value.map(({ line }) => line) : []));
  return { removed: listed('removed'), added: listed('added') };
}

/** Where a change is. It uses the workspace's wording, so deciding on a heading or item keeps the ids under it. */
interface Place {
  readonly heading: string;
  readonly owners: readonly string[];
}

const WHOLE_FILE: Place = { heading: '', owners: [] };

function placeOf(rows: readonly Row[], reworded: ReadonlyMap<Unit | undefined, string>): Place {
  const unit = sure(incoming(rows)[0]?.work ?? rows[0]?.base);
  const textOf = (owner: Unit): string => reworded.get(owner) ?? owner.text;
  return { heading: unit.parent && !unit.level ? textOf(unit.parent) : '', owners: ownersOver(unit).map(textOf) };
}

function wipeIn({ merge, approved }: Layer, changed: readonly Row[]): Wipe | undefined {
  if (!merge || !changed.some((row) => row.change === 'remove')) return undefined;
  return wipeOf(approved, take(merge, new Set(changed.filter((row) => !row.held))).text);
}

/** Counts the lost undecided lines and the lost approved lines as one wipe. */
function withLost(wipe: Wipe | undefined, { approved, live }: Layer, lost: readonly Unit[]): Wipe | undefined {
  if (lost.length === 0) return wipe;
  const [before, after] = [sizeOf(parseDoc(approved ?? '').units), sizeOf(parseDoc(live?.text ?? '').units)];
  return { before: before + sizeOf(lost), after, lost: (wipe?.lost ?? 0) + sizeOf(lost) };
}

const textsOf = (some: readonly { readonly text: string }[]): string[] => some.map(({ text }) => text);

function itemsOf(agent: string, layer: Layer, wholeFile: boolean): Item[] {
  const { path, live, hold, merge, groups } = layer;
  const wipes = (layer.wipes ?? []).filter((each) => each.lost.length > 0);
  const lost = wipes.flatMap((each) => each.lost);
  const item = (
    kind: Change['kind'],
    rows: readonly Row[],
    { heading, owners }: Place = WHOLE_FILE,
    removed: readonly string[] = textsOf(outgoing(rows)),
  ): Item => {
    const added = textsOf(incoming(rows));
    const displaced =
      live?.displaced && (kind === 'delete' || rows.length > 0) ? (merge ? 'deleted' : 'conflict') : undefined;
    const cause = hold?.cause === 'wiped' ? undefined : hold?.cause;
    const heldBecause = cause ?? displaced ?? (rows.some((row) => row.held) ? 'conflict' : undefined);
    const renamedFrom = kind === 'rename' ? live?.paths.approved : undefined;
    // The id includes the owners: an accept may add those headings, and each item has its own `status: done`.
    const id = shortHash(agent, path, kind, heldBecause === 'block', renamedFrom, owners, removed, added);
    const lines =
      kind === 'move' ? { removed: physical(removed), added: physical(added) } : differingLines(removed, added);
    const shared = layer.source.startsWith(SHARED_FOLDER);
    const held = Boolean(heldBecause);
    return {
      layer,
      rows,
      change: { id, agent, path, kind, renamedFrom, heading, ...lines, held, heldBecause, shared },
    };
  };
  const asWipe = (kind: Change['kind'], rows: readonly Row[], removed: readonly string[], wipe?: Wipe): Item => ({
    ...item(kind, rows, WHOLE_FILE, [...removed, ...textsOf(lost)]),
    wipe: withLost(wipe, layer, lost),
    wipes,
  });

  if (live?.change === 'delete' || hold?.after === null)
    return [asWipe('delete', [], unitTexts(layer.approved ?? ''), wipeOf(layer.approved, undefined))];
  const changed = merge?.rows.filter((row) => row.change) ?? [];
  const reworded = new Map(
    changed.flatMap((row) => (row.change === 'add' && row.replaces ? [[row.replaces.base, row.text]] : [])),
  );
  const ofRows = (rows: readonly Row[]): Item => {
    const kind = wholeFile ? 'create' : rows.every((row) => row.change === 'move') ? 'move' : 'edit';
    return item(kind, rows, placeOf(rows, reworded));
  };
  const asOne = wholeFile || (hold !== undefined && isOneChange(hold));
  const wipe = asOne ? undefined : wipeIn(layer, changed);
  const isWiped =
    wipe !== undefined || (!asOne && !live?.displaced && wipes.some(({ doc }) => wipeOf(doc.source, live?.text)));
  const each = asOne && changed.length > 0 ? [changed] : (groups?.all ?? []);
  const unheld = changed.filter((row) => !row.held);
  // Show a wipe as one change, not as hundreds of removals.
  const lineItems = isWiped
    ? [asWipe('edit', unheld, textsOf(outgoing(unheld)), wipe), ...each.filter((rows) => rows[0]?.held).map(ofRows)]
    : [...(lost.length > 0 ? [asWipe('edit', [], [])] : []), ...each.map(ofRows)];
  return live?.change === 'rename' ? [item('rename', []), ...lineItems] : lineItems;
}

function layerOf(
  agent: string,
  rendering: Rendering,
  approvedPath: string,
  parts: Pick<Layer, 'path' | 'live' | 'hold' | 'merge' | 'wipes'>,
): Layer {
  return {
    ...parts,
    source: rendering.sources[approvedPath] ?? homeFor(agent, parts.path),
    approved: rendering.files[approvedPath],
    groups: parts.merge && new Groups(parts.merge, parts.path),
  };
}

/** The changes that remain once all deployments, sent and unsent, reach the agent. The inbox is derived, not stored. */
export function inboxOf(standing: Standing, fleet: FleetFiles): Item[] {
  const { name, expected, adopting } = standing;
  const { deployment, rendering } = unsentFor(standing, fleet);
  const { merges, holds, wipes } = layOver(expected, deployment);

  const held = holds.flatMap((hold) => {
    const merge = hold.after === null ? undefined : holdMerge(hold, rendering.files[hold.path]);
    return itemsOf(name, layerOf(name, rendering, hold.path, { path: hold.path, hold, merge }), false);
  });
  const wipesByPath = groupBy(wipes, ({ hold }) => hold.path);
  const live = merges.flatMap((file) => {
    const own = wipesByPath.get(file.path);
    wipesByPath.delete(file.path);
    if (!file.merge && !file.change && !own) return [];
    const layer = layerOf(name, rendering, file.paths.approved, {
      path: file.path,
      live: file,
      merge: file.merge,
      wipes: own,
    });
    return itemsOf(name, layer, adopting && layer.approved === undefined && !file.displaced);
  });
  // Wiped files that were never approved, and no longer exist.
  const gone = [...wipesByPath].flatMap(([path, own]) =>
    itemsOf(name, layerOf(name, rendering, path, { path, wipes: own }), false),
  );
  return [...held, ...live, ...gone];
}

/** Only plain additions to an agent's own logs are accepted automatically. A file moved among the logs is not a log. */
export const isRoutineLog = ({ change, layer }: Item, standing: Standing): boolean =>
  change.kind === 'edit' &&
  change.removed.length === 0 &&
  !change.held &&
  (layer.live?.origins?.length ?? 1) === 1 &&
  clashesWith(standing.decided.base, change.path).length === 0 &&
  Object.values(layer.live?.paths ?? {}).every(
    (path) => policyFor(path, standing.config.policies, change.shared) === 'log',
  );

/** Identical changes share an id. */
export const uniqueItems = (items: readonly Item[]): Item[] => uniqueBy(items, ({ change }) => change.id);

export const changesOf = (items: readonly Item[]): Change[] => uniqueItems(items).map(({ change }) => change);
