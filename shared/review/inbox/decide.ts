import { StewardError, sure } from '../../base/errors.ts';
import { groupBy } from '../../base/group-by.ts';
import { withEdits, type Edits } from '../../base/paths/paths.ts';
import { compare } from '../../base/text/compare.ts';
import { shortHash } from '../../base/text/hash.ts';
import { endingIn, type Range } from '../../base/text/lines.ts';
import { renamedSource, type FleetFiles } from '../../sync/fleet/render.ts';
import { holdOf, type Hold } from '../../sync/merge/holds.ts';
import { take, type Lead } from '../../sync/merge/layout.ts';
import type { FileMerge } from '../../sync/merge/merge-files.ts';
import { patchOf, replay, type Patch } from '../../sync/merge/patch.ts';
import { rebase } from '../../sync/merge/rebase.ts';
import { getChangedUnit, type Merge, type Row } from '../../sync/merge/rows.ts';
import { verdictOnFile, verdictsOn, withHoldId, type Verdict } from '../../sync/merge/verdicts.ts';
import { NO_EFFECTS, withEffects, type Effects } from '../../sync/steward/decision.ts';
import { Groups } from '../../sync/steward/groups.ts';
import type { Standing } from '../../sync/steward/steward.ts';
import { textWithBoth } from './both.ts';
import { editedRows } from './context.ts';
import { inboxOf, incoming, type Item, type Layer } from './inbox.ts';
import { SHARED_MEMORY, sharedWith } from './share.ts';

/** `both` keeps the approved lines and adds the agent's new ones. `share` moves the new ones into shared memory. */
export type Ruling =
  { readonly action: 'accept'; readonly edited?: string } | { readonly action: 'reject' | 'both' | 'share' };

/** The edits that a review action makes to the fleet, and its effects on the next deployment. */
export interface Outcome {
  readonly edits: Edits;
  readonly effects: Effects;
}

const rowsOf = (items: readonly Item[]): Row[] => items.flatMap((item) => item.rows);
const has = (items: readonly Item[], kind: 'delete' | 'rename'): boolean =>
  items.some((item) => item.change.kind === kind);

/** The approved text with one change accepted, and the range in it that the steward may edit. */
export function editableSpan(item: Item): { text: string; span: Range } | undefined {
  const rows = editedRows(item);
  if (rows.length === 0) return undefined;
  const chosen = incoming(rows).length > 0 ? sure(item.layer.groups).withHeadings(item.rows) : new Set<Row>();
  const { text, places } = take(sure(item.layer.merge), chosen);
  return { text, span: { from: sure(places.get(sure(rows[0]))).from, to: sure(places.get(sure(rows.at(-1)))).to } };
}

function editedText(item: Item, edited: string): string {
  const editable = editableSpan(item);
  if (!editable) throw new StewardError('invalid', 'This change has no text to edit.', 'Accept or reject it as it is.');
  const { text, span } = editable;
  return text.slice(0, span.from) + edited.trimEnd().replace(/\r?\n/g, endingIn(text)) + text.slice(span.to);
}

/**
 * Line endings and blank lines are not reviewed. When a file's last change is accepted, the fleet adopts the agent's
 * layout, so that both copies are byte-identical. Shared files keep their own layout.
 */
function leadFor({ groups, live }: Layer, items: readonly Item[]): Lead {
  const rows = new Set(rowsOf(items));
  const isLast = groups?.all.every((group) => group.every((row) => rows.has(row)));
  return live && isLast && !items.some(({ change }) => change.shared || change.held) ? 'work' : 'approved';
}

function acceptedText(layer: Layer, items: readonly Item[]): string | undefined {
  if (has(items, 'delete')) return undefined;
  const rows = rowsOf(items);
  if (rows.length === 0) return layer.approved;
  return take(sure(layer.merge), sure(layer.groups).withHeadings(rows), leadFor(layer, items)).text;
}

export function verdictsOnRows(path: string, { base, work }: Merge, rows: readonly Row[]): Verdict[] {
  const added = rows.flatMap((row) => (row.change === 'add' ? sure(row.work) : []));
  const approved = rows.filter((row) => row.approved);
  const old = (kind: 'remove' | 'move'): Verdict[] =>
    verdictsOn(path, kind, base, approved.filter((row) => row.change === kind).map(getChangedUnit));
  return [...verdictsOn(path, 'add', work, added), ...old('remove'), ...old('move')];
}

/** If the agent reworded a line before a wipe, only the reworded line comes back, as an undecided change. */
function rowsToTakeBack({ base }: Merge, items: readonly Item[]): Row[] {
  const reworded = new Set(
    items.flatMap(({ wipes = [] }) =>
      wipes.flatMap(({ doc, gone }) => {
        const returning = new Set(gone.map(({ index }) => index));
        return [...compare(base, doc).reworded].flatMap(([i, j]) => (returning.has(j) ? i : []));
      }),
    ),
  );
  return rowsOf(items).filter((row) => row.change !== 'remove' || !reworded.has(sure(row.base).index));
}

/** Removes the agent's lines from its disk, or from its held changes. */
function verdictsAgainst({ path, merge, hold, live }: Layer, items: readonly Item[]): Verdict[] {
  // Some lines were moved here from other files. Name those files too, because the steward may still undo that move.
  const paths = new Set([path, ...(live?.origins ?? []).slice(1).map((origin) => origin.paths.work)]);
  const onLines = merge ? [...paths].flatMap((each) => verdictsOnRows(each, merge, rowsToTakeBack(merge, items))) : [];
  const onFile = (['delete', 'rename'] as const)
    .filter((kind) => has(items, kind))
    .map((kind) => verdictOnFile(live?.paths.base ?? path, kind));
  return withHoldId([...onLines, ...onFile], hold?.id);
}

/** Restores a wipe's undecided lines. If approved lines were wiped too, all lines return in their original order. */
const verdictsToUnwipe = ({ path }: Layer, items: readonly Item[]): Verdict[] =>
  items.flatMap(({ wipes = [], rows, change }) =>
    wipes.flatMap(({ hold, doc, gone, lost }) =>
      withHoldId(verdictsOn(path, 'unwipe', doc, rows.length > 0 || change.kind === 'delete' ? gone : lost), hold.id),
    ),
  );

/** Dismisses an accepted wipe. Other accepted removals leave the wipe's saved text, or they would count as lost. */
function verdictsOnWipes({ path, merge, wipes = [] }: Layer, items: readonly Item[]): Verdict[] {
  const dismissed = items.some((item) => item.wipes);
  const removed = rowsOf(items).flatMap((row) => (row.change === 'remove' ? sure(row.base) : []));
  const onLines = merge ? verdictsOn(path, 'add', merge.base, removed) : [];
  return wipes.flatMap(({ hold }) => withHoldId(dismissed ? [verdictOnFile(path, 'dismiss')] : onLines, hold.id));
}

/** Applies the chosen lines to the base of each file that they are really in, which differs after a section moved. */
function basesWith(
  live: FileMerge,
  chosen: ReadonlySet<Row>,
  lead: Lead,
): (readonly [path: string, before: string | undefined, after: string])[] {
  const { base, work } = sure(live.merge);
  return (live.origins ?? [live]).flatMap(({ paths, texts }) => {
    const own = rebase(texts.base ?? '', texts.work ?? '', texts.base ?? '', { verdicts: live.verdicts });
    const [inBase, inWork] = [compare(base, own.base).to, compare(work, own.work).to];
    const names = new Set(
      [...chosen].map((row) =>
        row.approved ? `base ${inBase[sure(row.base).index]}` : `work ${inWork[sure(row.work).index]}`,
      ),
    );
    const nameOf = (row: Row): string => (row.approved ? `base ${row.base?.index}` : `work ${row.work?.index}`);
    const rows = own.rows.filter((row) => row.change && names.has(nameOf(row)));
    const { text } = take(own, new Groups(own, paths.base).withHeadings(rows), lead);
    return rows.length > 0 ? [[paths.base, texts.base, text] as const] : [];
  });
}

/** Adds the accepted lines to the agent's base, so that its machine no longer counts them as the agent's changes. */
function basePatches(layer: Layer, items: readonly Item[]): Patch[] {
  const [live, rows] = [layer.live, rowsOf(items)];
  if (!live) return [];
  const { paths, texts } = live.origins?.[0] ?? live;
  if (has(items, 'delete')) return [patchOf(paths.base, texts.base, undefined)];
  const bases = rows.length > 0 ? basesWith(live, sure(layer.groups).withHeadings(rows), leadFor(layer, items)) : [];
  const isRenamed = ([path]: (typeof bases)[number]): boolean => has(items, 'rename') && path === paths.base;
  const renamed = has(items, 'rename')
    ? [
        patchOf(paths.base, texts.base, undefined),
        patchOf(paths.work, undefined, bases.find(isRenamed)?.[2] ?? texts.base),
      ]
    : [];
  return [...renamed, ...bases.flatMap((each) => (isRenamed(each) ? [] : patchOf(...each)))];
}

function keptOf(layer: Layer, items: readonly Item[]): Hold[] {
  const text = items.some((item) => item.change.heldBecause === 'block') ? layer.approved : acceptedText(layer, items);
  if (text === layer.approved) return [];
  const origin = shortHash(
    items.map((item) => item.change.id),
    layer.approved,
  );
  return [
    holdOf(
      origin,
      items.length === 1 && items[0]?.rows.some((row) => row.held) ? 'conflict' : 'undone',
      patchOf(layer.path, layer.approved, text),
    ),
  ];
}

/** Writes the new approved text to its fleet file. The two differ only if someone pasted a boot block into the file. */
function editsFor(layer: Layer, items: readonly Item[], fleet: FleetFiles, approved: string | undefined): Edits {
  if (items.some((item) => item.change.heldBecause === 'block')) {
    throw new StewardError(
      'refused',
      'An edit inside the boot block cannot be accepted: Steward writes that block afresh.',
      'Reject it to dismiss it, and make the edit in the shared file that the line comes from.',
    );
  }
  const text = replay(layer.approved, approved, fleet.files[layer.source]) ?? null;
  if (!has(items, 'rename')) return { [layer.source]: text };
  return { [layer.source]: null, [renamedSource(layer.source, layer.path)]: text };
}

function accept(layer: Layer, items: readonly Item[], fleet: FleetFiles): Outcome {
  // A held change is only added to the fleet. The machine drops the held copy, and gets the text with the deployment.
  const held = items.filter((item) => item.change.held);
  const live = items.filter((item) => !item.change.held);
  return {
    edits: editsFor(layer, items, fleet, acceptedText(layer, items)),
    effects: {
      ...NO_EFFECTS,
      base: live.length > 0 ? basePatches(layer, live) : [],
      verdicts: [...verdictsAgainst(layer, held), ...verdictsOnWipes(layer, items)],
      kept: [...keptOf(layer, held), ...items.flatMap(({ wipes = [] }) => wipes.map(({ hold }) => hold))],
    },
  };
}

/** If `edits` is given, the steward's own text replaces the agent's. */
const reject = (layer: Layer, items: readonly Item[], edits: Edits = {}): Outcome => ({
  edits,
  effects: {
    ...NO_EFFECTS,
    verdicts: [...verdictsAgainst(layer, items), ...verdictsToUnwipe(layer, items)],
    kept: keptOf(layer, items),
  },
});

function share(layer: Layer, items: readonly Item[], fleet: FleetFiles): Outcome {
  const shared = { [SHARED_MEMORY]: sharedWith(fleet, items) };
  const replaced = new Set(rowsOf(items).filter((row) => row.approved));
  const own = replaced.size > 0 ? editsFor(layer, items, fleet, take(sure(layer.merge), replaced).text) : {};
  return reject(layer, items, { ...shared, ...own });
}

/** Applies one review action to some of the changes in one layer. */
export function outcomeOf(layer: Layer, items: readonly Item[], fleet: FleetFiles, ruling: Ruling): Outcome {
  const instead = (text: string | undefined): Outcome => reject(layer, items, editsFor(layer, items, fleet, text));
  if (ruling.action === 'accept')
    return ruling.edited === undefined
      ? accept(layer, items, fleet)
      : instead(editedText(sure(items[0]), ruling.edited));
  if (ruling.action === 'both') return instead(textWithBoth(layer, items));
  return ruling.action === 'share' ? share(layer, items, fleet) : reject(layer, items);
}

const together = (outcomes: readonly Outcome[]): Outcome => ({
  edits: Object.fromEntries(outcomes.flatMap((outcome) => Object.entries(outcome.edits))),
  effects: {
    ...NO_EFFECTS,
    base: outcomes.flatMap(({ effects }) => effects.base),
    verdicts: outcomes.flatMap(({ effects }) => effects.verdicts),
    kept: outcomes.flatMap(({ effects }) => effects.kept),
  },
});

/** The agent may have written a held change again. Its live copy has the endings on disk, and resolves the hold too. */
function preferringLive(items: readonly Item[]): Item[] {
  const liveIds = new Set(items.flatMap(({ layer, change }) => (layer.hold ? [] : change.id)));
  return items.filter(({ layer, change }) => !layer.hold || !liveIds.has(change.id));
}

/** Applies a review action to those of one agent's changes that `isChosen` selects. */
export function decide(
  standing: Standing,
  fleet: FleetFiles,
  isChosen: (item: Item) => boolean,
  ruling: Ruling,
): Outcome {
  const outcomes: Outcome[] = [];
  const isPlainAccept = ruling.action === 'accept' && ruling.edited === undefined;
  const done = new Set<string>();
  const decided: Item[] = [];
  let [now, files, rowsAtFirst] = [standing, fleet, 0];
  // Each round handles one layer per file, so that the next layer sees the text that this one produced.
  for (let more = true; more;) {
    const inbox = inboxOf(now, files);
    rowsAtFirst ||= rowsOf(inbox).length;
    const chosen = inbox.filter(isChosen);
    const byLayer = groupBy(isPlainAccept ? preferringLive(chosen) : chosen, (item) => item.layer);
    const touched = new Set<string>();
    const round: Outcome[] = [];
    more = false;
    for (const [layer, items] of byLayer) {
      const name = layer.hold?.id ?? layer.path;
      if (done.has(name)) continue;
      const bases = (layer.live?.origins ?? []).map(({ paths }) => paths.base);
      const edited = ruling.action === 'share' ? SHARED_MEMORY : layer.source;
      const targets = ruling.action === 'reject' ? [] : [edited, ...bases];
      more ||= targets.some((target) => touched.has(target));
      if (targets.some((target) => touched.has(target))) continue;
      done.add(name);
      for (const item of items) decided.push(item);
      for (const target of targets) touched.add(target);
      round.push(outcomeOf(layer, items, files, ruling));
    }
    const outcome = together(round);
    outcomes.push(outcome);
    now = { ...now, decided: withEffects(now.decided, outcome.effects) };
    files = { blockModes: fleet.blockModes, files: withEdits(files.files, outcome.edits) };
  }
  // Among many identical headings and lines, a line accepted alone may not be matched, and would return forever.
  const ids = new Set(decided.flatMap(({ change }) => (change.kind === 'edit' ? [change.id] : [])));
  const left = ruling.action === 'accept' ? inboxOf(now, files) : [];
  const stuck = rowsOf(left).length >= rowsAtFirst ? left.find(({ change }) => ids.has(change.id)) : undefined;
  if (stuck) {
    throw new StewardError(
      'refused',
      `A change to ${stuck.change.path} cannot be accepted by itself, because its lines and their headings repeat.`,
      'Accept that file’s changes together, or decide the others first.',
    );
  }
  return together(outcomes);
}
