import { z } from 'zod';
import { DURATION_HINT, parseDuration } from '../../base/text/time.ts';

export const THRESHOLDS = {
  stalled: { defaultValue: '2h', meaning: 'A task has made no progress for' },
  // After this time, an idle machine has missed two heartbeats.
  silent: { defaultValue: '150m', meaning: 'A machine has not synced for' },
  pickup: { defaultValue: '30m', meaning: 'A deployment is not applied after' },
  backlog: { defaultValue: '12h', meaning: 'An agent’s backlog is older than' },
  dailyCost: { defaultValue: 5, meaning: 'An agent’s cost in 24 hours is over' },
  latency: { defaultValue: '5s', meaning: 'An agent’s replies take longer than' },
  inbox: { defaultValue: '7d', meaning: 'A change is in your inbox for' },
  stale: { defaultValue: '25h', meaning: 'A status counts as unknown after' },
} as const;
export type ThresholdName = keyof typeof THRESHOLDS;
export const THRESHOLD_NAMES = Object.keys(THRESHOLDS) as ThresholdName[];

const durationSchema = z
  .string(DURATION_HINT)
  .refine((text) => text === 'off' || parseDuration(text) !== undefined, DURATION_HINT)
  .optional();

export const alertSettingsSchema = z.strictObject({
  stalled: durationSchema,
  silent: durationSchema,
  pickup: durationSchema,
  backlog: durationSchema,
  dailyCost: z.union([z.number().nonnegative(), z.literal('off')], 'Write an amount as a number, such as 5').optional(),
  latency: durationSchema,
  inbox: durationSchema,
  stale: durationSchema,
  webhook: z.url({ protocol: /^https?$/ }).optional(),
});
export type AlertSettings = z.infer<typeof alertSettingsSchema>;

/** Durations are in milliseconds. A threshold that is off is infinite. */
export type Thresholds = Readonly<Record<ThresholdName, number>>;

export const resolveThresholds = (settings: AlertSettings): Thresholds =>
  Object.fromEntries(
    THRESHOLD_NAMES.map((name) => {
      const value = settings[name] ?? THRESHOLDS[name].defaultValue;
      return [name, typeof value === 'number' ? value : (parseDuration(value) ?? Infinity)];
    }),
  ) as Thresholds;
