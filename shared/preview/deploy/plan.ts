// What a deployment would do to one agent, for the steward to review before sending it.
import { editsBetween, type Files } from '../../base/paths/paths.ts';
import { survivalOf, type SizeUnit } from '../../runtimes/common/boot/boot.ts';
import { shiftsBetween, type Booted, type BootShift } from '../../runtimes/common/boot/shifts.ts';
import { bootFrom, isUncertain } from '../../runtimes/common/boot/unseen.ts';
import { atVersion, doubtOf, profileFor } from '../../runtimes/runtimes.ts';
import { advance, planFor, withBootBlock } from '../../sync/protocol/machine.ts';
import type { Snapshot } from '../../sync/protocol/snapshot.ts';
import { differenceOf, type FileDifference } from '../../sync/steward/difference.ts';
import type { Unsent } from '../../sync/steward/steward.ts';
import { UNHEARD_NOTES, type Unheard } from '../../sync/steward/unheard.ts';
import { sourceOf } from '../boot/forecast.ts';
import { owedNote } from './delivery.ts';

export interface Plan {
  readonly files: readonly FileDifference[];
  readonly before: { readonly survival: number; readonly spent: number; readonly total: number | null };
  readonly after: Plan['before'];
  /** Steward cannot read every file that boots, so the survival figures are not reliable. */
  readonly isUnknown: boolean;
  readonly unit: SizeUnit;
  /** The files that load differently in the main session afterwards. */
  readonly shifts: readonly BootShift[];
  readonly notes: readonly string[];
}

export function planOf(expected: Snapshot, { deployment, rendering }: Unsent, today: string, unheard?: Unheard): Plan {
  const profile = profileFor(atVersion(deployment.runtime, expected.machine?.version?.value));
  const next = advance(expected, [deployment]);
  const wanted = (snapshot: Snapshot): Files =>
    withBootBlock({ files: snapshot.files, block: planFor(snapshot).block }, profile.blockFile);
  const booted = (snapshot: Snapshot, approved: Files): Booted => {
    const source = sourceOf(snapshot, planFor(snapshot), profile, today, approved);
    return { boot: bootFrom(profile, source, 'main'), files: source.files };
  };
  const figures = ({ boot }: Booted): Plan['before'] => ({ survival: survivalOf(boot), ...boot.budget });

  const [old, before, after] = [wanted(expected), booted(expected, deployment.base), booted(next, deployment.approved)];
  return {
    files: Object.entries(editsBetween(old, wanted(next))).map(([path, text]) =>
      differenceOf(path, old[path], text ?? undefined, next.owed.includes(path)),
    ),
    before: figures(before),
    after: figures(after),
    isUnknown: unheard !== undefined || isUncertain(after.boot),
    unit: profile.unit,
    shifts: shiftsBetween(before, after),
    notes: [
      ...(unheard ? [`${UNHEARD_NOTES[unheard]}. It gets this once it has joined again.`] : []),
      ...doubtOf(profile),
      ...after.boot.files.flatMap(({ name, status, reason }) =>
        status === 'unknown' ? `What arrives of ${name} is unknown. ${reason}.` : [],
      ),
      ...(deployment.limitsAcceptedIn === deployment.number
        ? ['Its limits were changed on its machine. Deploying accepts them.']
        : []),
      ...(next.owed.length > 0 ? [owedNote(next.owed)] : []),
      ...rendering.block.notes.map((note) => `${note}.`),
    ],
  };
}
