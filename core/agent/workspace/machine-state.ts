// A machine's state is its own newest snapshot. This loads it, also after a crash, a lost disk or a restored backup.
import { StewardError } from '../../../shared/base/errors.ts';
import { markWritten } from '../../../shared/sync/protocol/machine.ts';
import { createRestoredSnapshot } from '../../../shared/sync/protocol/restored.ts';
import type { Snapshot } from '../../../shared/sync/protocol/snapshot.ts';
import { UPDATE_HINT } from '../../platform/disk/format.ts';
import type { Oid } from '../../platform/git/formats.ts';
import { getBranchRef } from '../../platform/git/remote.ts';
import type { GitStore } from '../../platform/git/store.ts';
import { getAgentBranch } from '../../protocol/branches.ts';
import type { PublicKey, SigningKey } from '../../protocol/keys.ts';
import { readSnapshot, writeSnapshot, type StoredSnapshot } from '../../protocol/snapshots.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { restoreLedger, storeLedger } from '../ledger/store.ts';
import type { WorkspaceState } from './workspace-state.ts';

/** A backup takes time, so its copy of the workspace can be a few rounds newer than its copy of the state. */
const MAX_REPLAYED_SNAPSHOTS = 20;

export class MachineState {
  /** Undefined if the machine has no snapshot yet. */
  snapshot: Snapshot | undefined;
  /** The last snapshot of the machine that this one replaces. */
  predecessor: Snapshot | undefined;
  #last: StoredSnapshot | undefined;
  /** The local ref, and the parent of the next commit. They differ when the remote is ahead. */
  tip: Oid | undefined;
  #parent: Oid | undefined;

  private constructor(
    private readonly store: GitStore,
    private readonly key: SigningKey,
    private readonly agent: string,
    private readonly ledger: Ledger,
  ) {}

  static async load(workspaceState: WorkspaceState, agent: string): Promise<MachineState> {
    const state = new MachineState(workspaceState.store, workspaceState.key, agent, workspaceState.ledger);
    const oid = await state.store.readRef(getBranchRef(getAgentBranch(agent)));
    if (!oid) return state;
    const last = await readSnapshot(state.store, oid, agent, undefined, workspaceState.workspace);
    if ('fault' in last) {
      throw new StewardError(
        'invalid',
        `This machine's sync state cannot be used: ${last.fault}.`,
        last.isNewer
          ? UPDATE_HINT
          : `Delete ${workspaceState.folder} and join again. That does not change the workspace.`,
      );
    }
    state.tip = state.#parent = oid;
    state.#last = last;
    state.snapshot = markWritten(last.snapshot, workspaceState.listWrittenFiles(oid));
    return state;
  }

  /**
   * Continues from the remote's snapshot if that is ahead, for example after a lost disk or a restored backup.
   * A snapshot signed with another key is trusted only when `isJoining`, and only if that is the steward's `trustedKey`.
   */
  async catchUp(remoteTip: Oid | undefined, isJoining: boolean, trustedKey: PublicKey | undefined): Promise<void> {
    if (!remoteTip || (await this.store.contains(this.tip, remoteTip))) return;
    const remote = await readSnapshot(this.store, remoteTip, this.agent);
    if ('fault' in remote && remote.isNewer) {
      const ownSnapshot = await readSnapshot(this.store, remoteTip, this.agent, this.key.publicKey);
      const message = `This machine’s last snapshot on the remote cannot be used: ${remote.fault}.`;
      if ('fault' in ownSnapshot && ownSnapshot.isNewer) throw new StewardError('refused', message, UPDATE_HINT);
    }
    const isOwn = !('fault' in remote) && remote.manifest.key === this.key.publicKey;
    if (!('fault' in remote) && !isOwn && !isJoining) {
      throw new StewardError(
        'refused',
        `Another machine has joined as "${this.agent}" since this one last synced.`,
        'Sync only one of them. To use this machine, run the `steward agent join` command here again.',
      );
    }
    this.#parent = remoteTip;
    if ('fault' in remote) return;
    if (!isOwn) this.predecessor = remote.snapshot;
    if (!isOwn && remote.manifest.key !== trustedKey) return;

    const fork = this.tip && (await this.store.commonAncestor(this.tip, remoteTip));
    const restored = fork ? await readSnapshot(this.store, fork, this.agent) : remote;
    const base = 'fault' in restored ? remote.snapshot : restored.snapshot;
    const newHeldChanges = this.snapshot?.holds.filter((hold) => !base.holds.some(({ id }) => id === hold.id)) ?? [];
    const missedSnapshots = fork ? await this.#readSnapshotsAfter(fork, remoteTip) : [];
    this.snapshot = createRestoredSnapshot(base, missedSnapshots, remote.snapshot, newHeldChanges);
    this.#last = remote;
    await restoreLedger(this.ledger, this.store, remote.manifest.sets.ledger);
  }

  async #readSnapshotsAfter(fork: Oid, tip: Oid): Promise<Snapshot[]> {
    const later: Oid[] = [];
    for (let oid: Oid | undefined = tip; oid && oid !== fork; [oid] = (await this.store.readCommit(oid)).parent)
      later.push(oid);
    const snapshots: Snapshot[] = [];
    for (const oid of later.slice(1).toReversed().slice(0, MAX_REPLAYED_SNAPSHOTS)) {
      const stored = await readSnapshot(this.store, oid, this.agent, this.key.publicKey);
      if (!('fault' in stored)) snapshots.push(stored.snapshot);
    }
    return snapshots;
  }

  /** `ledger` is the ledger's tree, if the caller has just stored it. */
  async commit(snapshot: Snapshot, time: Date, ledger?: Oid): Promise<Oid> {
    ledger ??= await storeLedger(this.ledger, this.store);
    const commit = { agent: this.agent, parent: this.#parent, time, ledger };
    const stored = await writeSnapshot(this.store, this.key, snapshot, commit, this.#last);
    await this.store.moveRef(getBranchRef(getAgentBranch(this.agent)), this.tip, stored.oid);
    this.tip = this.#parent = stored.oid;
    this.#last = stored;
    this.snapshot = snapshot;
    return stored.oid;
  }
}
