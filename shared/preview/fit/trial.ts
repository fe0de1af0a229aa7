// Tests a change on an agent's boot, without saving anything.
import { firstPassing } from '../../base/group-by.ts';
import type { Files } from '../../base/paths/paths.ts';
import { fileIn, isLosing, type Boot, type BootFile } from '../../runtimes/common/boot/boot.ts';
import type { Session } from '../../base/sessions.ts';
import { bootOf, forecastOf, type Forecast, type ForecastOptions } from '../boot/forecast.ts';
import type { Subject } from '../boot/subject.ts';
import { isBroken, pinsOf, pinStatesIn, type PinState } from '../pins/check.ts';

/** A file of one agent that needs to fit into the prompt. */
export interface Misfit {
  readonly subject: Subject;
  readonly file: string;
  readonly session: Session;
  /** The project's texts, by path. */
  readonly texts: Files;
}

export type Alteration = Pick<ForecastOptions, 'limits' | 'blockModes'> & {
  readonly drafts?: Files;
  /** A file of the workspace whose policy becomes `locked`. */
  readonly locks?: string | undefined;
};

export interface Trial {
  readonly forecast: Forecast;
  readonly boot: Boot;
  readonly file: BootFile | undefined;
  readonly pins: readonly PinState[];
  /** Whether nothing of the file is cut. */
  readonly fits: boolean;
}

export function tryOut({ subject, file: name, session }: Misfit, change: Alteration = {}): Trial {
  const forecast = forecastOf(subject, { ...change, owedMade: true });
  const boot = bootOf(forecast, session);
  const file = fileIn(boot, name);
  return { forecast, boot, file, pins: pinStatesIn(forecast, pinsOf(subject)), fits: !file || !isLosing(file) };
}

/** The pins that are in the oversized file, and are cut. */
export const cutPinsOf = (misfit: Misfit, trial: Trial): PinState[] =>
  trial.pins.filter((state) => state.status === 'cut' && state.file === misfit.file);

/** The pins that passed before a change, and fail after it. */
export const newlyBroken = (before: readonly PinState[], after: readonly PinState[]): PinState[] =>
  after.filter((state, index) => isBroken(state) && !isBroken(before[index] ?? state));

/** The smallest number from 1 to `most` that passes. If a number passes, all larger ones must pass too. */
export function leastPassing(most: number, passes: (count: number) => boolean): number | undefined {
  return most >= 1 && passes(most) ? 1 + firstPassing(most - 1, (index) => passes(index + 1)) : undefined;
}
