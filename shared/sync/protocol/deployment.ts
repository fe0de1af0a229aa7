import { z } from 'zod';
import type { Files } from '../../base/paths/files.ts';
import { evalSchema } from '../../documents/evals/eval.ts';
import { stripHomePrefix } from '../../runtimes/common/boot/host.ts';
import { runtimeSpecSchema } from '../../runtimes/runtimes.ts';
import { findChosenPolicy, policySchema } from '../fleet/policies.ts';
import { storedRejectedEditSchema } from '../merge/format-1.ts';
import { heldChangeSchema } from '../merge/held-changes.ts';
import { reasonUpdateSchema } from './reasons.ts';

/** All fields of a deployment except its sets of files. */
export const deploymentSchema = z.object({
  number: z.number().int().positive(),
  runtime: runtimeSpecSchema,
  /** The boot block, without its markers; empty for none. */
  block: z.string(),
  policies: z.record(z.string(), policySchema),
  /** The key of the machine whose snapshots the steward trusts, once there is one. */
  machine: z.string().optional(),
  /** Globs that sync in addition to the default paths. */
  paths: z.array(z.string()),
  /** The ids of texts that look like secrets, but are not. */
  falseAlarms: z.array(z.string()),
  /** Whether an action is denied if its check fails with an error. */
  denyOnFailure: z.boolean().optional(),
  approvedMemoryOnly: z.boolean().optional(),
  /** The number of the last deployment that accepted size limits that were changed on the machine. */
  limitsAcceptedIn: z.number().optional(),
  /** Globs of the files that the agent's search leaves out. */
  unsearched: z.array(z.string()).optional(),
  /** Which of the approved files all agents get. */
  shared: z.array(z.string()).optional(),
  /** The files whose text counts as approved. All others are notes. Format 1 has neither this list nor the next. */
  reviewed: z.array(z.string()).optional(),
  /** The agent's own files that the steward has ever written in. */
  written: z.array(z.string()).optional(),
  /** All entries ever rejected for this agent. `fact` is a hash, so that the text does not return to the agent. */
  rejected: z.array(z.object({ fact: z.string(), time: z.string(), reason: z.string().optional() })).optional(),
  /** The reasons that this deployment brings to the agent, or takes back. */
  reasons: reasonUpdateSchema.optional(),
  /** The boot block must not point to the reasons, because that line would cut a pin or a file that fits. */
  noRoomForReasons: z.boolean().optional(),
  evals: z.array(evalSchema).optional(),
  /** The other agents on its remote, whose status it may read, and the keys of their trusted machines. */
  peers: z.array(z.string()).optional(),
  peerKeys: z.record(z.string(), z.string()).optional(),
  /** The agent has left the fleet, and its machine should stop syncing. */
  retired: z.boolean().optional(),
  /** The rejected edits, which the machine must drop. Unrelated to the verdict of an action check. */
  verdicts: z.array(storedRejectedEditSchema),
  /** Rejections that were undone after they had been deployed, and disputes between the steward's computers. */
  reopened: z.array(heldChangeSchema),
  /** The names of the decisions that this deployment carries out. */
  decisions: z.array(z.string()),
});

/** The steward's update to one workspace. */
export interface Deployment extends Readonly<z.infer<typeof deploymentSchema>> {
  readonly reviewed: string[];
  /** The fleet, rendered for this agent. It includes the agent's notes. */
  readonly approved: Files;
  /** What the last deployment approved, plus this agent's changes that were accepted since. */
  readonly base: Files;
  /** The files that `add --from` imported. They are the base for a machine that joins. */
  readonly imported: Files;
}

export function listNotes({ approved, reviewed }: Pick<Deployment, 'approved' | 'reviewed'>): string[] {
  const isReviewed = new Set(reviewed);
  return Object.keys(approved).filter((path) => !isReviewed.has(path));
}

/** In format 1, the files under memory/ were logs, unless the steward had set another policy. */
export function isFormat1Log(name: string, { policies, shared }: Pick<Deployment, 'policies' | 'shared'>): boolean {
  const isLogByDefault = /^memory\/(?!(?:shared|[^/]+-details)\.md$)/.test(stripHomePrefix(name));
  return !shared?.includes(name) && (findChosenPolicy(name, policies) ?? (isLogByDefault && 'log')) === 'log';
}

/** The settings of a deployment, which stay in force on a machine until the next one. */
export const deploymentSettingsSchema = deploymentSchema.pick({
  runtime: true,
  block: true,
  policies: true,
  paths: true,
  falseAlarms: true,
  denyOnFailure: true,
  approvedMemoryOnly: true,
  limitsAcceptedIn: true,
  unsearched: true,
  noRoomForReasons: true,
  evals: true,
  peers: true,
  retired: true,
});
export type DeploymentSettings = z.infer<typeof deploymentSettingsSchema>;

export const getDeploymentSettings = (deployment: DeploymentSettings): DeploymentSettings =>
  deploymentSettingsSchema.parse(deployment);
