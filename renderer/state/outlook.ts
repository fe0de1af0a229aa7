import { memoised, oncePer } from '../../shared/base/memoize.ts';
import { bootOf, forecastOf, type Forecast } from '../../shared/preview/boot/forecast.ts';
import type { Subject } from '../../shared/preview/boot/subject.ts';
import type { Boot } from '../../shared/runtimes/common/boot/boot.ts';
import type { Session } from '../../shared/base/sessions.ts';
import { sessionFor } from './boot.ts';

export interface Outlook {
  readonly forecast: Forecast;
  readonly boot: Boot;
}

// Several parts of the page ask the same of a subject as it is saved, so this is worked out once.
const outlooksOf = oncePer((subject: Subject) => {
  const forecast = forecastOf(subject);
  return memoised((session: Session): Outlook => ({
    forecast,
    boot: bootOf(forecast, sessionFor(forecast.profile, session)),
  }));
});

/** What will be on disk after the next deployment. A guarded file is as its agent has left it. */
export const outlookOf = (subject: Subject, session: Session): Outlook => outlooksOf(subject)(session);

export const mainBootOf = (subject: Subject): Outlook => outlookOf(subject, 'main');
