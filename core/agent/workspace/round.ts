// What the stages of a sync round are given. core/agent/sync/stages.ts lists the stages in order.
import type { Problem } from '../../../shared/base/errors.ts';
import type { Files } from '../../../shared/base/paths/files.ts';
import type { Profile } from '../../../shared/runtimes/common/boot/boot.ts';
import type { DetectedConfig } from '../../../shared/runtimes/common/boot/host.ts';
import type { Deployment } from '../../../shared/sync/protocol/deployment.ts';
import type { SetAsideFile } from '../../../shared/sync/protocol/set-aside.ts';
import type { Snapshot } from '../../../shared/sync/protocol/snapshot.ts';
import type { Context } from '../../platform/context.ts';
import type { MachineState } from './machine-state.ts';
import type { WorkspaceReading } from './read.ts';
import type { SyncedFolder } from './synced-folders.ts';
import type { JoinedWorkspace } from './workspace-state.ts';

/** A workspace that is about to be synced. */
export interface RoundSetup extends JoinedWorkspace {
  readonly context: Context;
  readonly isJoining: boolean;
}

export interface SyncRound extends RoundSetup {
  readonly state: MachineState;
  /** The verified deployments that are not applied yet, in order. */
  readonly due: readonly Deployment[];
  /** The newest due deployment, or else the one that the workspace is at, if the branch still has it. */
  readonly currentDeployment?: Deployment | undefined;
  /** Problems that do not stop the round. The snapshot reports them. */
  readonly faults: readonly Problem[];
  /** The machine that this one replaces, with its due deployments applied. It can only add held changes, so its key need not be trusted. */
  readonly predecessor: { readonly snapshot: Snapshot; readonly approved: Files } | undefined;
}

/** One attempt to read, merge and write the files. A round makes another if the agent wrote to a file at the same time. */
export interface SyncPass extends SyncRound {
  readonly profile: Profile;
  readonly detected: DetectedConfig;
  readonly syncedFolders: readonly SyncedFolder[];
  /** The snapshot that this pass starts from. */
  readonly last: Snapshot;
  /** Identifies this pass in the id of each held change that it creates. */
  readonly origin: string;
  /** A busy log file changes during every pass. The last pass replaces it anyway, and then appends the new lines. */
  readonly isLastTry: boolean;
}

/** What a pass found in the workspace. */
export interface PassReading extends WorkspaceReading {
  /** The names of all files that were read. Masking later removes from `files` those with a secret in their name. */
  readonly names: readonly string[];
  /** The snapshot to compare the files with. */
  readonly before: Snapshot;
  /** For each locked file that was replaced by something that sync cannot read, what is in its place. */
  readonly escapes: Readonly<Record<string, SetAsideFile['what']>>;
  readonly problems: readonly Problem[];
}
