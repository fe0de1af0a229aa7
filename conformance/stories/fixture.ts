// What every story starts from: a real runtime, and a fleet whose agent `ops` is its workspace. Importing this sets
// them up, in a network namespace that has only loopback.
import assert from 'node:assert/strict';
import { execFile, execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { z } from 'zod';
import { prepareNamespace } from '../../core/host/verify/isolation.ts';
import { findFreePorts, LOOPBACK } from '../../core/host/verify/mock.ts';
import { writeAtomically } from '../../core/platform/disk/atomic.ts';
import { assertDefined } from '../../shared/base/errors.ts';
import { ScriptedAgent } from './agent.ts';
import type { StoryContext } from './run.ts';
import { SETUPS } from './setups.ts';

const { isolation, folder, steward, ...installed } = JSON.parse(assertDefined(process.argv[2])) as StoryContext;
assert.equal(prepareNamespace(isolation), undefined);

export const { runtime, version, command } = installed;
export const [home, fleet] = [path.join(folder, 'home'), path.join(folder, 'fleet')];
export const workspace = path.join(home, runtime === 'openclaw' ? '.openclaw/workspace' : 'project');

const [port = 0] = await findFreePorts(1);
export const setup = assertDefined(SETUPS.get(runtime))({
  modelUrl: `http://${LOOPBACK}:${port}`,
  home,
  workspace,
  version,
});
export const configFile = path.join(home, assertDefined(Object.keys(setup.files)[0]));
const env = { HOME: home, PATH: [path.dirname(process.execPath), '/usr/bin', '/bin'].join(path.delimiter) };

export const read = (file: string): string => fs.readFileSync(file, 'utf8');
export const edit = (file: string, change: (text: string) => string): void =>
  fs.writeFileSync(file, change(read(file)));

export const run = (...args: string[]): unknown =>
  JSON.parse(
    execFileSync(process.execPath, [steward, ...args, '--json'], {
      env,
      cwd: fs.existsSync(fleet) ? fleet : folder,
      stdio: 'pipe',
      encoding: 'utf8',
    }),
  );

/** For a command that makes the runtime take a turn. This process serves the mock model, so it must not block. */
export const runAsync = (...args: string[]): Promise<unknown> =>
  promisify(execFile)(process.execPath, [steward, ...args], { env, cwd: fleet });

const statusSchema = z.object({
  agents: z.tuple([z.object({ state: z.string(), hook: z.string() })]),
  alerts: z.array(z.object({ message: z.string(), next: z.string() })),
});

export function pullStatus(): { state: string; hook: string; alerts: string } {
  run('pull');
  const {
    agents: [{ state, hook }],
    alerts,
  } = statusSchema.parse(run('status'));
  return { state, hook, alerts: alerts.map(({ message }) => message).join() };
}

export const getNextSteps = (): string =>
  statusSchema
    .parse(run('status'))
    .alerts.map(({ next }) => next)
    .join();

export const listChanges = (): { id: string; added: string[] }[] =>
  z.object({ changes: z.array(z.object({ id: z.string(), added: z.array(z.string()) })) }).parse(run('review')).changes;

for (const [name, text] of Object.entries(setup.files)) writeAtomically(path.join(home, name), text);
writeAtomically(path.join(workspace, 'AGENTS.md'), '# Agents\n');
writeAtomically(path.join(workspace, 'MEMORY.md'), '# Memory\n\n- Payroll runs on the 25th.\n');
run('init', fleet);
run('add', 'ops', '--from', workspace, '--runtime', `${runtime}@${version}`, '--link');
run('deploy');

export const agent = new ScriptedAgent(setup, command, { cwd: workspace, env: { ...env, ...setup.env } });
(await agent.listen(port)).unref();
