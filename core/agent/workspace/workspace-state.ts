// What a machine stores for each workspace that has joined a fleet. All of it is outside the workspace.
import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { StewardError } from '../../../shared/base/errors.ts';
import { layoutSchema } from '../../../shared/runtimes/common/boot/host.ts';
import type { Context, LocalSystem } from '../../platform/context.ts';
import { listNames, tryOrUndefined } from '../../platform/disk/errors.ts';
import { requireFolder } from '../../platform/disk/folder.ts';
import { isFleet } from '../../platform/disk/is-fleet.ts';
import { formatSchema, readRecord, tryReadRecord, writeRecord } from '../../platform/disk/json.ts';
import { withLock } from '../../platform/disk/lock.ts';
import { realPath } from '../../platform/disk/real-path.ts';
import type { Oid } from '../../platform/git/formats.ts';
import { clearGitLocks } from '../../platform/git/lock-file.ts';
import { GitStore } from '../../platform/git/store.ts';
import { SigningKey } from '../../protocol/keys.ts';
import { invitationSchema } from '../../protocol/token.ts';
import { getWorkspaceStateFolder, HookSpool } from '../hook/spool.ts';
import { Ledger } from '../ledger/ledger.ts';

const enrolledRuntimeSchema = z.object({
  runtime: z.string(),
  home: z.string(),
  variables: z.record(z.string(), z.string()),
  program: z.string().optional(),
  /** The Node programs on the PATH. One of them may be able to read OpenClaw's database. */
  nodes: z.array(z.string()).optional(),
  roots: layoutSchema.shape.roots,
});
export type EnrolledRuntime = z.infer<typeof enrolledRuntimeSchema>;

/** A machine's record that a workspace has joined a fleet: the invitation, and what was found at that time. */
const enrollmentSchema = invitationSchema.extend({
  format: formatSchema,
  workspace: z.string(),
  /** The runtime's config and install, and the agent's home folder, if the user had to give them. */
  config: z.string().optional(),
  install: z.string().optional(),
  home: z.string().optional(),
  /** How the runtime was set up when the machine joined. */
  setting: enrolledRuntimeSchema.optional(),
  /** For a linked folder, the fleet on this computer that syncs it. */
  fleet: z.string().optional(),
});
export type Enrollment = Omit<z.infer<typeof enrollmentSchema>, 'format'>;

/** The files staged for one snapshot. Each path maps to the temporary file that is about to replace it. */
const journalSchema = z.object({
  format: formatSchema,
  snapshot: z.string(),
  staged: z.record(z.string(), z.string()),
});

/** Every workspace that has joined on this machine. */
export function listEnrollments(system: LocalSystem): Enrollment[] {
  const folder = path.join(system.stateFolder, 'workspaces');
  return listNames(folder).flatMap(
    (name) => tryReadRecord(enrollmentSchema, path.join(folder, name, 'joined.json')) ?? [],
  );
}

export class WorkspaceState {
  readonly folder: string;
  readonly store: GitStore;
  readonly spool: HookSpool;
  readonly ledger: Ledger;

  constructor(
    system: LocalSystem,
    readonly workspace: string,
  ) {
    this.folder = getWorkspaceStateFolder(system.stateFolder, workspace);
    this.spool = new HookSpool(this.folder);
    this.ledger = new Ledger(this.file('ledger'), () => this.key, this.spool);
    this.store = new GitStore(this.file('sync.git'));
  }

  file(name: string): string {
    return path.join(this.folder, name);
  }

  get requestsFolder(): string {
    return this.file('requests');
  }

  get enrollment(): Enrollment | undefined {
    return readRecord(enrollmentSchema, this.file('joined.json'));
  }

  saveEnrollment(enrollment: Enrollment): void {
    writeRecord(this.file('joined.json'), enrollment);
  }

  get key(): SigningKey {
    return SigningKey.load(this.file('machine.pem')) ?? SigningKey.generate().save(this.file('machine.pem'));
  }

  locked<T>(work: () => Promise<T>): Promise<T> {
    return withLock(this.file('lock'), work, () => clearGitLocks(this.store.gitdir));
  }

  recordStaged(snapshot: Oid, staged: Readonly<Record<string, string>>): void {
    writeRecord(this.file('journal.json'), { snapshot, staged });
  }

  /** For recovery after a crash: if a staged file is gone, it was renamed into place. */
  listWrittenFiles(snapshot: Oid): string[] {
    const journal = readRecord(journalSchema, this.file('journal.json'));
    if (journal?.snapshot !== snapshot) return [];
    return Object.entries(journal.staged).flatMap(([file, staged]) => (fs.existsSync(staged) ? [] : [file]));
  }

  /** Deletes the journal first. Otherwise its staged files would count as applied once they are deleted. */
  clearJournal(temporaryFiles: readonly string[]): void {
    for (const file of [this.file('journal.json'), ...temporaryFiles]) fs.rmSync(file, { force: true });
  }
}

export interface JoinedWorkspace {
  readonly workspaceState: WorkspaceState;
  readonly enrollment: Enrollment;
}

/** Opens a workspace that has joined on this machine, even if its folder no longer exists. */
export function openJoinedWorkspace(context: Context, folder: string): JoinedWorkspace {
  const missingFolder = fs.existsSync(folder)
    ? undefined
    : path.join(tryOrUndefined(() => realPath(path.dirname(folder))) ?? path.dirname(folder), path.basename(folder));
  const workspaceState = new WorkspaceState(
    context,
    missingFolder && new WorkspaceState(context, missingFolder).enrollment ? missingFolder : requireFolder(folder),
  );
  const { enrollment } = workspaceState;
  if (enrollment) return { workspaceState, enrollment };
  if (isFleet(workspaceState.workspace))
    throw new StewardError(
      'refused',
      `${workspaceState.workspace} is a fleet, but this command needs an agent’s workspace.`,
      'Run it in the workspace on the agent’s machine, or use --workspace.',
    );
  throw new StewardError(
    'missing',
    `${workspaceState.workspace} has not joined a fleet on this machine. If it had, it was moved, or Steward’s own folder was lost.`,
    'Run `steward invite NAME` in the fleet, then run the command that it prints here. No text will be lost. If the workspace is elsewhere, use --workspace.',
  );
}
