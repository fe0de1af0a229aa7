import { StewardError, sure } from '../errors.ts';
import { withEdits, type Edits } from '../files/paths.ts';
import type { FleetFiles } from '../fleet/render.ts';
import { groupBy } from '../group-by.ts';
import { holdOf, type Hold } from '../sync/holds.ts';
import { take } from '../sync/layout.ts';
import { patchOf, replay, type Patch } from '../sync/patch.ts';
import { rebase } from '../sync/rebase.ts';
import type { Row } from '../sync/rows.ts';
import type { Standing } from '../sync/steward.ts';
import { verdictOn, type Verdict } from '../sync/verdicts.ts';
import { shortHash } from '../text/hash.ts';
import { usualEnding, type Range } from '../text/lines.ts';
import { fieldName } from '../text/units.ts';
import { textWithBoth } from './both.ts';
import { editedRows } from './context.ts';
import { NO_DECISION, withDecision, type Decision } from './decision.ts';
import { inboxOf, incoming, type Item, type Layer } from './inbox.ts';
import { SHARED_MEMORY, sharedWith } from './share.ts';

/** `both` keeps the approved lines and takes the agent's new ones. `share` moves the new ones into shared memory. */
export type Ruling =
  { readonly action: 'accept'; readonly edited?: string } | { readonly action: 'reject' | 'both' | 'share' };

/** What a ruling changes in the fleet's files, and what it leaves for the next deployment. */
export interface Outcome {
  readonly edits: Edits;
  readonly decision: Decision;
}

const rowsOf = (items: readonly Item[]): Row[] => items.flatMap((item) => item.rows);
const has = (items: readonly Item[], kind: 'delete' | 'rename'): boolean =>
  items.some((item) => item.change.kind === kind);

/** The approved text with an item taken in, and the part of it that the steward may edit. */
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
  return text.slice(0, span.from) + edited.trimEnd().replace(/\r?\n/g, usualEnding(text)) + text.slice(span.to);
}

function acceptedText(layer: Layer, items: readonly Item[]): string | undefined {
  if (has(items, 'delete')) return undefined;
  const rows = rowsOf(items);
  return rows.length > 0 ? take(sure(layer.merge), sure(layer.groups).withHeadings(rows)).text : layer.approved;
}

/** Takes the agent's lines off its disk, or off its list of holds. */
function verdictsAgainst({ path, merge, hold }: Layer, items: readonly Item[]): Verdict[] {
  const onLines = items.flatMap(({ change, rows }) =>
    rows.map((row): Verdict => {
      const side = row.approved ? 'base' : 'work';
      const verdict = verdictOn(path, sure(row.change), sure(merge)[side], sure(row[side]));
      // A conflict that was only predicted may not arise, and then the agent's wording is live, under whatever heading.
      return change.heldBecause === 'conflict' && !fieldName(row.text)
        ? { path, kind: verdict.kind, text: row.text }
        : verdict;
    }),
  );
  const onFile = (['delete', 'rename'] as const)
    .filter((kind) => has(items, kind))
    .map((kind) => ({ path, kind, text: '' }));
  return [...onLines, ...onFile].map((verdict) => ({ ...verdict, hold: hold?.id }));
}

/** The same lines taken into the agent's base, so that its machine no longer counts them as its own changes. */
function basePatches(layer: Layer, items: readonly Item[]): Patch[] {
  const { paths, texts, verdicts } = sure(layer.live);
  if (has(items, 'delete')) return [patchOf(paths.base, texts.base, undefined)];
  let text = texts.base;
  const rows = rowsOf(items);
  if (rows.length > 0) {
    const nameOf = (row: Row): string => (row.approved ? `base ${row.base?.index}` : `work ${row.work?.index}`);
    const names = new Set([...sure(layer.groups).withHeadings(rows)].map(nameOf));
    const own = rebase(texts.base ?? '', sure(texts.work), texts.base ?? '', { verdicts });
    text = take(own, new Set(own.rows.filter((row) => row.change && names.has(nameOf(row))))).text;
  }
  if (has(items, 'rename')) return [patchOf(paths.base, texts.base, undefined), patchOf(paths.work, undefined, text)];
  return text === texts.base ? [] : [patchOf(paths.base, texts.base, text)];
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

/** `instead` is the file as the steward wants it, where that is not simply with the agent's changes taken in. */
function accept(layer: Layer, items: readonly Item[], fleet: FleetFiles, instead?: string): Outcome {
  if (items.some((item) => item.change.heldBecause === 'block')) {
    throw new StewardError(
      'refused',
      'An edit inside the boot block cannot be accepted: Steward writes that block afresh.',
      'Reject it to dismiss it, and make the edit in the shared file that the line comes from.',
    );
  }
  // The fleet's file differs from the approved text only where someone pasted a boot block into it.
  const text = replay(layer.approved, instead ?? acceptedText(layer, items), fleet.files[layer.source]) ?? null;
  const folder = layer.source.slice(0, -(layer.live?.paths.approved ?? layer.path).length);
  const edits = has(items, 'rename') ? { [layer.source]: null, [folder + layer.path]: text } : { [layer.source]: text };

  // A held change goes into the fleet alone: the agent's copy is dropped, and the fleet's arrives in its place.
  const held = items.filter((item) => item.change.held);
  const live = items.filter((item) => !item.change.held);
  // From here on the fleet says where accepted lines stand, wherever the machine has put them meanwhile.
  const placed = live.length > 0 && layer.groups ? incoming([...layer.groups.withHeadings(rowsOf(live))]) : [];
  return {
    edits,
    decision: {
      ...NO_DECISION,
      base: live.length > 0 ? basePatches(layer, live) : [],
      altered: instead !== undefined,
      verdicts: [
        ...verdictsAgainst(layer, held),
        ...placed.map((row): Verdict => ({ path: layer.path, kind: 'move', text: row.text })),
      ],
      kept: keptOf(layer, instead === undefined ? held : items),
    },
  };
}

const reject = (layer: Layer, items: readonly Item[]): Outcome => ({
  edits: {},
  decision: { ...NO_DECISION, verdicts: verdictsAgainst(layer, items), kept: keptOf(layer, items) },
});

function share(layer: Layer, items: readonly Item[], fleet: FleetFiles): Outcome {
  const edits = { [SHARED_MEMORY]: sharedWith(fleet, items) };
  const replaced = new Set(rowsOf(items).filter((row) => row.approved));
  const own =
    replaced.size > 0 ? accept(layer, items, fleet, take(sure(layer.merge), replaced).text) : reject(layer, items);
  return { ...own, edits: { ...edits, ...own.edits } };
}

/** One ruling on some of one layer's changes. */
export function outcomeOf(layer: Layer, items: readonly Item[], fleet: FleetFiles, ruling: Ruling): Outcome {
  if (ruling.action === 'accept')
    return accept(
      layer,
      items,
      fleet,
      ruling.edited === undefined ? undefined : editedText(sure(items[0]), ruling.edited),
    );
  if (ruling.action === 'both') return accept(layer, items, fleet, textWithBoth(layer, items));
  return ruling.action === 'share' ? share(layer, items, fleet) : reject(layer, items);
}

const together = (outcomes: readonly Outcome[]): Outcome => ({
  edits: Object.fromEntries(outcomes.flatMap((outcome) => Object.entries(outcome.edits))),
  decision: {
    ...NO_DECISION,
    base: outcomes.flatMap(({ decision }) => decision.base),
    altered: outcomes.some(({ decision }) => decision.altered) || undefined,
    verdicts: [
      ...new Map(
        outcomes.flatMap(({ decision }) => decision.verdicts).map((verdict) => [JSON.stringify(verdict), verdict]),
      ).values(),
    ],
    kept: outcomes.flatMap(({ decision }) => decision.kept),
  },
});

/**
 * A rejection that is underway may yet find a line that the agent moves back under its heading. If that line has been
 * accepted meanwhile, its absence is not the agent's doing, and it returns.
 */
function outlastingRejections({ underway }: Standing, accepted: readonly Item[]): Outcome {
  const taken = new Set(
    accepted.flatMap(({ layer, rows }) => incoming(rows).map(({ text }) => `${layer.path}\n${text}`)),
  );
  const verdicts = underway
    .filter(
      ({ kind, path, text, hold }) => kind === 'add' && !hold && !fieldName(text) && taken.has(`${path}\n${text}`),
    )
    .map(({ path, text }): Verdict => ({ path, kind: 'remove', text }));
  return { edits: {}, decision: { ...NO_DECISION, verdicts } };
}

/** Rules on one agent's changes that `isChosen` picks. */
export function decide(
  standing: Standing,
  fleet: FleetFiles,
  isChosen: (item: Item) => boolean,
  ruling: Ruling,
): Outcome {
  const outcomes: Outcome[] = [];
  const done = new Set<string>();
  const decided: Item[] = [];
  let [now, files] = [standing, fleet];
  // Layers over one file go one a round, each on the text that the last one left.
  for (let more = true; more;) {
    const byLayer = groupBy(inboxOf(now, files).filter(isChosen), (item) => item.layer);
    const touched = new Set<string>();
    const round: Outcome[] = [];
    more = false;
    for (const [layer, items] of byLayer) {
      const name = layer.hold?.id ?? layer.path;
      if (done.has(name)) continue;
      const target = ruling.action === 'share' ? SHARED_MEMORY : layer.source;
      more ||= touched.has(target);
      if (touched.has(target)) continue;
      done.add(name);
      for (const item of items) decided.push(item);
      touched.add(target);
      round.push(outcomeOf(layer, items, files, ruling));
    }
    const outcome = together(round);
    outcomes.push(outcome);
    now = { ...now, decided: withDecision(now.decided, outcome.decision) };
    files = { blockModes: fleet.blockModes, files: withEdits(files.files, outcome.edits) };
  }
  // Among many equal headings and lines, one line taken in by itself can still be matched to none, and would come again and again.
  const ids = new Set(decided.flatMap(({ change }) => (change.kind === 'edit' ? [change.id] : [])));
  const stuck = ruling.action !== 'reject' ? inboxOf(now, files).find(({ change }) => ids.has(change.id)) : undefined;
  if (stuck) {
    throw new StewardError(
      'refused',
      `A change to ${stuck.change.path} cannot be accepted by itself, because its lines and their headings repeat.`,
      'Accept that file’s changes together, or decide the others first.',
    );
  }
  return together(ruling.action === 'reject' ? outcomes : [...outcomes, outlastingRejections(standing, decided)]);
}
