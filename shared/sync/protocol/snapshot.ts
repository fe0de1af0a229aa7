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

/** All that a snapshot says, apart from its files. It is also the whole of the machine's sync state. */
export const snapshotSchema = z.object({
  applied: z.number().int().nonnegative(),
  /** From the last deployment applied. */
  rules: rulesSchema,
  holds: z.array(holdSchema),
  /** The boot block as it is on disk. */
  foundBlock: z.string(),
  /** Guarded files in which the agent owes an edit. */
  owed: z.array(z.string()),
  /** Files that are neither read nor written. */
  skipped: z.record(z.string(), z.enum(ODDITIES)),
  /** Boot files that have a second name on its disk, which OpenClaw refuses to load. */
  hardLinked: z.array(z.string()).optional(),
  /** Why the last round left something undone: a refused deployment, or a file that could not be written. */
  faults: z.array(z.string()),
  /** Those that are on its disk. Its files have them masked. */
  secrets: z.array(secretSchema),
  /** What it has moved out of the workspace to make way for a file. */
  setAside: z.array(setAsideSchema).optional(),
  machine: machineSchema.optional(),
  /** Where the agent stands on each of its open tasks. No file here holds that. */
  progress: z.array(progressSchema).optional(),
});

export interface Snapshot extends Readonly<Omit<z.infer<typeof snapshotSchema>, 'holds'>> {
  readonly holds: readonly Hold[];
  /** The workspace as it should be. */
  readonly files: Files;
  /** Where the disk is not so yet, what it has instead. */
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

/** A workspace's synced files as they are on disk, with the boot block taken out. */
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

/** An idle machine says this often that it is still there. */
export const SIGN_OF_LIFE_MS = HOUR_MS;

export const SILENT_CURE =
  'Run `steward doctor` in its workspace, on its machine. `steward agent install` keeps it syncing.';

/** Its machine's word on the version goes before the deployment's. */
export const runtimeIn = ({ rules, machine }: Snapshot): Spec => atVersion(rules.runtime, machine?.version?.value);

/**
 * The files whose text a snapshot lacks because of a secret: those with one in their name, and in a snapshot of
 * format 1, which has the last clean version instead, all that hold one.
 */
export const withheldIn = ({ secrets, files, found }: Snapshot): string[] =>
  [...new Set(secrets.map(({ path }) => path))].filter((path) => !(found[path] ?? files[path])?.includes(MASK));
