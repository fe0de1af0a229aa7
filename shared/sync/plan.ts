// What a deployment would do to one agent, for the steward to look at before sending it.
import { survivalOf, type SizeUnit } from '../boot/boot.ts';
import { sourceOf } from '../boot/forecast.ts';
import { atVersion, doubtOf, profileFor } from '../boot/runtimes.ts';
import { shiftsBetween, type Booted, type BootShift } from '../boot/shifts.ts';
import { bootFrom, isUncertain } from '../boot/unseen.ts';
import { editsBetween, type Files } from '../files/paths.ts';
import { differenceOf, type FileDifference } from '../review/difference.ts';
import { UNHEARD_NOTES, type Unheard } from '../status/unheard.ts';
import { owedNote } from './delivery.ts';
import { advance, planFor, withBootBlock } from './machine.ts';
import type { Snapshot } from './snapshot.ts';
import type { Unsent } from './steward.ts';

export interface Plan {
  readonly files: readonly FileDifference[];
  readonly before: { readonly survival: number; readonly spent: number; readonly total: number | null };
  readonly after: Plan['before'];
  /** Steward cannot see all that boots, so the survival figures do not hold. */
  readonly isUnknown: boolean;
  readonly unit: SizeUnit;
  /** The files whose fate in the main session changes. */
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
