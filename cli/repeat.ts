// For the commands that go on until they are stopped.
import { setTimeout as sleep } from 'node:timers/promises';
import { InvalidArgumentError, Option } from 'commander';

function seconds(text: string): number {
  if (/^[1-9]\d{0,4}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number of seconds, from 1 to 99999.');
}

export const intervalOption = (): Option =>
  new Option('--interval <seconds>', 'the pause between rounds').argParser(seconds).default(60);

/** Ctrl+C cuts a pause short, and lets the round in hand finish. */
export function untilStopped(): { stop: AbortSignal; sleep: (ms: number) => Promise<unknown> } {
  const stopping = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stopping.abort());
  return {
    stop: stopping.signal,
    sleep: (ms) => sleep(ms, undefined, { signal: stopping.signal }).catch(() => undefined),
  };
}
