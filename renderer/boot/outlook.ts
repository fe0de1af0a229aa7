import type { Boot } from '../../shared/boot/boot.ts';
import { bootOf, forecastOf, type Forecast } from '../../shared/boot/forecast.ts';
import type { Subject } from '../../shared/boot/subject.ts';
import { oncePer } from '../../shared/memoised.ts';

export interface Outlook {
  readonly forecast: Forecast;
  readonly boot: Boot;
}

// Several parts of the page ask the same of a subject as it is saved, so this is worked out once.
export const mainBootOf = oncePer((subject: Subject): Outlook => {
  const forecast = forecastOf(subject);
  return { forecast, boot: bootOf(forecast, 'main') };
});
