// What happens to one range of one file in a boot.
import { memoize, memoizeWeak } from '../../base/memoize.ts';
import { isBlank, mergeRanges, splitLineTexts, subtractFromRange, type TextRange } from '../../base/text/lines.ts';
import { stripLineMarker } from '../../base/text/markdown.ts';
import { replaceRawBytes } from '../../base/text/raw-bytes.ts';
import {
  findBootFile,
  isAttempted,
  type Boot,
  type BootFile,
  type RemovedRange,
} from '../../runtimes/common/boot/boot.ts';
import { findOverlappingRanges } from '../../runtimes/common/boot/coverage.ts';
import { findBlockRange } from '../../sync/boot-block/block-region.ts';
import { getBlockInclusion, type Forecast } from '../boot/forecast.ts';
import { createPhraseFinder, normalizePhrase } from './find.ts';

/** How much of a passage arrives in the prompt, from best to worst. `removed` means left out on purpose, as some runtimes do with comments. */
const ARRIVALS = ['whole', 'unknown', 'rewritten', 'part', 'cut', 'removed', 'not-loaded'] as const;
export type Arrival = (typeof ARRIVALS)[number];

export interface PassageOutcome {
  readonly arrival: Arrival;
  /** A sentence without its full stop. */
  readonly reason: string;
}

export const byArrival = (a: PassageOutcome, b: PassageOutcome): number =>
  ARRIVALS.indexOf(a.arrival) - ARRIVALS.indexOf(b.arrival);

const getTextDecoder = memoizeWeak((forecast: Forecast) =>
  memoize((name: string) => replaceRawBytes(forecast.source.files[name] ?? '')),
);

/** The text as the runtime decodes it. A boot's ranges refer to this text. */
export const getDecodedText = (forecast: Forecast, name: string): string => getTextDecoder(forecast)(name);

/** Sorted for `findOverlappingRanges`, and cached because a pinned section looks up each of its lines. */
const getSortedRanges = memoizeWeak(({ kept, rewritten, removed }: BootFile) => {
  const removals: RemovedRange[] = [];
  for (const removal of removed.toSorted((a, b) => a.from - b.from))
    if (removal.to > (removals.at(-1)?.to ?? 0)) removals.push(removal);
  return { kept: mergeRanges(kept), keptOrRewritten: mergeRanges([...kept, ...rewritten]), removals };
});

function getOutcomeInFile(file: BootFile, text: string, range: TextRange): PassageOutcome {
  const { name, reason } = file;
  if (file.status === 'unknown') return { arrival: 'unknown', reason };
  if (!isAttempted(file)) return { arrival: 'not-loaded', reason: `It is in ${name}, which is not loaded. ${reason}` };
  const { kept, keptOrRewritten, removals } = getSortedRanges(file);
  // Lost white space does not count.
  const countLost = (sorted: readonly TextRange[]): number =>
    subtractFromRange(range, findOverlappingRanges(sorted, range)).reduce(
      (sum, { from, to }) => sum + text.slice(from, to).replace(/\s/g, '').length,
      0,
    );
  if (countLost(kept) === 0) return { arrival: 'whole', reason: `It loads in full, in ${name}` };
  if (countLost(keptOrRewritten) === 0)
    return { arrival: 'rewritten', reason: `It loads only in rewritten form, in the digest of ${name}. ${reason}` };

  const [removal] = findOverlappingRanges(removals, range);
  const why = removal?.reason ?? reason;
  if (countLost(keptOrRewritten) < countLost([]))
    return { arrival: 'part', reason: `Only part of it loads, in ${name}. ${why}` };
  return removal
    ? { arrival: 'removed', reason: `The runtime removes it from ${name}. ${why}` }
    : { arrival: 'cut', reason: `It is cut from ${name}. ${why}` };
}

const getBlockFinder = memoizeWeak((forecast: Forecast) => {
  const text = getDecodedText(forecast, forecast.profile.blockFile);
  const { from, to } = findBlockRange(text);
  return { from, find: createPhraseFinder(text.slice(from, to)) };
});

const getNormalizedExtras = memoizeWeak(({ supplied = '', refresh = '' }: Boot) => ({
  supplied: normalizePhrase(supplied),
  refresh: normalizePhrase(refresh),
}));

/** Checks line by line, because the boot block drops a shared file's comments and reformats the constraints. */
function getOutcomeInBlock(forecast: Forecast, blockFile: BootFile, passage: string): PassageOutcome {
  if (blockFile.status === 'unknown') return { arrival: 'unknown', reason: blockFile.reason };
  const text = getDecodedText(forecast, blockFile.name);
  const block = getBlockFinder(forecast);
  const leftOut: PassageOutcome = { arrival: 'removed', reason: 'The boot block leaves it out' };
  const reason = `It loads in full, in the boot block of ${blockFile.name}`;
  const lines = splitLineTexts(passage).filter((line) => !isBlank(stripLineMarker(line)));
  const outcomes = lines.map((line): PassageOutcome => {
    const [match] = block.find(stripLineMarker(line), 1);
    if (!match) return leftOut;
    const outcome = getOutcomeInFile(blockFile, text, { from: block.from + match.from, to: block.from + match.to });
    return outcome.arrival === 'whole' ? { ...outcome, reason } : outcome;
  });
  return outcomes.toSorted(byArrival).at(-1) ?? leftOut;
}

export function getRangeOutcome(forecast: Forecast, boot: Boot, name: string, range: TextRange): PassageOutcome {
  const text = getDecodedText(forecast, name);
  const passage = text.slice(range.from, range.to);
  const [file, blockFile] = [findBootFile(boot, name), findBootFile(boot, forecast.profile.blockFile)];
  if (!file) return { arrival: 'not-loaded', reason: `It is in ${name}, which is not loaded` };
  const inclusion = file.status === 'not-loaded' ? getBlockInclusion(forecast, name) : undefined;
  const outcome =
    blockFile && (inclusion === 'full' || inclusion === 'constraints')
      ? getOutcomeInBlock(forecast, blockFile, passage)
      : getOutcomeInFile(file, text, range);
  if (outcome.arrival === 'whole') return outcome;
  const { supplied, refresh } = getNormalizedExtras(boot);
  const containsPassage = (added: string): boolean => added !== '' && added.includes(normalizePhrase(passage));
  if (file.status === 'dropped' && containsPassage(supplied))
    return {
      arrival: 'whole',
      reason: `It loads in full, in the approved copy of ${name} that Steward’s plugin supplies`,
    };
  return containsPassage(refresh)
    ? { arrival: 'whole', reason: 'It loads in full, in the message that follows a compaction' }
    : outcome;
}
