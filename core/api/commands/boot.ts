import { z } from 'zod';
import { StewardError } from '../../../shared/base/errors.ts';
import { SESSION_KINDS } from '../../../shared/base/sessions.ts';
import { bootForecast, buildForecast } from '../../../shared/preview/boot/forecast.ts';
import type { PinState } from '../../../shared/preview/pins/check.ts';
import { estimateBootCost, type BootCost } from '../../../shared/preview/trace/cost.ts';
import { getVersionChange, previewUpgrade, type UpgradeSide } from '../../../shared/preview/upgrade/upgrade.ts';
import type { Boot, Profile } from '../../../shared/runtimes/common/boot/boot.ts';
import { toDisplayedFile } from '../../../shared/runtimes/common/boot/unknown-files.ts';
import {
  assertLimitsSupported,
  assertSessionSupported,
  formatProfileTitle,
  formatRuntimeSpec,
  getProfile,
} from '../../../shared/runtimes/runtimes.ts';
import type { CostRates } from '../../../shared/sync/fleet/config.ts';
import { loadPreviewTarget, previewTargetSchema, resolveOtherVersion } from '../../fleet/preview/target.ts';
import { command } from './command.ts';

const limit = z.number().int().positive().optional();
export const limitsSchema = z.object({ fileLimit: limit, totalLimit: limit });
const rate = z.number().nonnegative().optional();
const previewInput = previewTargetSchema.extend({
  session: z.enum(SESSION_KINDS).default('main'),
  limits: limitsSchema.optional(),
  rates: z.object({ price: rate, startsPerDay: rate }).optional(),
});

export interface BootPreviewResult extends Boot, Pick<Profile, 'evidence' | 'unit' | 'compaction'> {
  readonly title: string;
  readonly cost: BootCost;
}

const buildPreviewResult = (profile: Profile, boot: Boot, rates: CostRates): BootPreviewResult => ({
  ...boot,
  files: boot.files.map((file) => toDisplayedFile(boot, file)),
  title: formatProfileTitle(profile),
  evidence: profile.evidence,
  unit: profile.unit,
  compaction: profile.compaction,
  cost: estimateBootCost(boot, rates),
});

export const bootCommands = {
  'boot.preview': command(previewInput, async (context, { session, limits, rates, ...targetInput }) => {
    const target = await loadPreviewTarget(context, targetInput);
    const forecast = buildForecast(target.bootInput, { ...target.options, limits });
    assertSessionSupported(forecast.profile, session);
    assertLimitsSupported(forecast.profile, limits);
    return buildPreviewResult(forecast.profile, bootForecast(forecast, session), { ...target.rates, ...rates });
  }),

  /** `runtime` is the version to start from. `to` defaults to the version that the machine reports, or else the newest. */
  'boot.upgrade': command(
    previewInput.extend({ to: z.string().optional(), migrate: z.boolean().default(true) }),
    async (context, { session, migrate, limits, to: givenVersion, ...targetInput }) => {
      const { bootInput, options, rates } = await loadPreviewTarget(context, targetInput);
      const change = givenVersion === undefined ? getVersionChange(bootInput) : undefined;
      const from = options.runtime ?? change?.from ?? bootInput.runtime;
      const to = change?.to ?? resolveOtherVersion(getProfile(from), givenVersion);
      if (givenVersion === undefined && formatRuntimeSpec(getProfile(from)) === to)
        throw new StewardError(
          'invalid',
          `${formatProfileTitle(getProfile(to))} is the newest version that Steward knows.`,
          'Name a target version with --to, or a starting version with --runtime.',
        );
      assertSessionSupported(getProfile(to), session);
      assertLimitsSupported(getProfile(to), limits);
      const { settings, at } = options;
      const { before, after, ...rest } = previewUpgrade(bootInput, {
        from,
        to,
        session,
        migrate,
        limits,
        settings,
        at,
      });
      const side = ({ forecast, boot, pins }: UpgradeSide): BootPreviewResult & { pins: readonly PinState[] } => ({
        ...buildPreviewResult(forecast.profile, boot, rates),
        pins,
      });
      return { before: side(before), after: side(after), ...rest };
    },
  ),
};
