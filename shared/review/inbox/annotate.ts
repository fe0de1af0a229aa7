// Adds flags, size and block to each change in the inbox, and sorts the riskiest changes first.
import { groupBy } from '../../base/collections.ts';
import { once } from '../../base/memoize.ts';
import { compareNatural } from '../../base/text/sort.ts';
import { parseDoc } from '../../base/text/units.ts';
import { SimilarLineIndex } from '../../documents/flags/similar-lines.ts';
import { bootForecast, buildForecast, getCarriedState } from '../../preview/boot/forecast.ts';
import { buildAgentBootInput, type AgentBootInput } from '../../preview/boot/input.ts';
import { isAttempted, measureText } from '../../runtimes/common/boot/boot.ts';
import { isInSubfolder } from '../../runtimes/common/boot/host.ts';
import { getPolicy } from '../../sync/fleet/policies.ts';
import type { FleetFiles } from '../../sync/fleet/render.ts';
import type { AnnotatedChange } from '../../sync/steward/change.ts';
import { CHANGE_FLAGS } from '../../sync/steward/flag.ts';
import { buildNextDeployment, type AgentSyncState } from '../../sync/steward/next-deployment.ts';
import { findChangeBlocks } from './blocks.ts';
import { collectEvidence, type ApprovedLine } from './evidence.ts';
import { dedupeItems, getIncomingRows, getOutgoingRows, type InboxItem } from './inbox.ts';
import { createRejectionLookup, type PastRejection } from './past-rejections.ts';
import { findPinEvidence } from './pin-flags.ts';

/** What the changes are checked against. */
export interface AnnotationContext {
  readonly standings: readonly AgentSyncState[];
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
  const forecast = buildForecast(input, { owedMade: true });
  const { unit, bootFiles } = forecast.profile;
  const files = bootForecast(forecast, 'main').files.filter((file) => isAttempted(file) || file.status === 'missing');
  const loaded = new Set(files.map(({ name }) => name));
  const measureRows = (rows: readonly { readonly text: string }[]): number =>
    rows.reduce((sum, { text }) => sum + measureText(unit, text) + 1, 0);
  const loads = (path: string): boolean =>
    loaded.has(path) || bootFiles.includes(path) || ['full', 'rules'].includes(getCarriedState(forecast, path) ?? '');
  return ({ change: { kind, path, renamedFrom }, rows, layer, wipes = [] }) => {
    const lost = measureRows(wipes.flatMap((wipe) => wipe.lost));
    const whole = measureText(unit, kind === 'delete' || kind === 'rename' ? (layer.approved ?? '') : '');
    // A runtime loads files by name, so a rename can add the whole file to the boot or remove it.
    if (renamedFrom) {
      const delta = whole * (Number(loads(path)) - Number(loads(renamedFrom)));
      return { delta, unit, loads: loads(path) || loads(renamedFrom) };
    }
    const growth = kind === 'delete' ? -whole : measureRows(getIncomingRows(rows)) - measureRows(getOutgoingRows(rows));
    return { delta: growth - lost, unit, loads: loads(path) };
  };
}

/** Whether a change needs a careful look. */
export const isUrgent = ({ flags, held, kind, size }: AnnotatedChange): boolean =>
  flags.length > 0 || held || kind === 'delete' || (kind === 'rename' && size.loads);

/** Lower is riskier. Held changes and deletions rank after the flags for harm, and before the flags for clutter. */
function getRiskRank(change: AnnotatedChange): number {
  const [flag] = change.flags;
  const routine = CHANGE_FLAGS.length + (change.kind === 'edit' && change.removed.length > 0 ? 0 : 1);
  const unflagged = isUrgent({ ...change, flags: [] }) ? CHANGE_FLAGS.indexOf('instruction') + 0.5 : routine;
  return Math.min(flag ? CHANGE_FLAGS.indexOf(flag) : Infinity, unflagged);
}

/** Held changes come first, in the order they were held. The rest are sorted by file, with files in folders last. */
function byFile({ change: a }: InboxItem, { change: b }: InboxItem): number {
  if (a.held || b.held) return Number(b.held) - Number(a.held);
  return Number(isInSubfolder(a.path)) - Number(isInSubfolder(b.path)) || compareNatural(a.path, b.path);
}

export function annotateChanges(items: readonly InboxItem[], context: AnnotationContext): AnnotatedChange[] {
  const { fleet, rejections, today } = context;
  const findRejection = createRejectionLookup(rejections);
  const inputs = context.standings.map((syncState) => buildAgentBootInput(syncState, fleet, today));
  const pinEvidence = groupBy(
    inputs.flatMap((input) => findPinEvidence(input, items)),
    ([item]) => item.change.id,
  );
  const blocks = findChangeBlocks(items);
  const byAgent = groupBy(dedupeItems(items), (item) => item.change.agent);

  const changes = context.standings.flatMap((syncState, at) => {
    const [own, input] = [byAgent.get(syncState.name), inputs[at]];
    if (!own || !input) return [];
    const measureItem = createSizeMeasurer(input);
    const similarLines = once(() => indexApprovedLines(syncState, fleet));
    return own.toSorted(byFile).map((item): AnnotatedChange => {
      const { change } = item;
      const isLog = getPolicy(change.path, syncState.config.policies, change.shared) === 'log';
      const evidence = [
        ...collectEvidence(item, findRejection(change), isLog ? undefined : similarLines()),
        ...(pinEvidence.get(change.id) ?? []).map(([, found]) => found),
      ].toSorted((a, b) => CHANGE_FLAGS.indexOf(a.flag) - CHANGE_FLAGS.indexOf(b.flag));
      return {
        ...change,
        flags: [...new Set(evidence.map(({ flag }) => flag))],
        evidence,
        size: measureItem(item),
        block: blocks.get(item),
      };
    });
  });
  return changes.toSorted((a, b) => getRiskRank(a) - getRiskRank(b));
}
