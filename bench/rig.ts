import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { sure } from '../shared/errors.ts';

/** The built command. */
export const STEWARD = sure(process.argv[2]);

/** A fleet in a folder of its own, which is removed at the end of the run. */
export class Rig {
  readonly folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'steward-bench-')));
  readonly fleet = this.path('fleet');
  /** It holds nothing else, since a variable such as NODE_EXTRA_CA_CERTS slows every baseline. */
  readonly env = { HOME: this.path('home'), STEWARD_HOME: this.path('state') };

  constructor() {
    process.on('exit', () => fs.rmSync(this.folder, { recursive: true }));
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

  node(args: readonly string[], input = ''): string {
    const { status, stdout, stderr } = spawnSync(process.execPath, args, { env: this.env, input, encoding: 'utf8' });
    if (status !== 0) throw new Error(stderr);
    return stdout;
  }

  inFleet(...args: readonly string[]): string {
    return this.node([STEWARD, ...args, '--fleet', this.fleet]);
  }

  /** An agent that is linked to the folder of its name, which is returned. */
  add(name: string, runtime: string): string {
    fs.mkdirSync(this.path(name), { recursive: true });
    this.inFleet('add', name, '--from', this.path(name), '--runtime', runtime, '--link');
    return this.path(name);
  }

  /** Claude Code's hook, as that starts it. */
  hook(workspace: string, command: string): string {
    const event = { hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command }, cwd: workspace };
    const args = ['hook', 'claude-code', '--workspace', workspace, '--state', this.env.STEWARD_HOME];
    return this.node([STEWARD, ...args], JSON.stringify(event));
  }
}
