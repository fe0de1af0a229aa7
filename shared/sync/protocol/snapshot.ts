import { z } from 'zod';
import { diffFiles, withEdits, type Edits, type Files } from '../../base/paths/files.ts';
import { HOUR_MS } from '../../base/text/time.ts';
import { MASK, reportedSecretSchema } from '../../documents/secrets/secret.ts';
import { taskProgressSchema } from '../../documents/tasks/task.ts';
import { SKIP_REASONS } from '../../runtimes/common/boot/boot.ts';
import { DEFAULT_RUNTIME, withRuntimeVersion, type RuntimeSpec } from '../../runtimes/runtimes.ts';
import { addHeldChanges, heldChangeSchema, type HeldChange } from '../merge/held-changes.ts';
import { deploymentSettingsSchema } from './deployment.ts';
import { storedReasonSchema } from './reasons.ts';
import { machineReportSchema } from './report.ts';
import { setAsideSchema } from './set-aside.ts';

/** All fields of a snapshot except its files. A snapshot is also the machine's entire sync state. */
export const snapshotSchema = z.object({
  /** The number of the last deployment applied, or 0 before the first. */
  applied: z.number().int().nonnegative(),
  /** The settings of the last deployment applied. These are not constraints. */
  rules: deploymentSettingsSchema,
  /** The held changes. */
  holds: z.array(heldChangeSchema),
  /** The boot block as it is on disk. */
  foundBlock: z.string(),
  /** Guarded files with a requested edit that the agent has not made yet. */
  owed: z.array(z.string()),
  /** Files that are neither read nor written. */
  skipped: z.record(z.string(), z.enum(SKIP_REASONS)),
  /** Boot files that have another hard link, which OpenClaw refuses to load. */
  hardLinked: z.array(z.string()).optional(),
  /** Why the last round did not finish its work: a refused deployment, or a file that could not be written. */
  faults: z.array(z.string()),
  /** The secrets on the machine's disk. They are masked in the snapshot's files. */
  secrets: z.array(reportedSecretSchema),
  /** What sync moved out of the workspace because it blocked a file. */
  setAside: z.array(setAsideSchema).optional(),
  /** The reasons for rejections: those that wait for the agent, and the last few that do not. */
  reasons: z.array(storedReasonSchema).optional(),
  machine: machineReportSchema.optional(),
  /** The agent's progress on each of its open tasks. The snapshot's files do not contain it. */
  progress: z.array(taskProgressSchema).optional(),
});

export interface Snapshot extends Readonly<Omit<z.infer<typeof snapshotSchema>, 'holds'>> {
  readonly holds: readonly HeldChange[];
  /** The workspace as it should be. */
  readonly files: Files;
  /** For each file that is not yet as it should be, the text on disk instead. Null if the file is missing. */
  readonly found: Edits;
}

export const createFirstSnapshot = (files: Files = {}, runtime: RuntimeSpec = DEFAULT_RUNTIME): Snapshot => ({
  applied: 0,
  rules: { runtime, block: '', policies: {}, paths: [], falseAlarms: [] },
  files,
  found: {},
  foundBlock: '',
  holds: [],
  owed: [],
  skipped: {},
  faults: [],
  secrets: [],
});

/** A workspace's synced files as they are on disk, with the boot block separated. */
export interface DiskState {
  readonly files: Files;
  readonly block: string;
}

export const getDiskState = (snapshot: Snapshot): DiskState => ({
  files: withEdits(snapshot.files, snapshot.found),
  block: snapshot.foundBlock,
});

/** Changes what the workspace should contain, and adds held changes. The disk stays as it was found. */
export const withWantedFiles = (snapshot: Snapshot, files: Files, holds: readonly HeldChange[]): Snapshot => ({
  ...snapshot,
  files,
  found: diffFiles(files, getDiskState(snapshot).files),
  holds: addHeldChanges(snapshot.holds, holds),
});

/** How often an idle machine pushes a snapshot to show that it is still running. */
export const HEARTBEAT_INTERVAL_MS = HOUR_MS;

export const SILENT_MACHINE_HINT =
  'On the agent’s machine, run `steward doctor` in the workspace. To keep it syncing, run `steward agent install`.';

/** The version that the machine reports takes precedence over the deployment's. */
export const getSnapshotRuntime = ({ rules, machine }: Snapshot): RuntimeSpec =>
  withRuntimeVersion(rules.runtime, machine?.version?.value);

/**
 * The files whose text a snapshot omits because of a secret: those with a secret in their name. In format 1 it is every
 * file that contains one, and the snapshot has the last clean version instead.
 */
export const getWithheldFiles = ({ secrets, files, found }: Snapshot): string[] =>
  [...new Set(secrets.map(({ path }) => path))].filter((path) => !(found[path] ?? files[path])?.includes(MASK));
