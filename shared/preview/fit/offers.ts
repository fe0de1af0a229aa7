import { memoised } from '../../base/memoize.ts';
import { SHARED_FOLDER } from '../../base/paths/fleet-layout.ts';
import { shortHash } from '../../base/text/hash.ts';
import { estimateTokens } from '../../base/text/tokens.ts';
import { LIMIT_KINDS, type BootFile } from '../../runtimes/common/boot/boot.ts';
import { shiftsBetween, type Booted } from '../../runtimes/common/boot/shifts.ts';
import { doubtOf } from '../../runtimes/runtimes.ts';
import { differenceOf, type FileDifference } from '../../sync/steward/difference.ts';
import type { Subject } from '../boot/subject.ts';
import { isBroken, pinStates } from '../pins/check.ts';
import { ideasFor, type Idea } from './ideas.ts';
import { newlyBroken, tryOut, type Misfit, type Trial } from './trial.ts';

/** The state of the file and of the agent's pins. */
export interface Result extends Pick<BootFile, 'status' | 'survival'> {
  readonly brokenPins: number;
  readonly tokens: number;
}

/** A fix that has been tested on the boot. Its id stays the same as long as it would make the same change to the same texts. */
export interface Offer extends Idea {
  readonly id: string;
  readonly result: Result;
  /** The sections that would start losing text. */
  readonly newlyCut: readonly string[];
  readonly differences: readonly FileDifference[];
  /** The edited files that the runtime guards. */
  readonly guarded: readonly string[];
  /** For a raised limit, what to write in the runtime's config. */
  readonly configLines: readonly string[];
}

export const UNDECIDED_HINT =
  'The agent has undecided changes in this file. Deciding them in the inbox first may be fix enough.';

const resultOf = ({ file, pins, boot }: Trial): Result => ({
  status: file?.status ?? 'missing',
  survival: file?.survival ?? 0,
  brokenPins: pins.filter(isBroken).length,
  tokens: estimateTokens(boot.prompt),
});

const bootedIn = ({ boot, forecast }: Trial): Booted => ({ boot, files: forecast.source.files });

/** Includes the original texts, because different texts can give the same result, for example when one more repeat is dropped. */
function idOf({ texts }: Misfit, { kind, change }: Idea): string {
  const paths = [
    ...Object.keys(change.drafts ?? {}),
    ...Object.keys(change.blockModes ?? {}).map((name) => SHARED_FOLDER + name),
  ];
  return shortHash(
    kind,
    change,
    paths.map((path) => texts[path]),
  );
}

function differencesOf(misfit: Misfit, { change }: Idea, now: Trial, next: Trial): FileDifference[] {
  const { blockFile } = now.forecast.profile;
  const [before, after] = [now, next].map(({ forecast }) => forecast.source.files[blockFile] ?? '');
  if (change.blockModes) return [differenceOf(blockFile, before, after, false)];
  return Object.entries(change.drafts ?? {}).map(([path, text]) => {
    const waits = next.forecast.owed.some((name) => next.forecast.sources[name] === path);
    return differenceOf(path, misfit.texts[path], text, waits);
  });
}

/** The fixes that help, and that break no pin of this agent or of the `others`. */
export function offersFor(misfit: Misfit, others: readonly Subject[]): { now: Result; offers: Offer[] } {
  const now = tryOut(misfit);
  const before = resultOf(now);
  const statesOf = memoised((other: Subject) => pinStates(other));
  const harmsOthers = ({ change }: Idea): boolean =>
    !change.limits && others.some((other) => newlyBroken(statesOf(other), pinStates(other, change)).length > 0);

  const offers = ideasFor(misfit, now).flatMap((idea): Offer[] => {
    const next = tryOut(misfit, idea.change);
    const result = resultOf(next);
    const helps = result.brokenPins < before.brokenPins || (!now.fits && result.survival > before.survival);
    if (!helps || newlyBroken(now.pins, next.pins).length > 0 || harmsOthers(idea)) return [];
    const { profile, source } = now.forecast;
    return [
      {
        ...idea,
        detail: [idea.detail, ...doubtOf(profile)].join(' '),
        id: idOf(misfit, idea),
        result,
        newlyCut: shiftsBetween(bootedIn(now), bootedIn(next)).flatMap(({ lost }) => lost),
        differences: differencesOf(misfit, idea, now, next),
        guarded: profile.guarded.filter((name) => (now.forecast.sources[name] ?? '') in (idea.change.drafts ?? {})),
        configLines: LIMIT_KINDS.flatMap((kind) => {
          const value = idea.change.limits?.[kind];
          return value === undefined ? [] : (profile.limits[kind]?.line(value, source.settings) ?? []);
        }),
      },
    ];
  });
  const merit = ({ result, kind }: Offer): number =>
    Number(result.status === 'whole') - 2 * result.brokenPins - (kind === 'raise' ? 1.5 : 0);
  return { now: before, offers: offers.toSorted((a, b) => merit(b) - merit(a)) };
}
