// Tests a change on an agent's boot, without saving anything.
import { binarySearch } from '../../base/collections.ts';
import type { Files } from '../../base/paths/files.ts';
import type { SessionKind } from '../../base/sessions.ts';
import { findBootFile, isCutOrDropped, type Boot, type BootFile } from '../../runtimes/common/boot/boot.ts';
import { bootForecast, buildForecast, type Forecast, type ForecastOptions } from '../boot/forecast.ts';
import type { BootInput } from '../boot/input.ts';
import { checkForecastPins, getPins, isPinBroken, type PinState } from '../pins/check.ts';

/** A file of one agent that needs to fit into the prompt. */
export interface OversizedFile {
  readonly bootInput: BootInput;
  readonly file: string;
  readonly session: SessionKind;
  /** The project's texts, by path. */
  readonly texts: Files;
}

export type FitChange = Pick<ForecastOptions, 'limits' | 'blockModes'> & {
  readonly drafts?: Files;
  /** A file of the workspace whose policy becomes `locked`. */
  readonly locks?: string | undefined;
};

export interface FitTrial {
  readonly forecast: Forecast;
  readonly boot: Boot;
  readonly file: BootFile | undefined;
  readonly pins: readonly PinState[];
  /** Whether nothing of the file is cut. */
  readonly fits: boolean;
}

export function runFitTrial({ bootInput, file: name, session }: OversizedFile, change: FitChange = {}): FitTrial {
  const forecast = buildForecast(bootInput, { ...change, editsMade: true });
  const boot = bootForecast(forecast, session);
  const file = findBootFile(boot, name);
  const pins = checkForecastPins(forecast, getPins(bootInput));
  return { forecast, boot, file, pins, fits: !file || !isCutOrDropped(file) };
}

/** The pins that are in the oversized file, and are cut. */
export const listCutPins = (oversized: OversizedFile, trial: FitTrial): PinState[] =>
  trial.pins.filter((state) => state.status === 'cut' && state.file === oversized.file);

/** The pins that passed before a change, and fail after it. */
export const listNewlyBrokenPins = (before: readonly PinState[], after: readonly PinState[]): PinState[] =>
  after.filter((state, index) => isPinBroken(state) && !isPinBroken(before[index] ?? state));

/** The smallest number from 1 to `max` that passes. If a number passes, all larger ones must pass too. */
export function findSmallestPassing(max: number, passes: (count: number) => boolean): number | undefined {
  return max >= 1 && passes(max) ? 1 + binarySearch(max - 1, (index) => passes(index + 1)) : undefined;
}
