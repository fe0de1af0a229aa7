// One running history: the everyday actions of stewards and machines, each checked by the oracle.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { structuredPatch } from 'diff';
import { withFault } from '../support/faults.ts';
import { AGENTS, GUARDED_AGENT, STEWARDS, type Computers } from './computers.ts';
import { keysIn, linesIn, without } from './lines.ts';
import { check, checkTaken, isSimulated, Oracle } from './oracle.ts';
import type { Writer } from './writer.ts';

/** The errors that a user may get on a valid fleet. Any other error is a bug. */
const REFUSALS = ['refused', 'outdated', 'missing'];

export class Simulation {
  oracle: Oracle;
  agents = [...AGENTS];
  /** By computer, the actions that it can still undo, oldest first. */
  actions = Object.fromEntries(STEWARDS.map((computer) => [computer, []]));
  /** By computer, the cards that it has listed, each with the lines that had been seen by then. */
  listedCards = Object.fromEntries(STEWARDS.map((computer) => [computer, []]));
  /** By computer, what its standing rules have accepted, and the counts of those updates that it has undone. */
  taken = Object.fromEntries(STEWARDS.map((computer) => [computer, []]));
  undoneCounts = Object.fromEntries(STEWARDS.map((computer) => [computer, new Set()]));
  backups = new Set();
  secrets = [];
  /** By agent, the descriptor of a log that it keeps open. */
  openLogs = new Map();
  /** The next command crashes at this write. */
  crashAt: number | undefined;

  constructor(
    public computers: Computers,
    public writer: Writer,
    public log?,
  ) {
    this.oracle = new Oracle(AGENTS, computers.fleetFiles(STEWARDS[0]));
  }

  /** Undefined if the command crashed or was refused. */
  async #run(name, command, refusals = []) {
    const { crashAt } = this;
    this.crashAt = undefined;
    const { struck, result } = crashAt ? await withFault('crash', crashAt, command) : { result: await command() };
    this.log?.(`  ${name}`, struck ? 'crashed' : (result.error?.message ?? ''));
    if (struck) return this.computers.ageGitLocks();
    const isExpected = refusals.includes(result.error?.kind) || this.computers.isRemoteDown;
    check(!result.error || isExpected, `${name} failed`, result.error);
    return result.error ? undefined : result;
  }

  agentWrites(agent, work, how?) {
    const before = this.computers.workspaceFiles(agent);
    const result = work();
    const after = this.computers.workspaceFiles(agent);
    this.show(agent, before, after);
    this.oracle.agentEdited(agent, before, after, result?.moved ? result : how);
  }

  show(who, before, after) {
    if (!this.log) return;
    for (const path of Object.keys({ ...before, ...after }).filter((each) => before[each] !== after[each])) {
      const texts = [before[path], after[path]].map((text = '') => text.replace(/\r\n?/g, '\n'));
      const { hunks } = structuredPatch('', '', texts[0], texts[1], '', '', { context: 1 });
      const lines = hunks.flatMap((hunk) => ['…', ...hunk.lines]).map((line) => `\n      ${line}`);
      this.log?.(`    ${who} ${path}${path in after ? '' : ' deleted'}${lines.join('')}`);
    }
  }

  #tipOf = (computer) => this.computers.read(`${computer}/fleet/.git/refs/heads/main`).trim();

  /** The action id of the fleet's newest commit, unless it equals `earlier`. */
  async #actionSince(computer, earlier) {
    const tip = this.#tipOf(computer);
    if (tip === earlier) return undefined;
    const { actions } = await this.computers.steward(computer, 'fleet.actions', { limit: 1 });
    return actions[0]?.id === tip ? tip : undefined;
  }

  /** Runs a command on a steward's computer. `record` gets the fleet's files before and after, unless it had no effect. */
  async steward(computer, name, input = {}, record = (..._files) => {}, refusals = REFUSALS) {
    const { computers } = this;
    const [before, mayCrash] = [computers.fleetFiles(computer), this.crashAt];
    const tip = this.#tipOf(computer);
    let result = await this.#run(`${computer} ${name}`, () => computers.steward(computer, name, input), refusals);
    if (!result && mayCrash) {
      // Any command that writes first finishes the work that the crash interrupted.
      await computers.steward(computer, 'sync.invite', { agent: 'ops' });
      if (name.startsWith('review.') && (await this.#actionSince(computer, tip))) result = {};
    }
    const after = computers.fleetFiles(computer);
    this.show(computer, before, after);
    if (result) record(before, after, result);
    this.oracle.checkFleet(after);
    return result;
  }

  /** For a command whose text is the steward's own choice, and which `undo` can revert. */
  async stewardEdits(computer, name, input, agent?) {
    const tip = this.#tipOf(computer);
    const result = await this.steward(computer, name, input, (before, after) => {
      if (agent) this.oracle.checkReach(agent, before, after);
      this.oracle.stewardEdited(before, after);
    });
    const id = await this.#actionSince(computer, tip);
    if (id) this.actions[computer].push({ id, rejections: [] });
    return result;
  }

  async cards(computer) {
    const { changes, groups, error } = await this.computers.steward(computer, 'review.list');
    check(!error, 'The inbox cannot be read', error);
    this.oracle.checkInbox(changes);
    this.oracle.checkGroups({ changes, groups });
    const [ownChanges, ownGroups] = [changes, groups].map((list) => list.filter(({ path }) => isSimulated(path)));
    return { changes: ownChanges, groups: ownGroups };
  }

  inbox = async (computer) => (await this.cards(computer)).changes;

  /** Tells the oracle about a decision, and keeps it for an undo. */
  decided(computer, action, changes, before, after) {
    for (const { agent, path, kind, heldBecause, movedTo, removed, added } of changes)
      this.log?.(`  ${action}`, agent, path, kind, heldBecause ?? movedTo ?? '', JSON.stringify({ removed, added }));
    const shared = action === 'share' || changes.some((change) => change.shared);
    if (changes.every(({ agent }) => agent === changes[0].agent))
      this.oracle.checkReach(changes[0].agent, before, after, { shared });
    const rejections = changes.map((change) => this.oracle.decided(computer, action, change, before, after));
    this.actions[computer].push({ id: this.#tipOf(computer), rejections, changes });
  }

  async decide(computer, action, changes) {
    const ids = changes.map(({ id }) => id);
    const input = action === 'edit' ? { id: ids[0], text: this.writer.item() } : { ids };
    const record = (before, after) => this.decided(computer, action, changes, before, after);
    // A file cannot be accepted while the fleet has a folder of its name, nor the other way round.
    const mayRefuse =
      action === 'share' || (action !== 'reject' && changes.some(({ path }) => path.includes('plan.md')));
    return this.steward(computer, `review.${action}`, input, record, mayRefuse ? ['refused', 'invalid'] : []);
  }

  async pull(computer) {
    const result = await this.steward(computer, 'sync.pull', {}, undefined, []);
    if (result && !this.computers.isRemoteDown) check(result.problems.length === 0, 'A pull failed', result.problems);
    for (const taken of result?.taken ?? []) {
      this.log?.('  a rule took', JSON.stringify(taken));
      checkTaken(taken, this.computers.settingsOf(computer, taken.agent), this.undoneCounts[computer]);
      this.taken[computer].push(taken);
    }
  }

  async deploy(computer) {
    const result = await this.steward(computer, 'sync.deploy', { force: true }, undefined, []);
    if (!result || this.computers.isRemoteDown) return;
    check(result.problems.length === 0, 'A deployment failed', result.problems);
    this.oracle.deployed(computer);
    for (const { name, sent } of result.agents)
      if (sent) this.oracle.checkReviewed(name, this.#readReviewedFiles(name));
  }

  /** The files that the agent's newest deployment calls reviewed, as they are on the remote. */
  #readReviewedFiles(agent) {
    const remote = this.computers.path('remote.git');
    const rows = this.#git(remote, 'grep', '-az', '-e', '', `deploy/${agent}`, '--', 'approved', 'manifest.json');
    const files = {};
    for (const [, path, line] of rows.matchAll(/[^:]*:(?:approved\/)?([^\0]*)\0([^\n]*\n)/g))
      files[path] = (files[path] ?? '') + line;
    const { reviewed } = JSON.parse(files['manifest.json']).body;
    return Object.fromEntries(reviewed.map((path) => [path, files[path] ?? '']));
  }

  /** An agent that `obeys` makes the edits that sync asks of it, straight after the round. */
  async sync(agent, obeys = true) {
    const { computers } = this;
    const before = computers.workspaceFiles(agent);
    const result = await this.#run(`${agent} sync`, () => computers.machine(agent, 'machine.sync'));
    const isPushed = result !== undefined && !computers.isRemoteDown;
    if (isPushed) check(result.problems.length === 0, 'A sync failed', agent, result.problems);
    if (agent === GUARDED_AGENT && 'MEMORY.md' in before && !this.oracle.agents[agent].isRestored)
      check(computers.workspaceFiles(agent)['MEMORY.md'] === before['MEMORY.md'], 'Sync wrote a guarded file');
    const owed = result?.owed ?? [];
    if (obeys) for (const path of owed) this.#makeOwedEdit(agent, path);
    const after = computers.workspaceFiles(agent);
    this.show(agent, before, after);
    this.oracle.synced(agent, before, after, { isPushed, isWhole: isPushed && (obeys || owed.length === 0) });
    if (obeys && owed.length > 0 && isPushed) await this.sync(agent, false);
  }

  #git = (gitdir, ...args) => execFileSync('git', [`--git-dir=${gitdir}`, ...args], { encoding: 'utf8' });

  #makeOwedEdit(agent, path) {
    const workspaces = this.computers.path(agent, 'state/workspaces');
    const store = `${workspaces}/${fs.readdirSync(workspaces)[0]}/sync.git`;
    const isWanted = this.#git(store, 'ls-tree', `agent/${agent}`, `files/${path}`) !== '';
    if (isWanted)
      this.computers.write({ [`${agent}/ws/${path}`]: this.#git(store, 'show', `agent/${agent}:files/${path}`) });
    else fs.rmSync(this.computers.path(agent, 'ws', path), { force: true });
  }

  workspaces = () => Object.fromEntries(AGENTS.map((agent) => [agent, this.computers.workspaceFiles(agent)]));

  /** Syncs all computers and machines, and returns the inbox. */
  async settle() {
    const [first, second] = STEWARDS;
    this.crashAt = undefined;
    this.computers.setRemoteDown(false);
    for (const computer of [first, second]) await this.deploy(computer);
    for (const agent of this.agents) await this.sync(agent);
    const inboxes = [];
    for (const computer of STEWARDS) {
      await this.pull(computer);
      inboxes.push(await this.inbox(computer));
    }
    const [one, other] = inboxes.map((changes) => changes.map(({ id }) => id).toSorted());
    check(String(one) === String(other), 'The two computers have different inboxes', ...inboxes);
    this.oracle.settled(this.workspaces());
    return inboxes[0];
  }

  async checkSecondSync() {
    const before = JSON.stringify(this.workspaces());
    for (const agent of this.agents) await this.sync(agent);
    check(JSON.stringify(this.workspaces()) === before, 'A second sync changed a file');
  }

  /** With nothing left to decide, each workspace has the fleet's lines, in its order. */
  checkConverged() {
    const fleet = this.computers.fleetFiles(STEWARDS[0]);
    const keysBy = (text) => linesIn(text ?? '').map(({ key }) => key);
    for (const agent of this.agents) {
      const files = this.computers.workspaceFiles(agent);
      const sent = Object.keys(fleet).flatMap(
        (path) => new RegExp(`^(?:shared|agents/${agent})/(.*)`).exec(path)?.[1] ?? [],
      );
      for (const path of [...Object.keys(files), ...sent].filter(isSimulated)) {
        const [live, approved] = [
          keysBy(files[path]),
          keysBy(fleet[`agents/${agent}/${path}`] ?? fleet[`shared/${path}`]),
        ];
        check(
          String(live) === String(approved),
          'With an empty inbox, a workspace differs',
          agent,
          path,
          live,
          approved,
        );
      }
    }
  }

  /** Each line that was synced and is no longer on disk can be found in History. */
  async checkHistory() {
    const [computer] = STEWARDS;
    for (const agent of this.agents) {
      const live = keysIn(this.computers.workspaceFiles(agent));
      let missing = without(this.oracle.agents[agent].synced, live);
      const held = new Set(this.oracle.agents[agent].shownAsHeld);
      missing = without(missing, held).map((key) => key.split('>').at(-1));
      for (const machine of missing.length > 0 ? [agent, undefined] : []) {
        const { versions } = await this.computers.steward(computer, 'history.list', { machine, limit: 1_000 });
        for (const { id, files } of versions)
          for (const { path, previous } of files.filter(({ removed }) => removed > 0 && missing.length > 0)) {
            const { lines, error } = await this.computers.steward(computer, 'history.compare', {
              path,
              from: previous,
              to: id,
            });
            check(!error, 'History cannot show a version', path, error);
            const shown = lines.map(({ spans }) => spans.map(({ text }) => text).join('')).join('\n');
            missing = missing.filter((text) => !shown.includes(text));
          }
      }
      check(missing.length === 0, 'A line that was synced has left no trace', agent, missing);
    }
  }

  checkSecrets() {
    if (this.secrets.length === 0) return;
    const stored = this.#git(this.computers.path('remote.git'), 'cat-file', '--batch-all-objects', '--batch');
    check(!this.secrets.some((secret) => stored.includes(secret)), 'A secret reached the remote');
  }

  close() {
    for (const descriptor of this.openLogs.values()) fs.closeSync(descriptor);
  }
}
