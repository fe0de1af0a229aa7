// What a machine reports about its hook.
import { z } from 'zod';
import { shortHash } from '../../base/text/hash.ts';
import { SEVERITIES, type BaseConstraint } from '../constraints/constraint.ts';
import { receiptSchema } from '../receipts/receipt.ts';

export const hookStopSchema = z.object({
  time: z.iso.datetime(),
  /** The titles of the constraints that matched. */
  rules: z.array(z.string()),
  /** `approved` means that a person allowed the action. */
  outcome: z.enum([...SEVERITIES, 'approved']),
  /** A command, or a tool and its paths. Never the content that was passed to a tool. */
  action: z.string(),
  matched: z.array(z.string()),
});
export type HookStop = z.infer<typeof hookStopSchema>;

export const STOP_OUTCOME_LABELS: Record<HookStop['outcome'], string> = {
  block: 'Blocked',
  ask: 'Held for approval',
  warn: 'Warned',
  approved: 'Approved once',
};

const hookProblemSchema = z.object({
  kind: z.enum(['not-connected', 'disabled', 'untrusted', 'broken', 'never-fired']),
  message: z.string(),
  next: z.string(),
  /** Whether `steward agent connect` fixes the problem. */
  connects: z.boolean().optional(),
});
/** Why a hook may not be enforcing the constraints. */
export type HookProblem = z.infer<typeof hookProblemSchema>;

export const hookReportSchema = z.object({
  /** The fingerprints of the constraints that the hook uses. */
  rules: z.array(z.string()),
  /** The problem that keeps the hook from enforcing, if there is one. */
  hindrance: hookProblemSchema.optional(),
  /** When the hook last ran. Accurate to within an hour. */
  firedAt: z.iso.datetime().optional(),
  /** Whether OpenClaw lets the plugin see prompts and add to them. */
  seesPrompts: z.boolean(),
  /** Whether the hook can give the model a text in a private session. */
  addsContext: z.boolean().optional(),
  /** The last failure of the check itself, if there was one in the past day. */
  failure: z.object({ time: z.iso.datetime(), cause: z.string(), denied: z.boolean() }).optional(),
  /** The actions that matched a constraint, newest first. */
  stops: z.array(hookStopSchema),
  receipts: z.array(receiptSchema),
});
export type HookReport = z.infer<typeof hookReportSchema>;

/** The first half identifies the constraint. The second half changes with its severity and matchers. */
export const getConstraintFingerprint = ({
  title,
  severity,
  command,
  mentions,
  path,
  tool,
  pattern,
}: BaseConstraint): string => `${shortHash(title)}:${shortHash(severity, command, mentions, path, tool, pattern)}`;

export const HOOK_NOT_CONNECTED: HookProblem = {
  kind: 'not-connected',
  message: 'The runtime is not connected to Steward.',
  next: 'Run `steward agent connect` in its workspace, on its machine.',
  connects: true,
};

export const HOOK_NEVER_FIRED: HookProblem = {
  kind: 'never-fired',
  message: 'The hook is installed, but has never fired.',
  next: 'Restart the runtime, and have the agent use a tool.',
};

export type HookState = HookProblem['kind'] | 'enforcing' | 'unknown';

export const getHookState = (hook: HookReport | undefined): HookState =>
  hook ? (hook.hindrance?.kind ?? 'enforcing') : 'unknown';

export const HOOK_STATE_LABELS: Record<HookState, string> = {
  enforcing: 'Enforcing',
  'not-connected': 'Not connected',
  disabled: 'Hook disabled',
  untrusted: 'Hook untrusted',
  broken: 'Hook broken',
  'never-fired': 'Never fired',
  unknown: 'Unknown',
};
