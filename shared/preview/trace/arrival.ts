// What happens to one range of one file in a boot.
import { memoised, oncePer } from '../../base/memoize.ts';
import { isBlank, lineTexts, subtract, unite, type Range } from '../../base/text/lines.ts';
import { unmarked } from '../../base/text/markdown.ts';
import { asDecoded } from '../../base/text/raw-bytes.ts';
import { fileIn, isTried, type Boot, type BootFile, type Removal } from '../../runtimes/common/boot/boot.ts';
import { rangesOver } from '../../runtimes/common/boot/coverage.ts';
import { blockRange } from '../../sync/boot-block/block-region.ts';
import { carriedIn, type Forecast } from '../boot/forecast.ts';
import { finderIn, folded } from './find.ts';

/** From best to worst. `removed` means left out on purpose, as some runtimes do with comments. */
const ARRIVALS = ['whole', 'unknown', 'rewritten', 'part', 'cut', 'removed', 'not-loaded'] as const;
export type Arrival = (typeof ARRIVALS)[number];

export interface Fate {
  readonly arrival: Arrival;
  /** A sentence without its full stop. */
  readonly reason: string;
}

export const byArrival = (a: Fate, b: Fate): number => ARRIVALS.indexOf(a.arrival) - ARRIVALS.indexOf(b.arrival);

const textsOf = oncePer((forecast: Forecast) =>
  memoised((name: string) => asDecoded(forecast.source.files[name] ?? '')),
);

/** The text as the runtime decodes it. A boot's ranges refer to this text. */
export const textIn = (forecast: Forecast, name: string): string => textsOf(forecast)(name);

/** Sorted for `rangesOver`, and cached because a pinned section looks up each of its lines. */
const sortedRangesOf = oncePer(({ kept, rewritten, removed }: BootFile) => {
  const removals: Removal[] = [];
  for (const removal of removed.toSorted((a, b) => a.from - b.from))
    if (removal.to > (removals.at(-1)?.to ?? 0)) removals.push(removal);
  return { kept: unite(kept), arriving: unite([...kept, ...rewritten]), removals };
});

function fateInFile(file: BootFile, text: string, range: Range): Fate {
  const { name, reason } = file;
  if (file.status === 'unknown') return { arrival: 'unknown', reason };
  if (!isTried(file)) return { arrival: 'not-loaded', reason: `It is in ${name}, which is not loaded. ${reason}` };
  const { kept, arriving, removals } = sortedRangesOf(file);
  // Lost white space does not count.
  const lostOutside = (sorted: readonly Range[]): number =>
    subtract(range, rangesOver(sorted, range)).reduce(
      (sum, { from, to }) => sum + text.slice(from, to).replace(/\s/g, '').length,
      0,
    );
  if (lostOutside(kept) === 0) return { arrival: 'whole', reason: `It arrives whole, in ${name}` };
  if (lostOutside(arriving) === 0)
    return { arrival: 'rewritten', reason: `It arrives only rewritten, in the digest of ${name}. ${reason}` };

  const [removal] = rangesOver(removals, range);
  const why = removal?.reason ?? reason;
  if (lostOutside(arriving) < lostOutside([]))
    return { arrival: 'part', reason: `Only part of it arrives, in ${name}. ${why}` };
  return removal
    ? { arrival: 'removed', reason: `It is taken out of ${name}. ${why}` }
    : { arrival: 'cut', reason: `It is cut from ${name}. ${why}` };
}

const blockOf = oncePer((forecast: Forecast) => {
  const text = textIn(forecast, forecast.profile.blockFile);
  const { from, to } = blockRange(text);
  return { from, find: finderIn(text.slice(from, to)) };
});

const foldedExtrasOf = oncePer(({ supplied = '', refresh = '' }: Boot) => ({
  supplied: folded(supplied),
  refresh: folded(refresh),
}));

/** Checks line by line, because the boot block drops a shared file's comments and reformats the constraints. */
function fateInBlock(forecast: Forecast, carrier: BootFile, passage: string): Fate {
  if (carrier.status === 'unknown') return { arrival: 'unknown', reason: carrier.reason };
  const text = textIn(forecast, carrier.name);
  const block = blockOf(forecast);
  const fates = lineTexts(passage)
    .filter((line) => !isBlank(unmarked(line)))
    .map((line): Fate => {
      const [found] = block.find(unmarked(line), 1);
      if (!found) return { arrival: 'removed', reason: 'The boot block leaves it out' };
      const fate = fateInFile(carrier, text, { from: block.from + found.from, to: block.from + found.to });
      return fate.arrival === 'whole'
        ? { ...fate, reason: `It arrives whole, in the boot block of ${carrier.name}` }
        : fate;
    });
  return fates.toSorted(byArrival).at(-1) ?? { arrival: 'removed', reason: 'The boot block leaves it out' };
}

export function fateOf(forecast: Forecast, boot: Boot, name: string, range: Range): Fate {
  const text = textIn(forecast, name);
  const passage = text.slice(range.from, range.to);
  const [file, carrier] = [fileIn(boot, name), fileIn(boot, forecast.profile.blockFile)];
  if (!file) return { arrival: 'not-loaded', reason: `It is in ${name}, which is not loaded` };
  const carried = file.status === 'not-loaded' ? carriedIn(forecast, name) : undefined;
  const fate =
    carrier && (carried === 'full' || carried === 'rules')
      ? fateInBlock(forecast, carrier, passage)
      : fateInFile(file, text, range);
  if (fate.arrival === 'whole') return fate;
  const { supplied, refresh } = foldedExtrasOf(boot);
  const holds = (added: string): boolean => added !== '' && added.includes(folded(passage));
  if (file.status === 'dropped' && holds(supplied))
    return {
      arrival: 'whole',
      reason: `It arrives whole, in the approved copy of ${name} that Steward’s plugin supplies`,
    };
  return holds(refresh)
    ? { arrival: 'whole', reason: 'It arrives whole, in the message that follows a compaction' }
    : fate;
}
