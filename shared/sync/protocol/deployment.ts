import { z } from 'zod';
import type { Files } from '../../base/paths/paths.ts';
import { evalSchema } from '../../documents/evals/eval.ts';
import { specSchema } from '../../runtimes/runtimes.ts';
import { policySchema } from '../fleet/policies.ts';
import { storedVerdictSchema } from '../merge/format-1.ts';
import { holdSchema } from '../merge/holds.ts';

/** All that a deployment says, apart from its sets of files. */
export const deploymentSchema = z.object({
  number: z.number().int().positive(),
  runtime: specSchema,
  /** The boot block, without its markers; empty for none. */
  block: z.string(),
  policies: z.record(z.string(), policySchema),
  /** The key of the machine whose snapshots the steward trusts, once there is one. */
  machine: z.string().optional(),
  /** Globs that sync beside the usual paths. */
  paths: z.array(z.string()),
  /** The ids of what only looks like a secret. */
  falseAlarms: z.array(z.string()),
  /** Whether an action is denied when the check of it breaks. */
  denyOnFailure: z.boolean().optional(),
  approvedMemoryOnly: z.boolean().optional(),
  /** The last deployment that was sent to accept limits that had been changed on the machine. */
  limitsAcceptedIn: z.number().optional(),
  /** Globs of the files that the agent's search leaves out. */
  unsearched: z.array(z.string()).optional(),
  /** Which of the approved files all agents get. */
  shared: z.array(z.string()).optional(),
  /** The facts of this agent's that were ever rejected, each by its hash, so that the text does not return with them. */
  rejected: z.array(z.object({ fact: z.string(), time: z.string(), reason: z.string().optional() })).optional(),
  evals: z.array(evalSchema).optional(),
  /** The other agents on its remote, whose status it may ask for, and the keys of those whose machines are trusted. */
  peers: z.array(z.string()).optional(),
  peerKeys: z.record(z.string(), z.string()).optional(),
  /** The agent has left the fleet, and its machine is to rest. */
  retired: z.boolean().optional(),
  verdicts: z.array(storedVerdictSchema),
  /** Rejections that were undone after they had been deployed, and disputes between the steward's computers. */
  reopened: z.array(holdSchema),
  /** The names of the fleet's decisions that this deployment carries out. */
  decisions: z.array(z.string()),
});

/** The steward's update to one workspace. */
export interface Deployment extends Readonly<z.infer<typeof deploymentSchema>> {
  /** The fleet, rendered for this agent. */
  readonly approved: Files;
  /** What the last deployment approved, with this agent's changes accepted since. */
  readonly base: Files;
  /** What `add --from` copied in: the base for a machine that joins. */
  readonly imported: Files;
}

/** The part of a deployment that stays in force on a machine until the next. */
export const rulesSchema = deploymentSchema.pick({
  runtime: true,
  block: true,
  policies: true,
  paths: true,
  falseAlarms: true,
  denyOnFailure: true,
  approvedMemoryOnly: true,
  limitsAcceptedIn: true,
  unsearched: true,
  evals: true,
  peers: true,
  retired: true,
});
export type Rules = z.infer<typeof rulesSchema>;

export const rulesOf = (deployment: Rules): Rules => rulesSchema.parse(deployment);
