import { z } from 'zod';
import { evalsReportSchema } from '../../documents/evals/eval.ts';
import { hookReportSchema } from '../../documents/preflight/hook-report.ts';
import { reportedStatusSchema } from '../../documents/status/status.ts';
import { layoutSchema } from '../../runtimes/common/boot/host.ts';
import { bootSettingsSchema } from '../../runtimes/runtimes.ts';

export const runtimeVersionSchema = z.object({ value: z.string().regex(/^[\w.+-]{1,40}$/), evidence: z.string() });

/**
 * What a runtime's guard has recorded for a file. `unwritten`: nothing, so an edit is harmless. `watched`: the current
 * text. `at-risk`: a different text, so the agent's next write drops the file. `dropped`: the file no longer loads.
 */
const GUARD_STATES = ['unwritten', 'watched', 'at-risk', 'dropped'] as const;
export type GuardState = (typeof GUARD_STATES)[number];

/** What a machine reports about itself, for the preview. */
export const machineReportSchema = z.object({
  at: z.string(),
  /** Absent if the runtime's version could not be detected. */
  version: runtimeVersionSchema.optional(),
  /** Absent if it found no config. */
  settings: bootSettingsSchema.optional(),
  assumptions: z.array(z.string()),
  /** Why its config could not be read. */
  problem: z.string().optional(),
  /** The folder in which it writes the instructions for requested edits. */
  requests: z.string(),
  /** Hashes of the fleet's key and the remote that it syncs with. */
  joinedWith: z.object({ key: z.string(), remote: z.string() }).optional(),
  hook: hookReportSchema.optional(),
  status: reportedStatusSchema.optional(),
  evals: evalsReportSchema.optional(),
  /** By guarded file. Absent if the guard's record could not be read. */
  guard: z.record(z.string(), z.enum(GUARD_STATES)).optional(),
  /** For a coding agent: the paths that its boot reads, and the texts of those that do not sync (null if not sent). */
  layout: layoutSchema.optional(),
  readOnly: z.record(z.string(), z.string().nullable()).optional(),
});
export type MachineReport = z.infer<typeof machineReportSchema>;
