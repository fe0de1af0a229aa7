import { diffArrays } from 'diff';
import { sure } from '../errors.ts';
import { SHARED_FOLDER } from '../fleet/layout.ts';
import { policyFor } from '../fleet/policies.ts';
import { homeFor, type FleetFiles, type Rendering } from '../fleet/render.ts';
import { layOver } from '../sync/apply.ts';
import { holdMerge, type Hold } from '../sync/holds.ts';
import { take } from '../sync/layout.ts';
import type { FileMerge } from '../sync/merge-files.ts';
import type { Merge, Row } from '../sync/rows.ts';
import { unsentFor, type Standing } from '../sync/steward.ts';
import { shortHash } from '../text/hash.ts';
import { unitTexts } from '../text/units.ts';
import type { Change } from './change.ts';
import { Groups } from './groups.ts';
import { wipeOf, type Wipe } from './wipe.ts';

/** One set of edits laid over one approved file: the agent's live ones, or those of one hold. */
export interface Layer {
  /** The file's path in the workspace, and the fleet's file that an accepted change goes to. */
  readonly path: string;
  readonly source: string;
  readonly approved: string | undefined;
  readonly live?: FileMerge;
  readonly hold?: Hold;
  readonly merge?: Merge;
  readonly groups?: Groups;
}

/** A change with what it takes to decide it. A file's deletion or rename has no rows. */
export interface Item {
  readonly change: Change;
  readonly layer: Layer;
  readonly rows: readonly Row[];
  readonly wipe?: Wipe | undefined;
}

const isFenced = (text: string): boolean => text.includes('\n');
const physical = (texts: readonly string[]): string[] =>
  texts.flatMap((text) => text.split('\n')).filter((line) => line.trim() !== '');

/** The rows that a change takes out of the approved text. A held line would take out its rival. */
export const outgoing = (rows: readonly Row[]): Row[] =>
  rows.flatMap((row) => (row.approved ? [row] : row.held && row.replaces ? [row.replaces] : []));
export const incoming = (rows: readonly Row[]): Row[] => rows.filter((row) => !row.approved);

function differingLines(removed: readonly string[], added: readonly string[]): Pick<Change, 'removed' | 'added'> {
  const lines = { removed: physical(removed), added: physical(added) };
  const parts =
    removed.some(isFenced) && added.some(isFenced)
      ? diffArrays(lines.removed, lines.added, { maxEditLength: 2_000 })
      : undefined;
  if (!parts?.some((part) => part.added || part.removed)) return lines;
  return {
    removed: parts.flatMap((part) => (part.removed ? part.value : [])),
    added: parts.flatMap((part) => (part.added ? part.value : [])),
  };
}

/** The heading as the workspace has it, so that deciding on the heading itself does not change the ids under it. */
function headingOf(rows: readonly Row[], renamed: ReadonlyMap<string, string>): string {
  const [added] = incoming(rows);
  if (added) return sure(added.work).under;
  const { under } = sure(rows[0]?.base);
  return renamed.get(under) ?? under;
}

function wipeIn({ merge, approved }: Layer, changed: readonly Row[]): Wipe | undefined {
  if (!merge || !changed.some((row) => row.change === 'remove')) return undefined;
  return wipeOf(approved, take(merge, new Set(changed.filter((row) => !row.held))).text);
}

function itemsOf(agent: string, layer: Layer, wholeFile: boolean): Item[] {
  const { path, live, hold, merge, groups } = layer;
  const item = (
    kind: Change['kind'],
    rows: readonly Row[],
    heading: string,
    removed: readonly string[],
    added: readonly string[],
  ): Item => {
    const displaced = live?.displaced ? (merge ? 'deleted' : 'conflict') : undefined;
    const heldBecause = hold?.cause ?? displaced ?? (rows.some((row) => row.held) ? 'conflict' : undefined);
    const renamedFrom = kind === 'rename' ? live?.paths.approved : undefined;
    const id = shortHash(agent, path, kind, heldBecause === 'block', renamedFrom, heading, removed, added);
    const lines =
      kind === 'move' ? { removed: physical(removed), added: physical(added) } : differingLines(removed, added);
    const shared = layer.source.startsWith(SHARED_FOLDER);
    return {
      layer,
      rows,
      change: {
        id,
        agent,
        path,
        kind,
        renamedFrom,
        heading,
        ...lines,
        held: Boolean(heldBecause),
        heldBecause,
        shared,
      },
    };
  };

  if (live?.change === 'delete' || hold?.after === null)
    return [
      { ...item('delete', [], '', unitTexts(layer.approved ?? ''), []), wipe: wipeOf(layer.approved, undefined) },
    ];
  const changed = merge?.rows.filter((row) => row.change) ?? [];
  const renamed = new Map(
    changed.flatMap((row) => (row.work?.level && row.replaces ? [[row.replaces.text, row.text]] : [])),
  );
  const ofRows = (rows: readonly Row[], heading = headingOf(rows, renamed)): Item => {
    const kind = wholeFile ? 'create' : rows.every((row) => row.change === 'move') ? 'move' : 'edit';
    const texts = (some: readonly Row[]): string[] => some.map((row) => row.text);
    return item(kind, rows, heading, texts(outgoing(rows)), texts(incoming(rows)));
  };
  const asOne = wholeFile || hold?.cause === 'conflict' || hold?.cause === 'block';
  const wipe = asOne ? undefined : wipeIn(layer, changed);
  // A wipe is one accident, not hundreds of removals.
  const lineItems = wipe
    ? [
        {
          ...ofRows(
            changed.filter((row) => !row.held),
            '',
          ),
          wipe,
        },
        ...changed.filter((row) => row.held).map((row) => ofRows([row])),
      ]
    : (asOne && changed.length > 0 ? [changed] : (groups?.all ?? [])).map((rows) => ofRows(rows));
  return live?.change === 'rename' ? [item('rename', [], '', [], []), ...lineItems] : lineItems;
}

function layerOf(
  agent: string,
  rendering: Rendering,
  approvedPath: string,
  parts: Pick<Layer, 'path' | 'live' | 'hold' | 'merge'>,
): Layer {
  return {
    ...parts,
    source: rendering.sources[approvedPath] ?? homeFor(agent, parts.path),
    approved: rendering.files[approvedPath],
    groups: parts.merge && new Groups(parts.merge, parts.path),
  };
}

/** The changes still laid over the fleet once every deployment, sent or not, has reached the agent. It is derived, never queued. */
export function inboxOf(standing: Standing, fleet: FleetFiles): Item[] {
  const { name, expected, adopting } = standing;
  const { deployment, rendering } = unsentFor(standing, fleet);
  const { merges, holds } = layOver(expected, deployment);

  const held = holds.flatMap((hold) => {
    const merge = hold.after === null ? undefined : holdMerge(hold, rendering.files[hold.path]);
    return itemsOf(name, layerOf(name, rendering, hold.path, { path: hold.path, hold, merge }), false);
  });
  const live = merges.flatMap((file) => {
    if (!file.merge && !file.change) return [];
    const layer = layerOf(name, rendering, file.paths.approved, { path: file.path, live: file, merge: file.merge });
    return itemsOf(name, layer, adopting && layer.approved === undefined && !file.displaced);
  });
  return [...held, ...live];
}

/** Only plain additions to an agent's own logs can be taken in unasked. Moving a file in among the logs does not make it one. */
export const isRoutineLog = ({ change, layer }: Item, standing: Standing): boolean =>
  change.kind === 'edit' &&
  change.removed.length === 0 &&
  !change.held &&
  Object.values(layer.live?.paths ?? {}).every(
    (path) => policyFor(path, standing.config.policies, change.shared) === 'log',
  );

/** Each change once. */
export const changesOf = (items: readonly Item[]): Change[] => [
  ...new Map(items.map(({ change }) => [change.id, change])).values(),
];
