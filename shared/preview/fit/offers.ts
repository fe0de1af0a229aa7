import { memoize } from '../../base/memoize.ts';
import { SHARED_FOLDER } from '../../base/paths/fleet-layout.ts';
import { shortHash } from '../../base/text/hash.ts';
import { estimateTokens } from '../../base/text/tokens.ts';
import { LIMIT_KINDS, type BootFile } from '../../runtimes/common/boot/boot.ts';
import { compareBoots, type BootWithFiles } from '../../runtimes/common/boot/compare-boots.ts';
import { getProfileWarnings } from '../../runtimes/runtimes.ts';
import { buildFileDifference, type FileDifference } from '../../sync/steward/difference.ts';
import type { BootInput } from '../boot/input.ts';
import { checkPins, isPinBroken } from '../pins/check.ts';
import { listFitIdeas, type FitIdea } from './ideas.ts';
import { listNewlyBrokenPins, runFitTrial, type FitTrial, type OversizedFile } from './trial.ts';

/** The state of the file and of the agent's pins. */
export interface FitResult extends Pick<BootFile, 'status' | 'survival'> {
  readonly brokenPins: number;
  readonly tokens: number;
}

/** A fix that has been tested on the boot. Its id stays the same as long as it would make the same change to the same texts. */
export interface FitOffer extends FitIdea {
  readonly id: string;
  readonly result: FitResult;
  /** The sections that would start losing text. */
  readonly newlyCut: readonly string[];
  readonly differences: readonly FileDifference[];
  /** The edited files that the runtime guards. */
  readonly guarded: readonly string[];
  /** For a raised limit, what to write in the runtime's config. */
  readonly configLines: readonly string[];
}

export const UNDECIDED_HINT =
  'The agent has undecided changes in this file. Deciding on them in the inbox first may be enough to fix it.';

const summarizeTrial = ({ file, pins, boot }: FitTrial): FitResult => ({
  status: file?.status ?? 'missing',
  survival: file?.survival ?? 0,
  brokenPins: pins.filter(isPinBroken).length,
  tokens: estimateTokens(boot.prompt),
});

const getBootWithFiles = ({ boot, forecast }: FitTrial): BootWithFiles => ({ boot, files: forecast.source.files });

/** Includes the original texts, because different texts can give the same result, for example when one more repeat is dropped. */
function getOfferId({ texts }: OversizedFile, { kind, change }: FitIdea): string {
  const paths = [
    ...Object.keys(change.drafts ?? {}),
    ...Object.keys(change.blockModes ?? {}).map((name) => SHARED_FOLDER + name),
  ];
  const originals = paths.map((path) => texts[path]);
  return shortHash(kind, change, originals);
}

function listOfferDifferences(
  oversized: OversizedFile,
  { change }: FitIdea,
  now: FitTrial,
  next: FitTrial,
): FileDifference[] {
  const { blockFile } = now.forecast.profile;
  const [before, after] = [now, next].map(({ forecast }) => forecast.source.files[blockFile] ?? '');
  if (change.blockModes) return [buildFileDifference(blockFile, before, after, false)];
  return Object.entries(change.drafts ?? {}).map(([path, text]) => {
    const isRequested = next.forecast.requested.some((name) => next.forecast.sources[name] === path);
    return buildFileDifference(path, oversized.texts[path], text, isRequested);
  });
}

/** The fixes that help, and that break no pin of this agent or of the `others`. */
export function listFitOffers(
  oversized: OversizedFile,
  others: readonly BootInput[],
): { now: FitResult; offers: FitOffer[] } {
  const now = runFitTrial(oversized);
  const before = summarizeTrial(now);
  const getPinStates = memoize((other: BootInput) => checkPins(other));
  const breaksOtherPins = ({ change }: FitIdea): boolean =>
    !change.limits &&
    others.some((other) => listNewlyBrokenPins(getPinStates(other), checkPins(other, change)).length > 0);

  const offers = listFitIdeas(oversized, now).flatMap((idea): FitOffer | [] => {
    const next = runFitTrial(oversized, idea.change);
    const result = summarizeTrial(next);
    const helps = result.brokenPins < before.brokenPins || (!now.fits && result.survival > before.survival);
    if (!helps || listNewlyBrokenPins(now.pins, next.pins).length > 0 || breaksOtherPins(idea)) return [];
    const { profile, source } = now.forecast;
    return {
      ...idea,
      detail: [idea.detail, ...getProfileWarnings(profile)].join(' '),
      id: getOfferId(oversized, idea),
      result,
      newlyCut: compareBoots(getBootWithFiles(now), getBootWithFiles(next)).flatMap(({ lost }) => lost),
      differences: listOfferDifferences(oversized, idea, now, next),
      guarded: profile.guarded.filter((name) => (now.forecast.sources[name] ?? '') in (idea.change.drafts ?? {})),
      configLines: LIMIT_KINDS.flatMap((kind) => {
        const value = idea.change.limits?.[kind];
        return value === undefined ? [] : (profile.limits[kind]?.formatConfigLine(value, source.settings) ?? []);
      }),
    };
  });
  const score = ({ result, kind }: FitOffer): number =>
    Number(result.status === 'whole') - 2 * result.brokenPins - (kind === 'raise' ? 1.5 : 0);
  return { now: before, offers: offers.toSorted((a, b) => score(b) - score(a)) };
}
