// What a machine reports of its hook.
import { z } from 'zod';
import { shortHash } from '../../base/text/hash.ts';
import { SEVERITIES, type Rule } from '../constraints/constraint.ts';
import { receiptSchema } from '../receipts/receipt.ts';

export const stopSchema = z.object({
  time: z.iso.datetime(),
  /** The titles of the rules that matched. */
  rules: z.array(z.string()),
  /** `approved`: a person let it through. */
  outcome: z.enum([...SEVERITIES, 'approved']),
  /** A command, or a tool and its paths. Never the text that a tool was given. */
  action: z.string(),
  matched: z.array(z.string()),
});
export type Stop = z.infer<typeof stopSchema>;

export const OUTCOME_WORDS: Record<Stop['outcome'], string> = {
  block: 'Blocked',
  ask: 'Held for approval',
  warn: 'Warned',
  approved: 'Approved once',
};

const HINDRANCES = ['not-connected', 'disabled', 'untrusted', 'broken', 'never-fired'] as const;

const hindranceSchema = z.object({
  kind: z.enum(HINDRANCES),
  message: z.string(),
  next: z.string(),
  /** Whether `agent connect` mends it. */
  connects: z.boolean().optional(),
});
/** Why a hook cannot be counted on. */
export type Hindrance = z.infer<typeof hindranceSchema>;

export const hookSchema = z.object({
  /** The rules that it checks by, each as its fingerprint. */
  rules: z.array(z.string()),
  hindrance: hindranceSchema.optional(),
  /** To within an hour. */
  firedAt: z.iso.datetime().optional(),
  /** Whether OpenClaw lets the plugin see prompts and add to them. */
  seesPrompts: z.boolean(),
  /** The last time that the check itself broke, if that was within a day. */
  failure: z.object({ time: z.iso.datetime(), cause: z.string(), denied: z.boolean() }).optional(),
  /** The newest first. */
  stops: z.array(stopSchema),
  receipts: z.array(receiptSchema),
});
export type HookReport = z.infer<typeof hookSchema>;

/** Its first half tells the rule, and its second what that catches. */
export const fingerprintOf = ({ title, severity, command, mentions, path, tool, pattern }: Rule): string =>
  `${shortHash(title)}:${shortHash(severity, command, mentions, path, tool, pattern)}`;

export const NOT_CONNECTED: Hindrance = {
  kind: 'not-connected',
  message: 'The runtime is not connected to Steward.',
  next: 'Run `steward agent connect` in its workspace, on its machine.',
  connects: true,
};

export const NEVER_FIRED: Hindrance = {
  kind: 'never-fired',
  message: 'The hook is in place, and has never fired.',
  next: 'Restart the runtime, and have the agent use a tool.',
};

export type HookState = Hindrance['kind'] | 'enforcing' | 'unknown';

export const hookStateOf = (hook: HookReport | undefined): HookState =>
  hook ? (hook.hindrance?.kind ?? 'enforcing') : 'unknown';

export const HOOK_WORDS: Record<HookState, string> = {
  enforcing: 'Enforcing',
  'not-connected': 'Not connected',
  disabled: 'Hook disabled',
  untrusted: 'Hook untrusted',
  broken: 'Hook broken',
  'never-fired': 'Never fired',
  unknown: 'Unknown',
};
