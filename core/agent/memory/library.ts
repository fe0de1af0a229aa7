// Everything that one agent can look up on its own machine, without a network.
import fs from 'node:fs';
import path from 'node:path';
import { LRUCache } from 'lru-cache';
import { pathsOf, pickFiles, type Files } from '../../../shared/base/paths/paths.ts';
import { shortHash } from '../../../shared/base/text/hash.ts';
import { localDay } from '../../../shared/base/text/time.ts';
import type { Rule } from '../../../shared/documents/constraints/constraint.ts';
import { ofKind, type Cited, type Timed } from '../../../shared/documents/ledger/event.ts';
import { inSequence } from '../../../shared/documents/ledger/order.ts';
import { toldRulesFor } from '../../../shared/documents/preflight/check-constraints.ts';
import type { RejectedFact } from '../../../shared/review/inbox/rejection.ts';
import {
  decisionEntries,
  isWork,
  SHARED_DECISIONS,
  withSuperseded,
  workIn,
  type Work,
} from '../../../shared/review/memory/work.ts';
import { DECISIONS, entriesIn, type Entry } from '../../../shared/review/search/entry.ts';
import { SearchIndex, type Group, type Hit } from '../../../shared/review/search/index.ts';
import type { Profile } from '../../../shared/runtimes/common/boot/boot.ts';
import { profileFor } from '../../../shared/runtimes/runtimes.ts';
import { withoutBlock } from '../../../shared/sync/boot-block/block-region.ts';
import { constraintsIn, sharedNameOf } from '../../../shared/sync/fleet/render.ts';
import { leftOutBy } from '../../../shared/sync/fleet/policies.ts';
import { absorb } from '../../../shared/sync/protocol/machine.ts';
import { firstSnapshot, runtimeIn, type Snapshot } from '../../../shared/sync/protocol/snapshot.ts';
import type { Context } from '../../platform/context.ts';
import { orNothing } from '../../platform/disk/errors.ts';
import { readText } from '../../platform/disk/folder.ts';
import { refOf } from '../../platform/git/remote.ts';
import { agentBranch, deployBranch } from '../../protocol/branches.ts';
import { readDeployments } from '../../protocol/deployments.ts';
import type { PublicKey } from '../../protocol/keys.ts';
import { MachineState } from '../workspace/machine-state.ts';
import { joinedAt, type Joined, type Membership } from '../workspace/membership.ts';
import { locate, placesOf, type Place } from '../workspace/places.ts';
import { listWorkspace } from '../workspace/workspace.ts';

/** The state after the last sync. */
interface Synced {
  readonly tip: string | undefined;
  readonly snapshot: Snapshot;
  readonly profile: Profile;
  readonly places: readonly Place[];
  readonly approved: Files;
  readonly shared: readonly string[];
  readonly peerKeys: Readonly<Record<string, string>>;
  readonly rejected: ReadonlyMap<string, RejectedFact>;
  readonly constraints: readonly Rule[];
  /** For each file, a hash of what its entries depend on, apart from its text on disk. */
  readonly versions: Readonly<Record<string, string>>;
}

export class Library {
  readonly #index = new SearchIndex();
  readonly #follow: () => Map<PublicKey, Timed[]>;
  readonly #work = new Map<PublicKey, Timed[]>();
  readonly #retrieved = new LRUCache<string, Cited>({ max: 5_000 });
  #synced: Synced | undefined;

  constructor(
    readonly membership: Membership,
    readonly joined: Joined,
  ) {
    this.#follow = membership.ledger.follow();
  }

  static at(context: Context, workspace: string): Library {
    const { membership, joined } = joinedAt(context, workspace);
    return new Library(membership, joined);
  }

  async synced(): Promise<Synced> {
    const { membership, joined } = this;
    const { store } = membership;
    const tip = await store.readRef(refOf(agentBranch(joined.agent)));
    if (this.#synced && this.#synced.tip === tip) return this.#synced;

    const { snapshot = firstSnapshot({}, joined.runtime) } = await MachineState.load(membership, joined.agent);
    const deployTip = await store.readRef(refOf(deployBranch(joined.agent)));
    const { deployments } = await readDeployments(
      store,
      deployTip,
      joined.agent,
      { key: joined.stewardKey },
      snapshot.applied - 1,
    );
    const {
      approved = {},
      shared = [],
      rejected = [],
      peerKeys = {},
    } = deployments.find(({ number }) => number === snapshot.applied) ?? {};
    const profile = profileFor(runtimeIn(snapshot));
    const versionOf = (name: string): string => {
      const isAsApproved = snapshot.files[name] === approved[name] && !(name in snapshot.found);
      return shortHash(
        approved[name],
        snapshot.rules.policies,
        isAsApproved || [rejected.length, name in snapshot.found && snapshot.files[name]],
      );
    };
    return (this.#synced = {
      tip,
      snapshot,
      profile,
      places: placesOf(profile, membership.workspace, joined.setting?.roots),
      approved,
      shared,
      peerKeys,
      rejected: new Map(rejected.map((each) => [each.fact, each])),
      constraints: toldRulesFor(constraintsIn(approved), joined.agent),
      versions: Object.fromEntries(pathsOf(approved, snapshot.files).map((name) => [name, versionOf(name)])),
    });
  }

  /** Reads what any process has added to the ledger since the last call. */
  #catchUp(): void {
    for (const [machine, events] of this.#follow()) {
      if (events.some(isWork)) this.#work.set(machine, [...(this.#work.get(machine) ?? []), ...events.filter(isWork)]);
      for (const { entries } of ofKind(events, 'retrieval'))
        for (const cited of entries) this.#retrieved.set(cited.id, cited);
    }
  }

  get work(): Work {
    this.#catchUp();
    return workIn(inSequence(this.#work, this.#work.size > 1 ? this.membership.ledger.ownKey : undefined));
  }

  /** An entry that any MCP server recently returned to the agent. */
  retrieved(id: string): Cited | undefined {
    this.#catchUp();
    return this.#retrieved.get(id);
  }

  /** Reads the file as the next sync would leave it: a locked file is restored, and a requested edit is made. */
  #entriesOf(name: string, changedOn: string | undefined, { snapshot, places, approved, rejected }: Synced): Entry[] {
    const only = <T>(files: Readonly<Record<string, T>>): Record<string, T> =>
      pickFiles(files, (each) => each === name);
    const found = orNothing(() => readText(...locate(places, name)));
    const disk = {
      files: found === undefined ? {} : { [name]: withoutBlock(found, snapshot.foundBlock).text },
      block: snapshot.foundBlock,
    };
    const text = absorb({ ...snapshot, files: only(snapshot.files), found: only(snapshot.found) }, disk, '').files[
      name
    ];
    return entriesIn({ path: name, text, approved: approved[name], changedOn, agent: this.joined.agent, rejected });
  }

  /** Reads only the files that have changed. A session that is not private can find only what a group session may see. */
  async searcher(isPrivate: boolean): Promise<(query: string, most: number) => Hit<Entry>[]> {
    const synced = await this.synced();
    const { snapshot, profile, places, approved, shared, versions } = synced;
    const { paths, unsearched = [] } = snapshot.rules;
    const isLeftOut = leftOutBy(unsearched);
    const { decisions } = this.work;
    const names = [
      ...listWorkspace(places, { globs: [...paths, ...profile.syncs], tracked: Object.keys(approved) }),
      ...Object.keys(approved),
    ];

    const groups = new Map<string, Group<Entry>>();
    for (const name of new Set(names)) {
      if (isLeftOut(name)) continue;
      const stats = orNothing(() => fs.lstatSync(path.join(...locate(places, name)), { throwIfNoEntry: false }));
      groups.set(name, {
        version: `${versions[name]} ${stats?.ino} ${stats?.size} ${stats?.ctimeMs} ${sharedNameOf(name) === SHARED_DECISIONS && decisions.length}`,
        read: () => withSuperseded(this.#entriesOf(name, stats && localDay(stats.mtime), synced), decisions),
      });
    }
    if (!isLeftOut(DECISIONS))
      groups.set(DECISIONS, {
        version: `${decisions.length} ${snapshot.applied}`,
        read: () => decisionEntries(decisions, approved),
      });
    this.#index.update(groups);

    const open = new Set([...shared, ...profile.bootFiles.filter((name) => !/memory\.md$/i.test(name))]);
    const admits = (entry: Entry): boolean => isPrivate || (entry.status === 'approved' && open.has(entry.path));
    return (query, most) => this.#index.search(query, most, admits);
  }
}
