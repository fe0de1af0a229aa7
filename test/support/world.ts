// A fleet and its machines on real disks, driven through the command table in this process.
import { onTestFinished } from 'vitest';
import { dispatch } from '../../core/api/commands/table.ts';
import { createConversation } from '../../core/api/mcp/tool.ts';
import { MCP_TOOLS } from '../../core/api/mcp/tools.ts';
import { StewardError } from '../../shared/base/errors.ts';
import { CLI, Sandbox, writeTree } from './sandbox.ts';

export const MEMORY = '# Memory\n\n## Facts\n\n- Payroll runs on the 25th.\n- Backups run at 02:00.\n';
export const FILES = {
  'AGENTS.md': '# Agents\n\n- Be brief.\n',
  'SOUL.md': '# Soul\n\n- Tell the truth.\n',
  'MEMORY.md': MEMORY,
};

export class World extends Sandbox {
  remoteToken: string | undefined;
  environment = {};
  /** The clock of all its computers. */
  hoursAhead = 0;
  programFolders: string[] | undefined;

  constructor() {
    super();
    onTestFinished(() => this.remove());
  }

  context(computer) {
    const { HOME, STEWARD_HOME } = this.env(computer);
    return {
      userHome: HOME,
      stateFolder: STEWARD_HOME,
      remoteToken: this.remoteToken,
      environment: { ...this.env(computer), ...this.environment },
      programFolders: this.programFolders,
      program: [process.execPath, CLI],
      now: () => new Date(Date.now() + this.hoursAhead * 3_600_000),
      progress() {},
    };
  }

  /** A fresh conversation with the MCP tools, in this process. */
  tools(workspace = 'ws', computer = 'server') {
    const conversation = createConversation(this.context(computer), this.path(workspace));
    return (name, input = {}) => MCP_TOOLS[name].run(conversation, MCP_TOOLS[name].input.parse(input));
  }

  async call(name, input, computer = 'laptop') {
    const reply = await dispatch(this.context(computer), name, input);
    if ('error' in reply) throw StewardError.from(reply.error);
    return JSON.parse(JSON.stringify(reply.result));
  }

  fleet(name, input = {}) {
    return this.call(name, { root: this.path('fleet'), ...input });
  }

  /** A fleet with one agent, `ops`, that has joined from `server` with its workspace in `ws` and has its first deployment. */
  async start({ files = FILES as object, runtime = 'openclaw@2026.3.22', remote = '' } = {}) {
    if (!remote) this.git('', 'init', '--bare', 'remote.git');
    await this.call('fleet.create', { folder: this.path('fleet'), remote: remote || this.path('remote.git') });
    await this.fleet('fleet.addAgent', { name: 'ops', runtime, from: writeTree(this.path('ws'), files) });
    await this.deploy();
    await this.join();
    await this.pull();
    return this;
  }

  async join(agent = 'ops', workspace = 'ws', computer = 'server') {
    const { token } = await this.fleet('sync.invite', { agent });
    return this.call('machine.join', { token, workspace: this.path(workspace) }, computer);
  }

  sync(workspace = 'ws', computer = 'server') {
    return this.call('machine.sync', { workspace: this.path(workspace) }, computer);
  }

  deploy(input = {}) {
    return this.fleet('sync.deploy', input);
  }

  pull() {
    return this.fleet('sync.pull');
  }

  async changes() {
    return (await this.fleet('review.list')).changes;
  }

  /** The inbox after a sync and a pull. */
  async report() {
    await this.sync();
    await this.pull();
    return this.changes();
  }

  /** The fleet's status after a sync with its evals, and a pull. */
  async status() {
    await this.sync();
    if ((await this.call('machine.runDueEvals', { workspace: this.path('ws') }, 'server')).results.length > 0)
      await this.sync();
    await this.pull();
    return this.fleet('status.read');
  }

  async alerts() {
    return (await this.status()).alerts.map(({ label, message }) => `${label}: ${message}`);
  }

  async heartbeat() {
    return (await this.call('tasks.heartbeat', { workspace: this.path('ws') }, 'server')).text;
  }

  async delivery() {
    return (await this.fleet('project.read')).members[0].delivery;
  }
}
