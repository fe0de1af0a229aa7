// Two of the steward's computers, three agents' machines and a remote: real folders and git, behind the command table.
import fs from 'node:fs';
import path from 'node:path';
import { parse } from 'yaml';
import { dispatch } from '../../core/api/commands/table.ts';
import { CLI, Sandbox } from '../support/sandbox.ts';

export const STEWARDS = ['laptop', 'desktop'];
export const AGENTS = ['ops', 'mail', 'docs'];
/** On this release OpenClaw guards MEMORY.md, so sync asks the agent to make each edit. */
export const GUARDED_AGENT = 'docs';
/** Low, so that Make it fit has work to do on small files. */
const FILE_LIMIT = 900;

function markdownUnder(root, folder = '') {
  const entries = fs.readdirSync(path.join(root, folder), { withFileTypes: true });
  return entries.flatMap((entry) => {
    const name = folder + entry.name;
    if (entry.isDirectory()) return entry.name.startsWith('.') ? [] : markdownUnder(root, `${name}/`);
    return name.endsWith('.md') ? [[name, fs.readFileSync(path.join(root, name), 'utf8')]] : [];
  });
}

export class Computers extends Sandbox {
  hoursAhead = {};
  isRemoteDown = false;

  /** The result, or `{ error }`. */
  async call(computer, name, input) {
    const environment = this.env(computer);
    const context = {
      userHome: environment.HOME,
      stateFolder: environment.STEWARD_HOME,
      environment,
      program: [process.execPath, CLI],
      now: () => new Date(Date.now() + (this.hoursAhead[computer] ?? 0) * 3_600_000),
      progress() {},
    };
    const reply = await dispatch(context, name, input);
    return 'error' in reply ? reply : reply.result;
  }

  steward = (computer, name, input = {}) => this.call(computer, name, { root: this.path(computer, 'fleet'), ...input });
  machine = (agent, name, input = {}) => this.call(agent, name, { workspace: this.path(agent, 'ws'), ...input });
  fleetFiles = (computer) => Object.fromEntries<string>(markdownUnder(this.path(computer, 'fleet')));
  workspaceFiles = (agent) => Object.fromEntries<string>(markdownUnder(this.path(agent, 'ws')));

  settingsOf = (computer, agent) => parse(this.read(`${computer}/fleet/steward.yaml`)).agents[agent];

  setRemoteDown(isDown) {
    const [up, down] = [this.path('remote.git'), this.path('remote.down')];
    if (isDown !== this.isRemoteDown) fs.renameSync(isDown ? up : down, isDown ? down : up);
    this.isRemoteDown = isDown;
  }

  /** As if some seconds had passed since a crash, which the next push would otherwise wait for. */
  ageGitLocks() {
    const refs = this.path(this.isRemoteDown ? 'remote.down' : 'remote.git', 'refs');
    for (const name of fs.readdirSync(refs, { recursive: true, encoding: 'utf8' }))
      if (name.endsWith('.lock')) fs.utimesSync(path.join(refs, name), 0, 0);
  }

  copy(from, to) {
    fs.rmSync(this.path(to), { recursive: true, force: true });
    fs.cpSync(this.path(from), this.path(to), { recursive: true });
  }

  /** `extraFiles` are loaded at boot, in addition to the usual ones. */
  configureRuntime(agent, extraFiles?) {
    const hooks = extraFiles && {
      internal: { enabled: true, entries: { 'bootstrap-extra-files': { enabled: true, paths: extraFiles } } },
    };
    const defaults = { workspace: this.path(agent, 'ws'), bootstrapMaxChars: FILE_LIMIT };
    this.write({ [`${agent}/.openclaw/openclaw.json`]: JSON.stringify({ agents: { defaults }, hooks }) });
  }

  /** `files` are the fleet's. Every machine ends with its first deployment on disk. */
  async start(files) {
    const [first, second] = STEWARDS;
    const done = async (call) => {
      const result = await call;
      if (result.error) throw new Error(result.error.message);
      return result;
    };
    fs.mkdirSync(this.path('remote.git'));
    await done(
      this.call(first, 'fleet.create', { folder: this.path(first, 'fleet'), remote: this.path('remote.git') }),
    );
    for (const agent of AGENTS) {
      const runtime = agent === GUARDED_AGENT ? 'openclaw@2026.9.6' : 'openclaw@2026.3.22';
      const own = Object.entries(files).filter(([file]) => file.startsWith(`agents/${agent}/`));
      this.write(Object.fromEntries(own.map(([file, text]) => [file.replace(/^agents\/(\w+)/, '$1/ws'), text])));
      this.configureRuntime(agent);
      await done(this.steward(first, 'fleet.addAgent', { name: agent, runtime, from: this.path(agent, 'ws') }));
    }
    // These files are renamed and deleted, and those changes need decisions too.
    await done(this.steward(first, 'review.setPolicy', { agents: AGENTS, path: 'notes*.md', policy: 'review' }));
    this.write(Object.fromEntries(Object.entries(files).map(([file, text]) => [`${first}/fleet/${file}`, text])));
    await done(this.steward(first, 'sync.deploy'));
    for (const agent of AGENTS) {
      const { token } = await done(this.steward(first, 'sync.invite', { agent }));
      await done(this.machine(agent, 'machine.join', { token }));
    }
    await done(this.steward(first, 'sync.deploy', { force: true }));
    for (const agent of AGENTS) await done(this.machine(agent, 'machine.sync'));
    this.copy(`${first}/state/keys`, `${second}/state/keys`);
    await done(
      this.call(second, 'fleet.clone', { remote: this.path('remote.git'), folder: this.path(second, 'fleet') }),
    );
  }

  /** Stored state contains folder paths, so a saved starting state can be restored only where it was made. */
  save() {
    this.saved = fs.readdirSync(this.root);
    for (const name of this.saved) this.copy(name, `.start/${name}`);
  }

  saved: string[] = [];

  reset() {
    this.setRemoteDown(false);
    this.hoursAhead = {};
    for (const name of this.saved) this.copy(`.start/${name}`, name);
  }
}
