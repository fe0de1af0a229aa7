import { z } from 'zod';
import { editsBetween, withEdits, type Edits, type Files } from '../../base/paths/paths.ts';
import { HOUR_MS } from '../../base/text/time.ts';
import { MASK, secretSchema } from '../../documents/secrets/secret.ts';
import { progressSchema } from '../../documents/tasks/task.ts';
import { ODDITIES } from '../../runtimes/common/boot/boot.ts';
import { atVersion, DEFAULT_RUNTIME, type Spec } from '../../runtimes/runtimes.ts';
import { holdSchema, withHolds, type Hold } from '../merge/holds.ts';
import { rulesSchema } from './deployment.ts';
import { machineSchema } from './report.ts';
import { setAsideSchema } from './set-aside.ts';

/** All fields of a snapshot except its files. A snapshot is also the machine's entire sync state. */
export const snapshotSchema = z.object({
  applied: z.number().int().nonnegative(),
  /** From the last deployment applied. */
  rules: rulesSchema,
  holds: z.array(holdSchema),
  /** The boot block as it is on disk. */
  foundBlock: z.string(),
  /** Guarded files with a requested edit that the agent has not made yet. */
  owed: z.array(z.string()),
  /** Files that are neither read nor written. */
  skipped: z.record(z.string(), z.enum(ODDITIES)),
  /** Boot files that have another hard link, which OpenClaw refuses to load. */
  hardLinked: z.array(z.string()).optional(),
  /** Why the last round did not finish its work: a refused deployment, or a file that could not be written. */
  faults: z.array(z.string()),
  /** The secrets on the machine's disk. They are masked in the snapshot's files. */
  secrets: z.array(secretSchema),
  /** What sync moved out of the workspace because it blocked a file. */
  setAside: z.array(setAsideSchema).optional(),
  machine: machineSchema.optional(),
  /** The agent's progress on each of its open tasks. The snapshot's files do not contain it. */
  progress: z.array(progressSchema).optional(),
});

export interface Snapshot extends Readonly<Omit<z.infer<typeof snapshotSchema>, 'holds'>> {
  readonly holds: readonly Hold[];
  /** The workspace as it should be. */
  readonly files: Files;
  /** For each file that is not yet as it should be, what is on disk instead. */
  readonly found: Edits;
}

export const firstSnapshot = (files: Files = {}, runtime: Spec = DEFAULT_RUNTIME): Snapshot => ({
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
export interface Disk {
  readonly files: Files;
  readonly block: string;
}

export const diskOf = (snapshot: Snapshot): Disk => ({
  files: withEdits(snapshot.files, snapshot.found),
  block: snapshot.foundBlock,
});

/** Changes what the workspace should contain, and adds holds. The disk stays as it was found. */
export const withWantedFiles = (snapshot: Snapshot, files: Files, holds: readonly Hold[]): Snapshot => ({
  ...snapshot,
  files,
  found: editsBetween(files, diskOf(snapshot).files),
  holds: withHolds(snapshot.holds, holds),
});

/** How often an idle machine pushes a snapshot to show that it is still running. */
export const SIGN_OF_LIFE_MS = HOUR_MS;

export const SILENT_CURE =
  'Run `steward doctor` in its workspace, on its machine. `steward agent install` keeps it syncing.';

/** The version that the machine reports takes precedence over the deployment's. */
export const runtimeIn = ({ rules, machine }: Snapshot): Spec => atVersion(rules.runtime, machine?.version?.value);

/**
 * The files whose text a snapshot omits because of a secret: those with a secret in their name. In format 1 it is every
 * file that contains one, and the snapshot has the last clean version instead.
 */
export const withheldIn = ({ secrets, files, found }: Snapshot): string[] =>
  [...new Set(secrets.map(({ path }) => path))].filter((path) => !(found[path] ?? files[path])?.includes(MASK));
