// Adds to each change in the inbox its flags, its size and the run of entries it is in. Sorts the riskiest first.
import { groupBy } from '../../base/collections.ts';
import { once } from '../../base/memoize.ts';
import { shortHash } from '../../base/text/hash.ts';
import { getHeadingTitle } from '../../base/text/markdown.ts';
import { compareNatural } from '../../base/text/sort.ts';
import { parseDoc } from '../../base/text/units.ts';
import { SimilarLineIndex } from '../../documents/flags/similar-lines.ts';
import { bootForecast, buildForecast, isTextInBlock } from '../../preview/boot/forecast.ts';
import { buildAgentBootInput, type AgentBootInput } from '../../preview/boot/input.ts';
import { isAttempted, measureText } from '../../runtimes/common/boot/boot.ts';
import { isInSubfolder } from '../../runtimes/common/boot/host.ts';
import { getPolicy } from '../../sync/fleet/policies.ts';
import type { FleetFiles } from '../../sync/fleet/render.ts';
import type { MergeRow } from '../../sync/merge/rows.ts';
import type { AnnotatedChange } from '../../sync/steward/change.ts';
import { CHANGE_FLAGS } from '../../sync/steward/flag.ts';
import { buildNextDeployment, type AgentSyncState } from '../../sync/steward/next-deployment.ts';
import { createCollapseCheck } from './collapse.ts';
import { classifyDifference } from './differences.ts';
import { collectEvidence, type ApprovedLine } from './evidence.ts';
import { dedupeItems, getIncomingRows, getOutgoingRows, type EditLayer, type InboxItem } from './inbox.ts';
import { createRejectionLookup, type PastRejection } from './past-rejections.ts';
import { findPinEvidence } from './pin-flags.ts';

/** What the changes are checked against. */
export interface AnnotationContext {
  readonly syncStates: readonly AgentSyncState[];
  readonly fleet: FleetFiles;
  readonly rejections: readonly PastRejection[];
  readonly today: string;
}

function indexApprovedLines(syncState: AgentSyncState, fleet: FleetFiles): SimilarLineIndex<ApprovedLine> {
  const files = Object.entries(buildNextDeployment(syncState, fleet).rendering.files);
  return new SimilarLineIndex(
    files
      .filter(([path]) => getPolicy(path, syncState.config.policies) !== 'log')
      .flatMap(([path, source]) =>
        parseDoc(source).units.flatMap(({ level, line, text }) => (level ? [] : { path, line, text })),
      ),
  );
}

function createSizeMeasurer(input: AgentBootInput): (item: InboxItem) => AnnotatedChange['size'] {
  const forecast = buildForecast(input, { editsMade: true });
  const { unit, bootFiles } = forecast.profile;
  const files = bootForecast(forecast, 'main').files.filter((file) => isAttempted(file) || file.status === 'missing');
  const loaded = new Set(files.map(({ name }) => name));
  const measureRows = (rows: readonly { readonly text: string }[]): number =>
    rows.reduce((sum, { text }) => sum + measureText(unit, text) + 1, 0);
  const loads = (path: string): boolean =>
    loaded.has(path) || bootFiles.includes(path) || isTextInBlock(forecast, path);
  return ({ change: { kind, path, renamedFrom }, rows, layer, wipes = [] }) => {
    const lostSize = measureRows(wipes.flatMap((wipe) => wipe.lost));
    const size = measureText(unit, kind === 'delete' || kind === 'rename' ? (layer.approved ?? '') : '');
    // A runtime loads files by name, so a rename can add the whole file to the boot or remove it.
    if (renamedFrom) {
      const delta = size * (Number(loads(path)) - Number(loads(renamedFrom)));
      return { delta, unit, loads: loads(path) || loads(renamedFrom) };
    }
    const growth = kind === 'delete' ? -size : measureRows(getIncomingRows(rows)) - measureRows(getOutgoingRows(rows));
    return { delta: growth - lostSize, unit, loads: loads(path) };
  };
}

const MIN_BLOCK_ENTRIES = 3;

/** New entries that were written together, and are usually decided together. */
interface EntryRun {
  /** The new heading that it starts with, or else the heading above it. */
  readonly title: string;
  readonly level: number;
  readonly items: Set<InboxItem>;
}

function findEntryRuns({ merge }: EditLayer, items: readonly InboxItem[]): EntryRun[] {
  const additions = items.filter(({ change }) => change.kind === 'edit' && change.removed.length === 0);
  const itemByRow = new Map(additions.flatMap((item) => item.rows.map((row): [MergeRow, InboxItem] => [row, item])));
  const runs: EntryRun[] = [];
  let current: EntryRun | undefined;
  for (const row of merge?.rows ?? []) {
    if (row.change !== 'add' || !row.work) {
      current = undefined;
      continue;
    }
    const { level, under, text } = row.work;
    // A new file's title does not make the whole file one block, and a deeper heading does not end a block.
    if (!current || (level > 0 && (level <= current.level || current.level <= 1)))
      runs.push((current = { title: level ? text : under, level, items: new Set() }));
    const item = itemByRow.get(row);
    if (item) current.items.add(item);
  }
  return runs.filter((run) => run.items.size >= MIN_BLOCK_ENTRIES);
}

function findChangeBlocks(items: readonly InboxItem[]): Map<InboxItem, AnnotatedChange['block']> {
  const blocks = new Map<InboxItem, AnnotatedChange['block']>();
  for (const [layer, own] of groupBy(items, (item) => item.layer))
    for (const run of findEntryRuns(layer, own)) {
      // The id covers exactly these entries, so a script cannot decide on one that it has not seen.
      const id = shortHash([...run.items].map(({ change }) => change.id));
      const block = { id, title: getHeadingTitle(run.title) || layer.path };
      for (const item of run.items) blocks.set(item, block);
    }
  return blocks;
}

/** Whether a change needs a careful look. */
export const isUrgent = ({ flags, held, kind, size }: AnnotatedChange): boolean =>
  flags.length > 0 || held || kind === 'delete' || (kind === 'rename' && size.loads);

/** Lower is riskier. Held changes and deletions rank below `instruction`, and above the milder flags after it. */
function getRiskRank(change: AnnotatedChange): number {
  const [flag] = change.flags;
  const routineRank = CHANGE_FLAGS.length + (change.kind === 'edit' && change.removed.length > 0 ? 0 : 1);
  const rankWithoutFlags = isUrgent({ ...change, flags: [] }) ? CHANGE_FLAGS.indexOf('instruction') + 0.5 : routineRank;
  return Math.min(flag ? CHANGE_FLAGS.indexOf(flag) : Infinity, rankWithoutFlags);
}

/** Held changes come first, in the order they were held. The rest are sorted by file, with files in folders last. */
function byFile({ change: a }: InboxItem, { change: b }: InboxItem): number {
  if (a.held || b.held) return Number(b.held) - Number(a.held);
  return Number(isInSubfolder(a.path)) - Number(isInSubfolder(b.path)) || compareNatural(a.path, b.path);
}

export function annotateChanges(items: readonly InboxItem[], context: AnnotationContext): AnnotatedChange[] {
  const { fleet, rejections, today } = context;
  const findRejection = createRejectionLookup(rejections);
  const inputs = context.syncStates.map((syncState) => buildAgentBootInput(syncState, fleet, today));
  const pinFlags = inputs.flatMap((input) => findPinEvidence(input, items));
  const pinEvidence = groupBy(pinFlags, ([item]) => item.change.id);
  const blocks = findChangeBlocks(items);
  const byAgent = groupBy(dedupeItems(items), (item) => item.change.agent);

  const changes = context.syncStates.flatMap((syncState, at) => {
    const [own, input] = [byAgent.get(syncState.name), inputs[at]];
    if (!own || !input) return [];
    const measureItem = createSizeMeasurer(input);
    const isCollapsed = createCollapseCheck(input, own);
    const similarLines = once(() => indexApprovedLines(syncState, fleet));
    return own.toSorted(byFile).map((item): AnnotatedChange => {
      const { change } = item;
      const isLog = getPolicy(change.path, syncState.config.policies, change.shared) === 'log';
      const evidence = [
        ...collectEvidence(item, findRejection(change), isLog ? undefined : similarLines()),
        ...(pinEvidence.get(change.id) ?? []).map(([, each]) => each),
      ].toSorted((a, b) => CHANGE_FLAGS.indexOf(a.flag) - CHANGE_FLAGS.indexOf(b.flag));
      const flags = [...new Set(evidence.map(({ flag }) => flag))];
      const facts = { ...change, ...classifyDifference(item), flags, evidence, size: measureItem(item) };
      return { ...facts, collapsed: isCollapsed(item, facts), block: blocks.get(item) };
    });
  });
  return changes.toSorted((a, b) => getRiskRank(a) - getRiskRank(b));
}
