import type { Boot } from '../../shared/boot/boot.ts';
import { bootOf, forecastOf, type Forecast } from '../../shared/boot/forecast.ts';
import type { Subject } from '../../shared/boot/subject.ts';
import { pinStates, type PinState } from '../../shared/pins/check.ts';

export interface Outlook {
  readonly forecast: Forecast;
  readonly boot: Boot;
}

/** Several parts of the page ask the same of a subject as it is saved, so it is worked out once. */
export function oncePerSubject<T extends object>(work: (subject: Subject) => T): (subject: Subject) => T {
  const known = new WeakMap<Subject, T>();
  return (subject) => {
    const result = known.get(subject) ?? work(subject);
    known.set(subject, result);
    return result;
  };
}

export const mainBootOf = oncePerSubject((subject): Outlook => {
  const forecast = forecastOf(subject);
  return { forecast, boot: bootOf(forecast, 'main') };
});

export const savedPinsOf = oncePerSubject((subject): readonly PinState[] => pinStates(subject));
