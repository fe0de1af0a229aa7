// All that one agent can look up, on its own machine and with no network.
import fs from 'node:fs';
import path from 'node:path';
import picomatch from 'picomatch/posix.js';
import { withoutBlock } from '../../shared/boot/block-region.ts';
import type { Profile } from '../../shared/boot/boot.ts';
import { plainName } from '../../shared/boot/host.ts';
import { profileFor } from '../../shared/boot/runtimes.ts';
import { toldRulesFor } from '../../shared/constraints/check.ts';
import type { Rule } from '../../shared/constraints/constraint.ts';
import { pathsOf, pickFiles, type Files } from '../../shared/files/paths.ts';
import { constraintsIn } from '../../shared/fleet/render.ts';
import type { Timed } from '../../shared/ledger/event.ts';
import { decisionEntries, isWork, workIn, type Work } from '../../shared/memory/work.ts';
import type { RejectedFact } from '../../shared/review/rejection.ts';
import { DECISIONS, entriesIn, type Entry } from '../../shared/search/entry.ts';
import { type Group, type Hit, SearchIndex } from '../../shared/search/index.ts';
import { absorb } from '../../shared/sync/machine.ts';
import { firstSnapshot, runtimeIn, type Snapshot } from '../../shared/sync/snapshot.ts';
import { shortHash } from '../../shared/text/hash.ts';
import { orNothing } from '../disk/errors.ts';
import { readText } from '../disk/folder.ts';
import { refOf } from '../git/remote.ts';
import { deployBranch, readDeployments } from '../sync/deployments.ts';
import { MachineState } from '../sync/machine-state.ts';
import type { Joined, Membership } from '../sync/membership.ts';
import { locate, placesOf, type Place } from '../sync/places.ts';
import { agentBranch } from '../sync/snapshots.ts';
import { listWorkspace } from '../sync/workspace.ts';

/** What the last sync left. */
interface Synced {
  readonly tip: string | undefined;
  readonly snapshot: Snapshot;
  readonly profile: Profile;
  readonly places: readonly Place[];
  readonly approved: Files;
  readonly shared: readonly string[];
  readonly rejected: ReadonlyMap<string, RejectedFact>;
  readonly constraints: readonly Rule[];
  /** By file, what besides its text on disk its entries depend on. */
  readonly versions: Readonly<Record<string, string>>;
}

export class Library {
  readonly #index = new SearchIndex();
  readonly #follow: () => Timed[];
  readonly #events: Timed[] = [];
  #synced: Synced | undefined;

  constructor(
    readonly membership: Membership,
    readonly joined: Joined,
  ) {
    this.#follow = membership.ledger.follow();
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
      rejected: new Map(rejected.map((each) => [each.fact, each])),
      constraints: toldRulesFor(constraintsIn(approved), joined.agent),
      versions: Object.fromEntries(pathsOf(approved, snapshot.files).map((name) => [name, versionOf(name)])),
    });
  }

  /** With what other processes have added since the last look. */
  get work(): Work {
    for (const entry of this.#follow()) if (isWork(entry)) this.#events.push(entry);
    return workIn(this.#events.sort((a, b) => a.time.localeCompare(b.time)));
  }

  /** As the next sync would leave it: a locked file put back, and an edit that the agent owes made. */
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

  /** Reads again only the files that have changed. A session that is not private gets what a group would boot from. */
  async searcher(isPrivate: boolean): Promise<(query: string, most: number) => Hit<Entry>[]> {
    const synced = await this.synced();
    const { snapshot, profile, places, approved, shared, versions } = synced;
    const { paths, unsearched = [] } = snapshot.rules;
    const isLeftOut = picomatch(unsearched);
    const names = [
      ...listWorkspace(places, { globs: [...paths, ...profile.syncs], tracked: Object.keys(approved) }),
      ...Object.keys(approved),
    ];

    const groups = new Map<string, Group<Entry>>();
    for (const name of new Set(names)) {
      if (isLeftOut(name) || isLeftOut(plainName(name))) continue;
      const stats = orNothing(() => fs.lstatSync(path.join(...locate(places, name)), { throwIfNoEntry: false }));
      groups.set(name, {
        version: `${versions[name]} ${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`,
        read: () => this.#entriesOf(name, stats?.mtime.toLocaleDateString('sv'), synced),
      });
    }
    const { decisions } = this.work;
    groups.set(DECISIONS, { version: String(decisions.length), read: () => decisionEntries(decisions) });
    this.#index.update(groups);

    const open = new Set([...shared, ...profile.bootFiles.filter((name) => !/memory\.md$/i.test(name))]);
    const admits = (entry: Entry): boolean => isPrivate || (entry.status === 'approved' && open.has(entry.path));
    return (query, most) => this.#index.search(query, most, admits);
  }
}
