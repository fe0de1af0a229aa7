import { z } from 'zod';
import { evalsReportSchema } from '../../documents/evals/eval.ts';
import { hookSchema } from '../../documents/preflight/enforcement.ts';
import { statusSchema } from '../../documents/status/status.ts';
import { layoutSchema } from '../../runtimes/common/boot/host.ts';
import { bootSettings } from '../../runtimes/common/boot/settings.ts';

export const versionSchema = z.object({ value: z.string().regex(/^[\w.+-]{1,40}$/), evidence: z.string() });

/**
 * What a runtime's guard has on record of a file: nothing, so that an edit is harmless; the text that is there; another
 * text, so that the agent's next write drops the file; or that it is dropped.
 */
const GUARD_STATES = ['unwritten', 'watched', 'at-risk', 'dropped'] as const;
export type GuardState = (typeof GUARD_STATES)[number];

/** What a machine tells of itself, for the preview. */
export const machineSchema = z.object({
  at: z.string(),
  /** Absent if nothing there tells it. */
  version: versionSchema.optional(),
  /** Absent if it found no config. */
  settings: bootSettings.optional(),
  assumptions: z.array(z.string()),
  /** Why its config could not be read. */
  problem: z.string().optional(),
  /** The folder in which it writes out the edits that the agent owes. */
  requests: z.string(),
  /** Hashes of the fleet's key and the remote that it syncs with. */
  joinedWith: z.object({ key: z.string(), remote: z.string() }).optional(),
  hook: hookSchema.optional(),
  status: statusSchema.optional(),
  evals: evalsReportSchema.optional(),
  /** By guarded file. Absent where the guard's record could not be read. */
  guard: z.record(z.string(), z.enum(GUARD_STATES)).optional(),
  /** For a coding agent: what its boot finds, and the files among that which do not sync. Null for a text that stays there. */
  layout: layoutSchema.optional(),
  readOnly: z.record(z.string(), z.string().nullable()).optional(),
});
export type MachineReport = z.infer<typeof machineSchema>;
