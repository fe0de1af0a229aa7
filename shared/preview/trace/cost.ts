// What a boot costs: tokens at every start, and the model's attention.
import { estimateTokens } from '../../base/text/tokens.ts';
import type { Boot } from '../../runtimes/common/boot/boot.ts';
import type { Rates } from '../../sync/fleet/config.ts';
import { occurrences } from './find.ts';

export interface Cost {
  /** For the whole prompt, including the text that the runtime adds. */
  readonly tokens: number;
  readonly files: Readonly<Record<string, number>>;
  /** In the currency of the price. Null until the steward has set the rates that it needs. */
  readonly perStart: number | null;
  readonly perDay: number | null;
}

export function costOf(boot: Boot, { price, startsPerDay }: Rates = {}): Cost {
  const tokens = estimateTokens(boot.prompt);
  const perStart = price === undefined ? null : (tokens * price) / 1_000_000;
  return {
    tokens,
    files: Object.fromEntries(boot.files.map(({ name, injected }) => [name, estimateTokens(injected ?? '')])),
    perStart,
    perDay: perStart === null || startsPerDay === undefined ? null : perStart * startsPerDay,
  };
}

/** About 8,000 tokens of English. */
const LONG_PROMPT = 32_000;
const MIDDLE = { from: 0.25, to: 0.75 };

export const DEEP_ADVICE =
  'Models tend to heed the middle of a long prompt least. Nearer its start or its end is safer.';

/** Whether every copy of a passage is in the middle half of a long prompt. */
export function isDeep({ prompt }: Boot, passage: string): boolean {
  const shares =
    prompt.length < LONG_PROMPT ? [] : occurrences(prompt, passage).map(({ from }) => from / prompt.length);
  return shares.length > 0 && shares.every((share) => share > MIDDLE.from && share < MIDDLE.to);
}
