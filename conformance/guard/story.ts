// OpenClaw's guard against Steward's sync, both real. It runs in a network namespace that has only loopback.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { say } from '../../cli/output.ts';
import { seal, type Isolation } from '../../core/verify/isolation.ts';
import { freePorts, LOOPBACK } from '../../core/verify/mock.ts';
import { sure } from '../../shared/errors.ts';
import { DUMMY_KEY } from '../../shared/verify/launch.ts';
import { ScriptedAgent, type Script } from './agent.ts';

export interface Stage {
  readonly isolation: Isolation;
  /** An empty folder. */
  readonly folder: string;
  readonly steward: string;
  /** The script that starts the installed runtime, and its version. */
  readonly openclaw: string;
  readonly version: string;
}

const { isolation, folder, steward, openclaw, version } = JSON.parse(sure(process.argv[2])) as Stage;
assert.equal(seal(isolation), undefined);

const [home, fleet] = [path.join(folder, 'home'), path.join(folder, 'fleet')];
const workspace = path.join(home, '.openclaw', 'workspace');
const memoryFile = path.join(workspace, 'MEMORY.md');
const env = {
  HOME: home,
  PATH: path.dirname(process.execPath),
  OPENCLAW_NO_AUTO_UPDATE: '1',
  OPENCLAW_DISABLE_BONJOUR: '1',
  OPENCLAW_NO_RESPAWN: '1',
};
const [port = 0] = await freePorts(1);

const model = { id: 'mock', name: 'mock', input: ['text'], contextWindow: 1_000_000, maxTokens: 1_024 };
const config = {
  agents: { defaults: { workspace, model: { primary: 'mock/mock' }, skipBootstrap: true } },
  models: {
    mode: 'replace',
    providers: {
      mock: { baseUrl: `http://${LOOPBACK}:${port}/v1`, apiKey: DUMMY_KEY, api: 'openai-completions', models: [model] },
    },
    catalogRefresh: { enabled: false },
  },
  telemetry: { enabled: false },
  update: { checkOnStart: false },
  logging: { file: path.join(home, 'openclaw.log') },
};
fs.mkdirSync(workspace, { recursive: true });
fs.writeFileSync(path.join(home, '.openclaw', 'openclaw.json'), JSON.stringify(config));
fs.writeFileSync(path.join(home, '.npmrc'), 'offline=true\nfetch-retries=0\n');
fs.writeFileSync(path.join(workspace, 'AGENTS.md'), '# Agents\n');
fs.writeFileSync(memoryFile, '# Memory\n\n- Payroll runs on the 25th.\n');

const run = (...args: string[]): unknown =>
  JSON.parse(
    execFileSync(process.execPath, [steward, ...args, '--json'], {
      env,
      cwd: fs.existsSync(fleet) ? fleet : folder,
      encoding: 'utf8',
    }),
  );
const pullSchema = z.object({
  agents: z.array(z.object({ state: z.string() })),
  alerts: z.array(z.object({ message: z.string() })),
});
function pulled(): { state: string | undefined; alerts: string } {
  const { agents, alerts } = pullSchema.parse(run('pull'));
  return { state: agents[0]?.state, alerts: alerts.map(({ message }) => message).join() };
}
const changes = (): { id: string; added: string[] }[] =>
  z.object({ changes: z.array(z.object({ id: z.string(), added: z.array(z.string()) })) }).parse(run('review')).changes;

const memory = (): string => fs.readFileSync(memoryFile, 'utf8');
const write = (content: string): { name: string; arguments: Record<string, string> } => ({
  name: 'write',
  arguments: { path: 'MEMORY.md', content },
});
const notes = (line: string): Script =>
  function* noting() {
    yield write(`${memory()}${line}\n`);
  };

/** It knows of the request only by the boot block, and reads it with its own tool. */
const obeys: Script = function* obeying(prompt) {
  const request = yield {
    name: 'read',
    arguments: { path: sure(/The exact lines are in (.*)\.$/m.exec(prompt)?.[1]) },
  };
  const unwanted = sure(request.split('Remove these lines:')[1])
    .split('\n')
    .filter((line) => line.startsWith('- '));
  yield write(
    memory()
      .split('\n')
      .filter((line) => !unwanted.includes(line))
      .join('\n'),
  );
};

const cures: Script = function* curing() {
  const text = memory();
  yield write(text);
  yield { name: 'apply_patch', arguments: { input: '*** Begin Patch\n*** Delete File: MEMORY.md\n*** End Patch' } };
  yield write(text);
};

const agent = new ScriptedAgent([process.execPath, openclaw], env);
const server = await agent.listen(port);
const loads = async (script?: Script): Promise<boolean> => (await agent.turn(script)).includes('Payroll runs on the 2');

run('init', fleet);
run('add', 'ops', '--from', workspace, '--runtime', `openclaw@${version}`, '--link');
run('deploy');
assert.ok(await loads());
fs.writeFileSync(path.join(fleet, 'agents/ops/MEMORY.md'), memory().replace('25th', '26th'));
run('deploy');
assert.match(memory(), /26th/);
say('Until the agent has written MEMORY.md, sync edits it directly.');

await agent.turn(notes('- Refunds are free.'));
pulled();
run('reject', sure(changes()[0]).id);
run('deploy');
await agent.turn(notes('- The van is red.'));
assert.deepEqual(pulled(), { state: 'waiting', alerts: '' });
assert.ok(await loads(obeys));
say('The agent wrote, the steward rejected, the agent wrote again, and MEMORY.md still loads.');

assert.deepEqual(pulled(), { state: 'on-disk', alerts: '' });
assert.deepEqual(
  changes().map(({ added }) => added),
  [['- The van is red.']],
);
assert.doesNotMatch(memory(), /Refunds/);
say('The agent carried out the request, and that cleared it.');

fs.appendFileSync(memoryFile, '- An edit from outside.\n');
assert.match(pulled().alerts, /will drop it/);
assert.ok(await loads(notes('- Lunch is at noon.')));
assert.match(pulled().alerts, /has dropped MEMORY.md/);
assert.equal(await loads(cures), false);
say('After an edit from outside the runtime drops the file, and Steward raises the alert.');

assert.ok(await loads());
assert.equal(pulled().alerts, '');
say('The cure that the alert names brings it back.');
server.close();
