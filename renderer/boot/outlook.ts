import type { Boot } from '../../shared/boot/boot.ts';
import { bootOf, forecastOf, type Forecast } from '../../shared/boot/forecast.ts';
import type { Subject } from '../../shared/boot/subject.ts';
import { oncePer } from '../../shared/memoised.ts';
import { pinStates, type PinState } from '../../shared/pins/check.ts';

export interface Outlook {
  readonly forecast: Forecast;
  readonly boot: Boot;
}

// Several parts of the page ask the same of a subject as it is saved, so these are worked out once.
export const mainBootOf = oncePer((subject: Subject): Outlook => {
  const forecast = forecastOf(subject);
  return { forecast, boot: bootOf(forecast, 'main') };
});

export const savedPinsOf = oncePer((subject: Subject): readonly PinState[] => pinStates(subject));
