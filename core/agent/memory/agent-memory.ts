// Everything that one agent can look up on its own machine, without a network.
import fs from 'node:fs';
import path from 'node:path';
import { LRUCache } from 'lru-cache';
import { listAllPaths, pickByKey, type Files } from '../../../shared/base/paths/files.ts';
import { shortHash } from '../../../shared/base/text/hash.ts';
import { formatLocalDay } from '../../../shared/base/text/time.ts';
import type { BaseConstraint } from '../../../shared/documents/constraints/constraint.ts';
import { filterEventsByKind, type CitedEntry, type TimedEvent } from '../../../shared/documents/ledger/event.ts';
import { concatChains } from '../../../shared/documents/ledger/order.ts';
import { getPromptConstraints } from '../../../shared/documents/preflight/validate-constraints.ts';
import { createDeployedNoteTest } from '../../../shared/preview/boot/reach.ts';
import type { RejectedFact } from '../../../shared/review/inbox/past-rejections.ts';
import {
  buildWorkLog,
  isWorkEvent,
  SHARED_DECISIONS,
  toDecisionEntries,
  withSuperseded,
  type WorkLog,
} from '../../../shared/review/memory/work-log.ts';
import { DECISIONS_PSEUDO_PATH, getSearchEntries, type SearchEntry } from '../../../shared/review/search/entry.ts';
import { SearchIndex, type EntryGroup, type SearchHit } from '../../../shared/review/search/search-index.ts';
import type { Profile } from '../../../shared/runtimes/common/boot/boot.ts';
import { getProfile } from '../../../shared/runtimes/runtimes.ts';
import { withoutBlock } from '../../../shared/sync/boot-block/block-region.ts';
import { createUnsearchedFilter } from '../../../shared/sync/fleet/policies.ts';
import { getConstraintsText, getSharedName } from '../../../shared/sync/fleet/render.ts';
import { importAgentEdits } from '../../../shared/sync/protocol/machine.ts';
import { createFirstSnapshot, getSnapshotRuntime, type Snapshot } from '../../../shared/sync/protocol/snapshot.ts';
import { getToday, type Context } from '../../platform/context.ts';
import { tryOrUndefined } from '../../platform/disk/errors.ts';
import { readText } from '../../platform/disk/folder.ts';
import { getBranchRef } from '../../platform/git/remote.ts';
import { getAgentBranch, getDeployBranch } from '../../protocol/branches.ts';
import { readDeployments } from '../../protocol/deployments.ts';
import type { PublicKey } from '../../protocol/keys.ts';
import { MachineState } from '../workspace/machine-state.ts';
import { listWorkspace } from '../workspace/read.ts';
import { listSyncedFolders, locateSyncedFile, type SyncedFolder } from '../workspace/synced-folders.ts';
import { openJoinedWorkspace, type Enrollment, type WorkspaceState } from '../workspace/workspace-state.ts';

/** The state after the last sync. */
interface SyncedState {
  readonly tip: string | undefined;
  readonly snapshot: Snapshot;
  readonly profile: Profile;
  readonly syncedFolders: readonly SyncedFolder[];
  readonly approved: Files;
  readonly isNote: (path: string) => boolean;
  readonly shared: readonly string[];
  readonly peerKeys: Readonly<Record<string, string>>;
  readonly rejected: ReadonlyMap<string, RejectedFact>;
  readonly constraints: readonly BaseConstraint[];
  /** For each file, a hash of what its search entries depend on, apart from its text on disk. */
  readonly versions: Readonly<Record<string, string>>;
}

export class AgentMemory {
  readonly #index = new SearchIndex();
  readonly #readNewEvents: () => Map<PublicKey, TimedEvent[]>;
  readonly #workEvents = new Map<PublicKey, TimedEvent[]>();
  readonly #retrievedEntries = new LRUCache<string, CitedEntry>({ max: 5_000 });
  #synced: SyncedState | undefined;

  constructor(
    private readonly context: Context,
    readonly workspaceState: WorkspaceState,
    readonly enrollment: Enrollment,
  ) {
    this.#readNewEvents = workspaceState.ledger.follow();
  }

  static open(context: Context, workspace: string): AgentMemory {
    const { workspaceState, enrollment } = openJoinedWorkspace(context, workspace);
    return new AgentMemory(context, workspaceState, enrollment);
  }

  async loadSyncedState(): Promise<SyncedState> {
    const { workspaceState, enrollment } = this;
    const { store } = workspaceState;
    const tip = await store.readRef(getBranchRef(getAgentBranch(enrollment.agent)));
    if (this.#synced && this.#synced.tip === tip) return this.#synced;

    const state = await MachineState.load(workspaceState, enrollment.agent);
    const snapshot = state.snapshot ?? createFirstSnapshot({}, enrollment.runtime);
    const deployTip = await store.readRef(getBranchRef(getDeployBranch(enrollment.agent)));
    const signer = { key: enrollment.stewardKey };
    const { deployments } = await readDeployments(store, deployTip, enrollment.agent, signer, snapshot.applied - 1);
    const current = deployments.find(({ number }) => number === snapshot.applied);
    const { approved = {}, shared = [], rejected = [], peerKeys = {} } = current ?? {};
    const isNote = createDeployedNoteTest(enrollment.agent, snapshot, current, getToday(this.context));
    const profile = getProfile(getSnapshotRuntime(snapshot));
    const getFileVersion = (name: string): string => {
      const isAsApproved = snapshot.files[name] === approved[name] && !(name in snapshot.found);
      const undecidedState = isAsApproved || [rejected.length, name in snapshot.found && snapshot.files[name]];
      return shortHash(approved[name], isNote(name), snapshot.rules.policies, undecidedState);
    };
    return (this.#synced = {
      tip,
      snapshot,
      profile,
      syncedFolders: listSyncedFolders(profile, workspaceState.workspace, enrollment.setting?.roots),
      approved,
      isNote,
      shared,
      peerKeys,
      rejected: new Map(rejected.map((each) => [each.fact, each])),
      constraints: getPromptConstraints(getConstraintsText(approved), enrollment.agent),
      versions: Object.fromEntries(listAllPaths(approved, snapshot.files).map((name) => [name, getFileVersion(name)])),
    });
  }

  /** Reads what any process has added to the ledger since the last call. */
  #catchUp(): void {
    for (const [machine, events] of this.#readNewEvents()) {
      if (events.some(isWorkEvent))
        this.#workEvents.set(machine, [...(this.#workEvents.get(machine) ?? []), ...events.filter(isWorkEvent)]);
      for (const { entries } of filterEventsByKind(events, 'retrieval'))
        for (const cited of entries) this.#retrievedEntries.set(cited.id, cited);
    }
  }

  get work(): WorkLog {
    this.#catchUp();
    const ownKey = this.#workEvents.size > 1 ? this.workspaceState.ledger.ownKey : undefined;
    return buildWorkLog(concatChains(this.#workEvents, ownKey));
  }

  /** Finds a search entry that any MCP server recently returned to the agent. */
  findRetrieved(id: string): CitedEntry | undefined {
    this.#catchUp();
    return this.#retrievedEntries.get(id);
  }

  /** Reads the file as the next sync would leave it: a locked file is restored, and a requested edit is made. */
  #readEntries(name: string, changedOn: string | undefined, synced: SyncedState): SearchEntry[] {
    const { snapshot, syncedFolders, approved, rejected } = synced;
    const pickFile = <T>(files: Readonly<Record<string, T>>): Record<string, T> =>
      pickByKey(files, (each) => each === name);
    const diskText = tryOrUndefined(() => readText(...locateSyncedFile(syncedFolders, name)));
    const disk = {
      files: diskText === undefined ? {} : { [name]: withoutBlock(diskText, snapshot.foundBlock).text },
      block: snapshot.foundBlock,
    };
    const last = { ...snapshot, files: pickFile(snapshot.files), found: pickFile(snapshot.found) };
    const text = importAgentEdits(last, disk, '').files[name];
    const { agent } = this.enrollment;
    const isNote = synced.isNote(name);
    return getSearchEntries({ path: name, text, approved: approved[name], isNote, changedOn, agent, rejected });
  }

  /** Reads only the files that have changed. A session that is not private can find only what a group session may see. */
  async createSearcher(isPrivate: boolean): Promise<(query: string, limit: number) => SearchHit<SearchEntry>[]> {
    const synced = await this.loadSyncedState();
    const { snapshot, profile, syncedFolders, approved, shared, versions } = synced;
    const { paths, unsearched = [] } = snapshot.rules;
    const isExcluded = createUnsearchedFilter(unsearched);
    const { decisions } = this.work;
    const names = [
      ...listWorkspace(syncedFolders, { globs: [...paths, ...profile.syncs], tracked: Object.keys(approved) }),
      ...Object.keys(approved),
    ];

    const groups = new Map<string, EntryGroup<SearchEntry>>();
    for (const name of new Set(names)) {
      if (isExcluded(name)) continue;
      const stats = tryOrUndefined(() =>
        fs.lstatSync(path.join(...locateSyncedFile(syncedFolders, name)), { throwIfNoEntry: false }),
      );
      groups.set(name, {
        version: `${versions[name]} ${stats?.ino} ${stats?.size} ${stats?.ctimeMs} ${getSharedName(name) === SHARED_DECISIONS && decisions.length}`,
        read: () => withSuperseded(this.#readEntries(name, stats && formatLocalDay(stats.mtime), synced), decisions),
      });
    }
    if (!isExcluded(DECISIONS_PSEUDO_PATH))
      groups.set(DECISIONS_PSEUDO_PATH, {
        version: `${decisions.length} ${snapshot.applied}`,
        read: () => toDecisionEntries(decisions, approved),
      });
    this.#index.update(groups);

    const visibleToGroups = new Set([...shared, ...profile.bootFiles.filter((name) => !/memory\.md$/i.test(name))]);
    const isVisible = (entry: SearchEntry): boolean =>
      isPrivate || (entry.status === 'approved' && visibleToGroups.has(entry.path));
    return (query, limit) => this.#index.search(query, limit, isVisible);
  }
}
