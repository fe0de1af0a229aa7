import { z } from 'zod';
import { StewardError } from '../../../shared/base/errors.ts';
import { bootOf, forecastOf } from '../../../shared/preview/boot/forecast.ts';
import type { PinState } from '../../../shared/preview/pins/check.ts';
import { costOf, type Cost } from '../../../shared/preview/trace/cost.ts';
import { upgradeOf, versionChangeOf, type Side } from '../../../shared/preview/upgrade/upgrade.ts';
import { SESSIONS } from '../../../shared/base/sessions.ts';
import type { Boot, Evidence, Profile, SizeUnit } from '../../../shared/runtimes/common/boot/boot.ts';
import { asShown } from '../../../shared/runtimes/common/boot/unseen.ts';
import { checkLimits, checkSession, profileFor, specOf, titleOf } from '../../../shared/runtimes/runtimes.ts';
import type { Rates } from '../../../shared/sync/fleet/config.ts';
import { asRuntimeOf, targetOf, targetSchema } from '../../fleet/preview/target.ts';
import { command } from './command.ts';

const limit = z.number().int().positive().optional();
export const limitsSchema = z.object({ fileLimit: limit, totalLimit: limit });
const rate = z.number().nonnegative().optional();
const input = targetSchema.extend({
  session: z.enum(SESSIONS).default('main'),
  limits: limitsSchema.optional(),
  rates: z.object({ price: rate, startsPerDay: rate }).optional(),
});

export interface Preview extends Boot {
  readonly title: string;
  readonly evidence: Evidence;
  readonly unit: SizeUnit;
  readonly compaction: string;
  readonly cost: Cost;
}

const previewOf = (profile: Profile, boot: Boot, rates: Rates): Preview => ({
  ...boot,
  files: boot.files.map((file) => asShown(boot, file)),
  title: titleOf(profile),
  evidence: profile.evidence,
  unit: profile.unit,
  compaction: profile.compaction,
  cost: costOf(boot, rates),
});

export const bootCommands = {
  'boot.preview': command(input, async (context, { session, limits, rates, ...given }) => {
    const target = await targetOf(context, given);
    const forecast = forecastOf(target.subject, { ...target.options, limits });
    checkSession(forecast.profile, session);
    checkLimits(forecast.profile, limits);
    return previewOf(forecast.profile, bootOf(forecast, session), { ...target.rates, ...rates });
  }),

  /** `runtime` is the version to start from. `to` defaults to the version that the machine reports, or else the newest. */
  'boot.upgrade': command(
    input.extend({ to: z.string().optional(), migrate: z.boolean().default(true) }),
    async (context, { session, migrate, limits, to: named, ...given }) => {
      const { subject, options, rates } = await targetOf(context, given);
      const change = named === undefined ? versionChangeOf(subject) : undefined;
      const from = options.runtime ?? change?.from ?? subject.runtime;
      const to = change?.to ?? asRuntimeOf(profileFor(from), named);
      if (named === undefined && specOf(profileFor(from)) === to)
        throw new StewardError(
          'invalid',
          `${titleOf(profileFor(to))} is the newest that Steward knows.`,
          'Name another version with --to, or one to start from with --runtime.',
        );
      checkSession(profileFor(to), session);
      checkLimits(profileFor(to), limits);
      const { settings, at } = options;
      const { before, after, ...rest } = upgradeOf(subject, { from, to, session, migrate, limits, settings, at });
      const side = ({ forecast, boot, pins }: Side): Preview & { pins: readonly PinState[] } => ({
        ...previewOf(forecast.profile, boot, rates),
        pins,
      });
      return { before: side(before), after: side(after), ...rest };
    },
  ),
};
