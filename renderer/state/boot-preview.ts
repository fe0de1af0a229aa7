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
const getPreviewCache = memoizeWeak((bootInput: BootInput) => {
  const forecast = buildForecast(bootInput);
  return memoize((session: SessionKind): BootPreview => ({
    forecast,
    boot: bootForecast(forecast, resolveSession(forecast.profile, session)),
  }));
});

/** The boot after the next deployment. Requested edits are not applied, because only the agent can make them. */
export const getBootPreview = (bootInput: BootInput, session: SessionKind): BootPreview =>
  getPreviewCache(bootInput)(session);

export const getMainBootPreview = (bootInput: BootInput): BootPreview => getBootPreview(bootInput, 'main');

export const getForecast = ({ bootInput }: { bootInput: BootInput }): Forecast =>
  getMainBootPreview(bootInput).forecast;
