// Events are ordered by their position in the ledger, because a machine's clock can be wrong.
import { assertDefined } from '../../base/errors.ts';
import { findHeaviestRun, type IndexPair } from '../../base/text/align.ts';
import type { TimedEvent } from './event.ts';

const compareStrings = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);

/** `chains` is by machine. Each of an agent's machines replaced the previous one, so the `current` one comes last. */
export const concatChains = (
  chains: ReadonlyMap<string, readonly TimedEvent[]>,
  current: string | undefined,
): TimedEvent[] =>
  [...chains]
    .toSorted(
      ([a, eventsA], [b, eventsB]) =>
        Number(a === current) - Number(b === current) || compareStrings(eventsA[0]?.time ?? '', eventsB[0]?.time ?? ''),
    )
    .flatMap(([, events]) => events);

/** Keeps as many times as possible. An event whose time contradicts its position gets a time between its neighbours. */
export function withTimesInOrder(events: TimedEvent[]): TimedEvent[] {
  if (events.every(({ time }, at) => time >= (events[at - 1]?.time ?? ''))) return events;
  const ranked = [...events.keys()].toSorted((a, b) =>
    compareStrings(assertDefined(events[a]).time, assertDefined(events[b]).time),
  );
  const pairs = ranked.map((at, rank): IndexPair => [at, rank]).toSorted(([a], [b]) => a - b);
  // If two times contradict only each other, trust the one that was written later.
  const trusted = findHeaviestRun(pairs, ([at]) => 1 + at / events.length ** 2).map(([at]) => at);
  const getTime = (at: number | undefined): number | undefined =>
    at === undefined ? undefined : Date.parse(assertDefined(events[at]).time);
  let next = 0;
  return events.map((each, at) => {
    if (trusted[next] === at) {
      next++;
      return each;
    }
    const [before, after] = [trusted[next - 1], trusted[next]];
    // Keep them a millisecond apart, so that each event can still be replayed separately.
    const time =
      before === undefined
        ? assertDefined(getTime(after)) - (assertDefined(after) - at)
        : Math.min(assertDefined(getTime(before)) + (at - before), getTime(after) ?? Infinity);
    return { ...each, time: new Date(time).toISOString() };
  });
}
