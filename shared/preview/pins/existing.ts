// What to know before adding a pin: whether the text is pinned already, and which sessions load its file.
import type { SessionKind } from '../../base/sessions.ts';
import { findBootFile, isAttemptedOrUnknown } from '../../runtimes/common/boot/boot.ts';
import { formatPin, type Pin } from '../../sync/fleet/pin.ts';
import { bootForecast, isTextInBlock, type Forecast } from '../boot/forecast.ts';
import { normalizePhrase } from '../trace/find.ts';
import { getDecodedText } from '../trace/outcome.ts';
import { findPinnedFile } from './check.ts';
import { findPinPassages } from './locate.ts';

/** A file may be named by its path in the workspace or by its path in the fleet. */
export const resolvePinFile = (forecast: Forecast, file: string): string | undefined =>
  findPinnedFile(forecast, file) ?? Object.keys(forecast.sources).find((name) => forecast.sources[name] === file);

/** The index of the same pin in a list, or -1. The two may name their file differently. */
export function findPinIndex(pins: readonly Pin[], pin: Pin, forecast: Forecast): number {
  const getKey = (each: Pin): string =>
    `${resolvePinFile(forecast, each.file) ?? each.file}\n${normalizePhrase(formatPin(each))}`;
  return pins.map(getKey).indexOf(getKey(pin));
}

/** A pin that is already on the same line or section, even if it quotes different words. */
export function findExistingPin(pins: readonly Pin[], pin: Pin, forecast: Forecast): Pin | undefined {
  const file = resolvePinFile(forecast, pin.file) ?? pin.file;
  const getPosition = (each: Pin): string => JSON.stringify(findPinPassages(each, getDecodedText(forecast, file)));
  const place = getPosition(pin);
  return (
    pins[findPinIndex(pins, pin, forecast)] ??
    pins.find((each) => resolvePinFile(forecast, each.file) === file && place !== '[]' && getPosition(each) === place)
  );
}

/** The session kinds that load a file, directly or through the boot block. */
export function listSessionsLoadingFile(forecast: Forecast, givenName: string): SessionKind[] {
  const name = resolvePinFile(forecast, givenName) ?? givenName;
  const isInBlock = isTextInBlock(forecast, name);
  return forecast.profile.sessions.filter((session) => {
    const boot = bootForecast(forecast, session);
    return [name, ...(isInBlock ? [forecast.profile.blockFile] : [])].some((each) => {
      const file = findBootFile(boot, each);
      return file !== undefined && isAttemptedOrUnknown(file);
    });
  });
}
