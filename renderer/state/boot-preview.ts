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

// Several components need the same preview of the saved files, so it is cached.
const getPreviewCache = memoizeWeak((subject: BootInput) => {
  const forecast = buildForecast(subject);
  return memoize((session: SessionKind): BootPreview => ({
    forecast,
    boot: bootForecast(forecast, resolveSession(forecast.profile, session)),
  }));
});

/** The boot after the next deployment. Requested edits are not applied, because only the agent can make them. */
export const getBootPreview = (subject: BootInput, session: SessionKind): BootPreview =>
  getPreviewCache(subject)(session);

export const getMainBootPreview = (subject: BootInput): BootPreview => getBootPreview(subject, 'main');

export const getForecast = ({ subject }: { subject: BootInput }): Forecast => getMainBootPreview(subject).forecast;
