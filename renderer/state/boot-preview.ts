import { memoize, memoizeWeak } from '../../shared/base/memoize.ts';
import type { SessionKind } from '../../shared/base/sessions.ts';
import { bootForecast, buildForecast, type Forecast } from '../../shared/preview/boot/forecast.ts';
import type { BootInput } from '../../shared/preview/boot/input.ts';
import type { Boot } from '../../shared/runtimes/common/boot/boot.ts';
import { resolveSession } from './boot.ts';

export interface BootPreview {
  readonly forecast: Forecast;
  readonly boot: Boot;
}

// Several parts of the page ask the same of a subject as it is saved, so this is worked out once.
const getPreviewCache = memoizeWeak((subject: BootInput) => {
  const forecast = buildForecast(subject);
  return memoize((session: SessionKind): BootPreview => ({
    forecast,
    boot: bootForecast(forecast, resolveSession(forecast.profile, session)),
  }));
});

/** What will be on disk after the next deployment. A guarded file is as its agent has left it. */
export const getBootPreview = (subject: BootInput, session: SessionKind): BootPreview =>
  getPreviewCache(subject)(session);

export const getMainBootPreview = (subject: BootInput): BootPreview => getBootPreview(subject, 'main');
