import type { Boot } from '../../shared/boot/boot.ts';
import { bootOf, forecastOf, type Forecast, type Subject } from '../../shared/boot/subject.ts';

export interface Outlook {
  readonly forecast: Forecast;
  readonly boot: Boot;
}

const outlooks = new WeakMap<Subject, Outlook & { readonly runtime: string }>();

/** The main session of a subject as it is saved. Several parts of the page ask, so it is worked out once. */
export function mainBootOf(subject: Subject, runtime = subject.runtime): Outlook {
  const known = outlooks.get(subject);
  if (known?.runtime === runtime) return known;
  const forecast = forecastOf(subject, { runtime });
  const outlook = { runtime, forecast, boot: bootOf(forecast, 'main') };
  outlooks.set(subject, outlook);
  return outlook;
}
