// An agent with constraints, on a machine where the built command is its hook.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { formatAlertLine } from '../../shared/monitoring/alerts/alert.ts';
import { CLI } from './sandbox.ts';
import { FILES, World } from './world.ts';

export const CONSTRAINTS = `## Keep the live orders
- severity: block
- command: dropdb
- mentions: orders-live*

Orders live there.

## Ask before tearing down
- severity: ask
- command: terraform destroy

## Mind the keys
- severity: warn
- path: .env

## Drop no table
- pattern: (?i)drop\\s+table

## For another agent
- agents: mail
- command: ls
`;

export class HookedWorld extends World {
  /** `home` holds the files in the agent's home folder. */
  async begin(runtime, home = {}, constraints = CONSTRAINTS) {
    this.write(Object.fromEntries(Object.entries(home).map(([name, text]) => [`server/${name}`, text])));
    await this.start({ runtime, files: runtime.startsWith('openclaw') ? FILES : { 'README.md': '# Code\n' } });
    await this.constrain(constraints);
    return this;
  }

  async constrain(text, options = {}) {
    this.write({ 'fleet/shared/constraints.md': text });
    await this.deploy(options);
    await this.sync();
  }

  connect(input = {}) {
    return this.call('connect.add', { workspace: this.path('ws'), ...input }, 'server');
  }

  disconnect() {
    return this.call('connect.remove', { workspace: this.path('ws') }, 'server');
  }

  hook(runtime, event, args = ['--workspace', this.path('ws')]) {
    const input = typeof event === 'string' ? event : JSON.stringify(event);
    const options = { input, env: this.env('server'), cwd: this.root, encoding: 'utf8' } as const;
    const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, 'hook', runtime, ...args], options);
    return { status, reply: stdout ? JSON.parse(stdout) : undefined, stderr };
  }

  deskFile(name) {
    const [folder] = fs.readdirSync(this.path('server/state/workspaces'));
    return `server/state/workspaces/${folder}/hook/${name}`;
  }

  /** What the steward sees after a sync and a pull. */
  async seen() {
    await this.sync();
    await this.pull();
    const { agents, alerts } = await this.fleet('status.read');
    return { ...agents[0], alerts: alerts.map(formatAlertLine).join('\n') };
  }
}

export const bash = (command, more = {}) => ({ tool_name: 'Bash', tool_input: { command }, ...more });
