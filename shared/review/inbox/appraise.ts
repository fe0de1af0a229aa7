// Adds flags, size and block to each change in the inbox, and sorts the riskiest changes first.
import { groupBy } from '../../base/group-by.ts';
import { once } from '../../base/memoize.ts';
import { naturally } from '../../base/text/order.ts';
import { parseDoc } from '../../base/text/units.ts';
import { Kin } from '../../documents/flags/kin.ts';
import { bootOf, carriedIn, forecastOf } from '../../preview/boot/forecast.ts';
import { agentSubject, type AgentSubject } from '../../preview/boot/subject.ts';
import { isTried, sizeIn } from '../../runtimes/common/boot/boot.ts';
import { isInFolder } from '../../runtimes/common/boot/host.ts';
import { policyFor } from '../../sync/fleet/policies.ts';
import type { FleetFiles } from '../../sync/fleet/render.ts';
import type { Appraised } from '../../sync/steward/change.ts';
import { FLAGS } from '../../sync/steward/flag.ts';
import { unsentFor, type Standing } from '../../sync/steward/steward.ts';
import { blocksOf } from './blocks.ts';
import { evictionsIn } from './evictions.ts';
import { evidenceIn, type ApprovedLine } from './evidence.ts';
import { incoming, outgoing, uniqueItems, type Item } from './inbox.ts';
import { rejectedAmong, type Rejection } from './rejection.ts';

/** What the changes are checked against. */
export interface Grounds {
  readonly standings: readonly Standing[];
  readonly fleet: FleetFiles;
  readonly rejections: readonly Rejection[];
  readonly today: string;
}

function kinOf(standing: Standing, fleet: FleetFiles): Kin<ApprovedLine> {
  const files = Object.entries(unsentFor(standing, fleet).rendering.files);
  return new Kin(
    files
      .filter(([path]) => policyFor(path, standing.config.policies) !== 'log')
      .flatMap(([path, source]) =>
        parseDoc(source).units.flatMap(({ level, line, text }) => (level ? [] : { path, line, text })),
      ),
  );
}

function sizerOf(subject: AgentSubject): (item: Item) => Appraised['size'] {
  const forecast = forecastOf(subject, { owedMade: true });
  const { unit, bootFiles } = forecast.profile;
  const files = bootOf(forecast, 'main').files.filter((file) => isTried(file) || file.status === 'missing');
  const loaded = new Set(files.map(({ name }) => name));
  const size = (rows: readonly { readonly text: string }[]): number =>
    rows.reduce((sum, { text }) => sum + sizeIn(unit, text) + 1, 0);
  const loads = (path: string): boolean =>
    loaded.has(path) || bootFiles.includes(path) || ['full', 'rules'].includes(carriedIn(forecast, path) ?? '');
  return ({ change: { kind, path, renamedFrom }, rows, layer, wipes = [] }) => {
    const lost = size(wipes.flatMap((wipe) => wipe.lost));
    const whole = sizeIn(unit, kind === 'delete' || kind === 'rename' ? (layer.approved ?? '') : '');
    // A runtime loads files by name, so a rename can add the whole file to the boot or remove it.
    if (renamedFrom)
      return {
        delta: whole * (Number(loads(path)) - Number(loads(renamedFrom))),
        unit,
        loads: loads(path) || loads(renamedFrom),
      };
    return {
      delta: (kind === 'delete' ? -whole : size(incoming(rows)) - size(outgoing(rows))) - lost,
      unit,
      loads: loads(path),
    };
  };
}

/** Whether a change needs a careful look. */
export const isUrgent = ({ flags, held, kind, size }: Appraised): boolean =>
  flags.length > 0 || held || kind === 'delete' || (kind === 'rename' && size.loads);

/** Lower is riskier. Held changes and deletions rank after the flags for harm, and before the flags for clutter. */
function rankOf(change: Appraised): number {
  const [flag] = change.flags;
  const routine = FLAGS.length + (change.kind === 'edit' && change.removed.length > 0 ? 0 : 1);
  const unflagged = isUrgent({ ...change, flags: [] }) ? FLAGS.indexOf('instruction') + 0.5 : routine;
  return Math.min(flag ? FLAGS.indexOf(flag) : Infinity, unflagged);
}

/** Held changes come first, in the order they were held. The rest are sorted by file, with files in folders last. */
function byFile({ change: a }: Item, { change: b }: Item): number {
  if (a.held || b.held) return Number(b.held) - Number(a.held);
  return Number(isInFolder(a.path)) - Number(isInFolder(b.path)) || naturally(a.path, b.path);
}

export function appraise(items: readonly Item[], { standings, fleet, rejections, today }: Grounds): Appraised[] {
  const rejected = rejectedAmong(rejections);
  const subjects = standings.map((standing) => agentSubject(standing, fleet, today));
  const evictions = groupBy(
    subjects.flatMap((subject) => evictionsIn(subject, items)),
    ([item]) => item.change.id,
  );
  const blocks = blocksOf(items);
  const byAgent = groupBy(uniqueItems(items), (item) => item.change.agent);

  const changes = standings.flatMap((standing, at) => {
    const [own, subject] = [byAgent.get(standing.name), subjects[at]];
    if (!own || !subject) return [];
    const sizeOf = sizerOf(subject);
    const kin = once(() => kinOf(standing, fleet));
    return own.toSorted(byFile).map((item): Appraised => {
      const { change } = item;
      const isLog = policyFor(change.path, standing.config.policies, change.shared) === 'log';
      const evidence = [
        ...evidenceIn(item, rejected(change), isLog ? undefined : kin()),
        ...(evictions.get(change.id) ?? []).map(([, eviction]) => eviction),
      ].toSorted((a, b) => FLAGS.indexOf(a.flag) - FLAGS.indexOf(b.flag));
      return {
        ...change,
        flags: [...new Set(evidence.map(({ flag }) => flag))],
        evidence,
        size: sizeOf(item),
        block: blocks.get(item),
      };
    });
  });
  return changes.toSorted((a, b) => rankOf(a) - rankOf(b));
}
