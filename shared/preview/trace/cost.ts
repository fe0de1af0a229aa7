// What a boot costs: tokens at every start, and the model's attention.
import { estimateTokens } from '../../base/text/tokens.ts';
import type { Boot } from '../../runtimes/common/boot/boot.ts';
import type { CostRates } from '../../sync/fleet/config.ts';
import { findPhrase } from './find.ts';

export interface BootCost {
  /** For the whole prompt, including the text that the runtime adds. */
  readonly tokens: number;
  readonly files: Readonly<Record<string, number>>;
  /** In the currency of the price. Null until the steward has set the rates that it needs. */
  readonly perStart: number | null;
  readonly perDay: number | null;
}

export function estimateBootCost(boot: Boot, { price, startsPerDay }: CostRates = {}): BootCost {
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
const MIN_LONG_PROMPT_LENGTH = 32_000;
const MIDDLE = { from: 0.25, to: 0.75 };

export const MID_PROMPT_ADVICE =
  'Models tend to pay least attention to the middle of a long prompt. The start or the end is safer.';

/** Whether every copy of a passage is in the middle half of a long prompt. */
export function isMidPrompt({ prompt }: Boot, passage: string): boolean {
  const shares =
    prompt.length < MIN_LONG_PROMPT_LENGTH ? [] : findPhrase(prompt, passage).map(({ from }) => from / prompt.length);
  return shares.length > 0 && shares.every((share) => share > MIDDLE.from && share < MIDDLE.to);
}
