// What to know before adding a pin: whether the text is pinned already, and which sessions load its file.
import { fileIn, isWanted } from '../../runtimes/common/boot/boot.ts';
import type { Session } from '../../base/sessions.ts';
import { labelOf, type Pin } from '../../sync/fleet/pin.ts';
import { bootOf, carriedIn, type Forecast } from '../boot/forecast.ts';
import { textIn } from '../trace/arrival.ts';
import { folded } from '../trace/find.ts';
import { pinnedFile } from './check.ts';
import { passagesOf } from './locate.ts';

/** A file may be named by its path in the workspace or by its path in the fleet. */
export const fileNamed = (forecast: Forecast, file: string): string | undefined =>
  pinnedFile(forecast, file) ?? Object.keys(forecast.sources).find((name) => forecast.sources[name] === file);

/** The index of the same pin in a list, or -1. The two may name their file differently. */
export function indexIn(pins: readonly Pin[], pin: Pin, forecast: Forecast): number {
  const keyOf = (each: Pin): string => `${fileNamed(forecast, each.file) ?? each.file}\n${folded(labelOf(each))}`;
  return pins.map(keyOf).indexOf(keyOf(pin));
}

/** A pin that is already on the same line or section, even if it quotes different words. */
export function existingPin(pins: readonly Pin[], pin: Pin, forecast: Forecast): Pin | undefined {
  const file = fileNamed(forecast, pin.file) ?? pin.file;
  const placeOf = (each: Pin): string => JSON.stringify(passagesOf(each, textIn(forecast, file)));
  const place = placeOf(pin);
  return (
    pins[indexIn(pins, pin, forecast)] ??
    pins.find((each) => fileNamed(forecast, each.file) === file && place !== '[]' && placeOf(each) === place)
  );
}

/** The session kinds that load a file, directly or through the boot block. */
export function sessionsLoading(forecast: Forecast, named: string): Session[] {
  const name = fileNamed(forecast, named) ?? named;
  const isCarried = ['full', 'rules'].includes(carriedIn(forecast, name) ?? '');
  return forecast.profile.sessions.filter((session) => {
    const boot = bootOf(forecast, session);
    return [name, ...(isCarried ? [forecast.profile.blockFile] : [])].some((each) => {
      const file = fileIn(boot, each);
      return file !== undefined && isWanted(file);
    });
  });
}
