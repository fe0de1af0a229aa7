// Adds to each change in the inbox what helps to decide on it: its flags, reach and size, and whether it is collapsed.
import { groupBy } from '../../base/collections.ts';
import type { Reach } from '../../base/paths/file-kinds.ts';
import { bootForecast, buildForecast, isTextInBlock } from '../../preview/boot/forecast.ts';
import { buildAgentBootInput, type AgentBootInput } from '../../preview/boot/input.ts';
import { createReachLookup, type ReachLookup } from '../../preview/boot/reach.ts';
import { isAttempted, measureText } from '../../runtimes/common/boot/boot.ts';
import type { FleetFiles } from '../../sync/fleet/render.ts';
import type { AnnotatedChange, Change } from '../../sync/steward/change.ts';
import { CHANGE_FLAGS } from '../../sync/steward/flag.ts';
import type { AgentSyncState } from '../../sync/steward/next-deployment.ts';
import { findChangeBlocks } from './blocks.ts';
import { createCollapseCheck } from './collapse.ts';
import { classifyDifference } from './differences.ts';
import { createEvidenceCollector } from './evidence.ts';
import { dedupeItems, getIncomingRows, getOutgoingRows, type InboxItem } from './inbox.ts';
import { createRejectionLookup, type PastRejection } from './past-rejections.ts';
import { findPinEvidence } from './pin-flags.ts';
import { createPinnedCheck } from './pinned.ts';

/** What it takes to work out the reach of each agent's files. */
export interface ReachContext {
  readonly syncStates: readonly AgentSyncState[];
  readonly fleet: FleetFiles;
  readonly today: string;
}

/** What the changes are checked against. */
interface AnnotationContext extends ReachContext {
  readonly rejections: readonly PastRejection[];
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

/** A rename or a move has the reach of whichever of its two files reaches further. */
function getChangeReach({ path, renamedFrom, movedFrom, movedTo }: Change, getReach: ReachLookup): Reach {
  const reaches = [path, renamedFrom, movedFrom, movedTo].flatMap((each) => (each ? getReach(each).reach : []));
  return reaches.includes('boots') ? 'boots' : reaches.includes('steers') ? 'steers' : 'note';
}

export function annotateChanges(items: readonly InboxItem[], context: AnnotationContext): AnnotatedChange[] {
  const { fleet, rejections, today } = context;
  const findRejection = createRejectionLookup(rejections);
  const inputs = context.syncStates.map((syncState) => buildAgentBootInput(syncState, fleet, today));
  const pinFlags = inputs.flatMap((input) => findPinEvidence(input, items));
  const pinEvidence = groupBy(pinFlags, ([item]) => item.change.id);
  const blocks = findChangeBlocks(items);
  const byId = groupBy(items, ({ change }) => change.id);
  const byAgent = groupBy(dedupeItems(items), (item) => item.change.agent);

  return context.syncStates.flatMap((syncState, at) => {
    const [own, input] = [byAgent.get(syncState.name), inputs[at]];
    if (!own || !input) return [];
    const getReach = createReachLookup(syncState, fleet, today);
    const isPinned = createPinnedCheck(syncState.config.pins);
    const measureItem = createSizeMeasurer(input);
    const isCollapsed = createCollapseCheck(input, own);
    const collectEvidence = createEvidenceCollector(syncState, fleet, today, findRejection);
    return own.map((item): AnnotatedChange => {
      const { change } = item;
      const evidence = [
        ...collectEvidence(item),
        ...(pinEvidence.get(change.id) ?? []).map(([, each]) => each),
      ].toSorted((a, b) => CHANGE_FLAGS.indexOf(a.flag) - CHANGE_FLAGS.indexOf(b.flag));
      const flags = [...new Set(evidence.map(({ flag }) => flag))];
      const pinned = (byId.get(change.id) ?? []).some(isPinned);
      const reach = getChangeReach(change, getReach);
      const facts = { ...change, ...classifyDifference(item), flags, evidence, size: measureItem(item), reach, pinned };
      return { ...facts, collapsed: isCollapsed(item, facts), block: blocks.get(item) };
    });
  });
}
