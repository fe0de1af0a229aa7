import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { joinFleet } from '../core/agent/sync/join.ts';
import { createInvitation } from '../core/fleet/agents/remotes.ts';
import { Fleet } from '../core/fleet/repository/fleet.ts';
import { addAgent } from '../core/fleet/setup/add-agent.ts';
import { deploy } from '../core/fleet/sync/deploy.ts';
import { pull } from '../core/fleet/sync/pull.ts';
import type { Context } from '../core/platform/context.ts';
import { assertDefined } from '../shared/base/errors.ts';
import { DAY_MS } from '../shared/base/text/time.ts';

/** The built command. */
export const STEWARD = assertDefined(process.argv[2]);

const temporaryFolders: string[] = [];
process.on('exit', () => temporaryFolders.forEach((folder) => fs.rmSync(folder, { recursive: true })));

/** A fleet in a temporary folder, which is removed at the end of the run. */
export class Rig {
  readonly folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'steward-bench-')));
  readonly fleet = this.path('fleet');
  /** Nothing is inherited, because a variable such as NODE_EXTRA_CA_CERTS would slow down every baseline. */
  readonly env = { HOME: this.path('home'), STEWARD_HOME: this.path('state'), PATH: process.env.PATH ?? '' };
  #lines = 0;

  constructor() {
    temporaryFolders.push(this.folder);
    fs.mkdirSync(this.env.HOME);
    this.node([STEWARD, 'init', this.fleet]);
  }

  path(name: string): string {
    return path.join(this.folder, name);
  }

  write(name: string, text: string): void {
    fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
    fs.writeFileSync(this.path(name), text);
  }

  /** Daily logs of about 1 KB. */
  writeLogs(workspace: string, days: number): void {
    for (let day = 0; day < days; day++) {
      const date = new Date(day * DAY_MS).toISOString().slice(0, 10);
      const lines = Array.from(
        { length: 15 },
        (_, n) => `- At ${n + 8}:00 on ${date}, ${workspace} looked into order ${day * 15 + n}.\n`,
      );
      this.write(`${workspace}/memory/${date}.md`, `# ${date}\n\n${lines.join('')}`);
    }
  }

  append(name: string): void {
    fs.appendFileSync(this.path(name), `- Line ${++this.#lines} is new, and says a little about the shop.\n`);
  }

  run(program: string, args: readonly string[], input = ''): string {
    const { status, stdout, stderr } = spawnSync(program, args, {
      env: this.env,
      input,
      encoding: 'utf8',
      maxBuffer: Infinity,
    });
    if (status !== 0) throw new Error(stderr);
    return stdout;
  }

  node(args: readonly string[], input = ''): string {
    return this.run(process.execPath, args, input);
  }

  git(folder: string, args: readonly string[], input = ''): string {
    return this.run(
      'git',
      ['-C', this.path(folder), '-c', 'user.name=Bench', '-c', 'user.email=bench@example.com', ...args],
      input,
    );
  }

  /** For set-up steps that run in this process. */
  get context(): Context {
    return {
      stateFolder: this.env.STEWARD_HOME,
      userHome: this.env.HOME,
      environment: this.env,
      now: () => new Date(),
      progress(): void {},
    };
  }

  /** Adds each agent from the folder with its name, and joins it through a remote. */
  async join(...names: readonly string[]): Promise<void> {
    const { context, fleet } = this;
    fs.mkdirSync(this.path('remote.git'));
    this.inFleet('remote', this.path('remote.git'));
    for (const name of names)
      await addAgent(context, fleet, { name, runtime: 'openclaw@2026.3.22', from: this.path(name) });
    await deploy(context, fleet, {});
    for (const name of names)
      await joinFleet(
        context,
        this.path(name),
        createInvitation(Fleet.read(context, fleet), name, this.path('remote.git')),
      );
    await pull(context, fleet);
  }

  sync(name: string): string {
    return this.node([STEWARD, 'agent', 'sync', '--workspace', this.path(name)]);
  }

  inFleet(...args: readonly string[]): string {
    return this.node([STEWARD, ...args, '--fleet', this.fleet]);
  }

  /** Adds an agent that is linked to the folder with its name. Returns that folder. */
  add(name: string, runtime: string): string {
    fs.mkdirSync(this.path(name), { recursive: true });
    this.inFleet('add', name, '--from', this.path(name), '--runtime', runtime, '--link');
    return this.path(name);
  }

  /** Runs the hook as Claude Code does. */
  hook(workspace: string, command: string): string {
    const event = { hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command }, cwd: workspace };
    const args = ['hook', 'claude-code', '--workspace', workspace, '--state', this.env.STEWARD_HOME];
    return this.node([STEWARD, ...args], JSON.stringify(event));
  }
}
