// A rejection's reason, from the inbox to the agent.
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { expect, test } from 'vitest';
import { ReasonQueue } from '../../../core/agent/hook/reason-queue.ts';
import { WorkspaceState } from '../../../core/agent/workspace/workspace-state.ts';
import { MAX_MESSAGE_LENGTH } from '../../../shared/sync/boot-block/reason-message.ts';
import { HookedWorld } from '../../support/hooked.ts';
import { CLI, writeTree } from '../../support/sandbox.ts';
import { FILES, World } from '../../support/world.ts';

const REASON = 'That was a joke, not a fact.';
const BRIEFING = { task: 'Plan the week', budget: 8_000 };
const PRIVATE_BRIEFING = { ...BRIEFING, session: 'private' };

async function reject(world, line = 'The van is made of cheese.', reason = REASON, file = 'ws/MEMORY.md') {
  world.write({ [file]: `${fs.existsSync(world.path(file)) ? world.read(file) : ''}- ${line}\n` });
  const { id } = (await world.report()).find(({ added }) => added.join().includes(line));
  await world.fleet('review.reject', { ids: [id], reason });
}

async function deliver(world) {
  await world.deploy();
  await world.sync();
}

const findMessageFile = (world, file = 'ws/AGENTS.md') => /private message.*: (.+)$/m.exec(world.read(file))?.[1];
const preview = (world, session = 'main') => world.fleet('boot.preview', { agent: 'ops', session });

async function listOutcomes(world) {
  await world.report();
  const { events } = await world.fleet('ledger.replay', { agent: 'ops', at: 'now' });
  return events.flatMap(({ event }) => (event.kind === 'reason' ? event.outcome : []));
}

test('an agent that is not connected is pointed to a file, until it deletes that file', async () => {
  const world = await new World().start();
  await reject(world);
  const before = await preview(world, 'group');
  await deliver(world);
  const file = findMessageFile(world);
  expect(before.prompt).toContain(world.read('ws/AGENTS.md').trim());
  expect(before.prompt).not.toMatch(/joke|cheese/);
  expect(fs.readFileSync(file, 'utf8')).toContain(
    `- what you added to MEMORY.md under “Facts”: “The van is made of cheese.”\nReason: ${REASON}`,
  );
  expect(await world.report()).toEqual([]);
  expect((await world.delivery()).state).toBe('on-disk');

  fs.rmSync(file);
  expect(await listOutcomes(world)).toEqual(['file']);
  expect([world.read('ws/AGENTS.md'), fs.existsSync(file)]).toEqual([FILES['AGENTS.md'], false]);
  expect((await preview(world)).prompt).not.toContain('private message');
  expect(await world.tools()('briefing', PRIVATE_BRIEFING)).not.toContain(REASON);
  expect((await world.deploy()).agents[0].sent).toBe(false);
});

test('the line goes after three days on which the agent wrote, and waits while it is idle', async () => {
  const world = await new World().start();
  await reject(world);
  await deliver(world);
  for (const day of [10, 11, 12]) {
    world.hoursAhead = day * 24;
    world.write({ [`ws/memory/day-${day}.md`]: '- Worked.\n' });
    await world.sync();
    expect(findMessageFile(world)).toBeDefined();
  }
  world.hoursAhead += 24;
  expect(await listOutcomes(world)).toEqual(['expired']);
  expect(findMessageFile(world)).toBeUndefined();
});

test('a briefing gives the reason once, within its budget, and only if the session is known to be private', async () => {
  const world = await new World().start();
  await reject(world);
  await deliver(world);
  const ask = world.tools();
  for (const input of [BRIEFING, { ...BRIEFING, session: 'group' }, { ...PRIVATE_BRIEFING, budget: 300 }])
    expect(await ask('briefing', input)).not.toMatch(/joke|cheese/);
  const text = await ask('briefing', { ...PRIVATE_BRIEFING, budget: 900 });
  expect([text.includes(REASON), text.length <= 900]).toEqual([true, true]);
  expect(await world.tools()('briefing', PRIVATE_BRIEFING)).not.toContain(REASON);
  expect(await listOutcomes(world)).toEqual(['briefing']);
  expect(findMessageFile(world)).toBeUndefined();
});

test.each(['file', 'briefing'])(
  'a reason that came by %s does not come the other way before the next sync',
  async (way) => {
    const world = await new World().start();
    await reject(world);
    await deliver(world);
    const file = findMessageFile(world);
    if (way === 'file') fs.rmSync(file);
    const briefing = await world.tools()('briefing', PRIVATE_BRIEFING);
    expect([briefing.includes(REASON), fs.existsSync(file)]).toEqual([way === 'briefing', false]);
    expect(await listOutcomes(world)).toEqual([way]);
  },
);

test('only the agent that wrote the text gets the reason, and a machine that joins later does not', async () => {
  const world = await new World().start();
  await world.fleet('fleet.addAgent', { name: 'mail', from: writeTree(world.path('mail'), FILES) });
  await world.deploy();
  await world.join('mail', 'mail');
  await reject(world);
  await deliver(world);
  await world.sync('mail');
  expect(await world.tools('mail')('briefing', PRIVATE_BRIEFING)).not.toContain(REASON);
  expect(findMessageFile(world, 'mail/AGENTS.md')).toBeUndefined();

  expect(await world.tools()('briefing', PRIVATE_BRIEFING)).toContain(REASON);
  await world.report();
  writeTree(world.path('new'), FILES);
  await world.join('ops', 'new', 'other');
  expect(await world.tools('new', 'other')('briefing', PRIVATE_BRIEFING)).not.toContain(REASON);
  expect(findMessageFile(world, 'new/AGENTS.md')).toBeUndefined();
});

test.each([
  ['before it is deployed', 0, /^Nothing is known/],
  ['before it is read', 1, /^Nothing is known/],
  ['after it is read', 2, /No longer rejected.*\n- what you added to MEMORY.md/],
])('a rejection that is undone %s is withdrawn', async (_, steps, expected) => {
  const world = await new World().start();
  await reject(world);
  if (steps > 0) await deliver(world);
  if (steps > 1) await world.tools()('briefing', PRIVATE_BRIEFING);
  await world.fleet('fleet.undo');
  await deliver(world);
  expect(findMessageFile(world) !== undefined).toBe(steps > 1);
  const text = await world.tools()('briefing', PRIVATE_BRIEFING);
  expect(text).toMatch(expected);
  expect(text).not.toContain(REASON);
  expect(await world.tools()('briefing', PRIVATE_BRIEFING)).toMatch(/^Nothing is known/);
});

test('the line is left out while it would take AGENTS.md over its limit', async () => {
  const world = await new World().start({ files: { ...FILES, 'AGENTS.md': '- Be brief.\n'.repeat(1_660) } });
  await reject(world);
  await deliver(world);
  expect(findMessageFile(world)).toBeUndefined();
  expect((await preview(world)).assumptions.join()).toMatch(/would cut a pin or a file that fits/);
  world.write({ 'fleet/agents/ops/AGENTS.md': '- Be brief.\n'.repeat(1_500) });
  await deliver(world);
  expect(findMessageFile(world)).toBeDefined();
});

async function connectClaudeCode() {
  const world = await new HookedWorld().begin('claude-code');
  await world.connect();
  const file = 'server/.claude/CLAUDE.md';
  const start = (more = {}) =>
    world.hook('claude-code', { hook_event_name: 'SessionStart', source: 'startup', ...more }).reply?.hookSpecificOutput
      .additionalContext;
  return { world, file, start, rejectLine: (line?, reason?) => reject(world, line, reason, file) };
}

test('the hook gives the previewed text to one of several parallel sessions, and the block has no line', async () => {
  const { world, file, start, rejectLine } = await connectClaudeCode();
  await rejectLine();
  const [main, subagent] = [await preview(world), await preview(world, 'subagent')];
  await deliver(world);
  expect([findMessageFile(world, file), start({ agent_id: 'helper' })]).toEqual([undefined, undefined]);
  expect(subagent.prompt).not.toContain(REASON);

  const startInParallel = () =>
    new Promise<string>((resolve) => {
      const args = [CLI, 'hook', 'claude-code', '--workspace', world.path('ws')];
      const child = execFile(process.execPath, args, { env: world.env('server') }, (_, stdout) => resolve(stdout));
      child.stdin.end(JSON.stringify({ hook_event_name: 'SessionStart', source: 'startup' }));
    });
  const replies = (await Promise.all([1, 2, 3, 4].map(startInParallel))).filter(Boolean);
  expect(replies).toEqual([expect.stringContaining(REASON)]);
  expect(main.prompt).toContain(JSON.parse(replies[0]).hookSpecificOutput.additionalContext);
  expect(await listOutcomes(world)).toEqual(['session']);
  expect(start()).toBeUndefined();
  expect((await preview(world)).prompt).not.toContain(REASON);
});

test('the hook tells a briefing whether a subagent asks, whatever the model says', async () => {
  const { world, rejectLine } = await connectClaudeCode();
  await rejectLine();
  await deliver(world);
  const ask = (input, more = {}) => {
    world.hook('claude-code', { tool_name: 'mcp__steward__briefing', tool_input: input, ...more });
    return world.tools()('briefing', input);
  };
  expect(await ask(PRIVATE_BRIEFING, { agent_id: 'helper' })).not.toContain(REASON);
  expect(await ask({ ...BRIEFING, task: 'Plan the month' })).toContain(REASON);
});

test('many reasons take turns within the limit, and one that a crashed session had claimed comes back', async () => {
  const { world, start, rejectLine } = await connectClaudeCode();
  const reasons = [1, 2, 3].map((number) => `Reason ${number}. `.padEnd(1_000, 'x'));
  for (const [at, reason] of reasons.entries()) await rejectLine(`Fact number ${at}.`, reason);
  await deliver(world);
  const { spool } = new WorkspaceState(world.context('server'), world.path('ws'));
  const crashed = new ReasonQueue(spool, new Date()).claim('session');
  expect(crashed.text.length).toBeLessThanOrEqual(MAX_MESSAGE_LENGTH);
  expect(crashed.text).toMatch(/Reason 1\.[^]*Reason 2\.[^]*1 more reason will follow/);
  expect([start().match(/Reason \d/g), start()]).toEqual([['Reason 3'], undefined]);
  expect(new ReasonQueue(spool, new Date(Date.now() + 180_000)).claim('session').ids).toEqual(crashed.ids);
});

test('a session that an eval starts does not use up the reason', async () => {
  const { world, start, rejectLine } = await connectClaudeCode();
  const script = `echo '{"hook_event_name":"SessionStart"}' | "$0" "$1" hook claude-code; echo started`;
  const run = ['sh', '-c', script, process.execPath, CLI];
  world.edit(
    'fleet/steward.yaml',
    (text) => `${text}evals: [${JSON.stringify({ name: 'Starts', run, expect: ['started'] })}]\n`,
  );
  await rejectLine();
  await deliver(world);
  await world.json(['agent', 'allow-evals', '--workspace', 'ws'], { computer: 'server' });
  const { results } = await world.call('machine.runDueEvals', { workspace: world.path('ws') }, 'server');
  expect(results).toMatchObject([{ passed: true }]);
  expect(start()).toContain(REASON);
});

test('OpenClaw’s plugin gives the reason only in a private conversation', async () => {
  const world = new HookedWorld();
  const configFile = '.openclaw/openclaw.json';
  await world.begin('openclaw@2026.9.6', {
    [configFile]: JSON.stringify({ agents: { defaults: { workspace: world.path('ws') } } }),
  });
  await world.connect();
  const config = JSON.parse(world.read(`server/${configFile}`));
  const handlers = new Map();
  createRequire(import.meta.url)(path.join(config.plugins.load.paths[0], 'index.cjs')).register({
    config,
    pluginConfig: config.plugins.entries.steward.config,
    logger: console,
    runtime: {},
    on: (name, handler) => handlers.set(name, handler),
  });
  async function turn(session, runId, trigger = 'user') {
    const context = { workspaceDir: world.path('ws'), sessionKey: `agent:main:${session}`, trigger, runId };
    const { prependContext = '' } = await handlers.get('before_prompt_build')({}, context);
    await handlers.get('llm_input')({ prompt: `${prependContext}\n\nHello` }, context);
    return prependContext;
  }
  await reject(world, undefined, undefined, 'ws/AGENTS.md');
  await deliver(world);
  for (const session of ['discord:group:1', 'slack:channel:2', 'subagent:3', 'cron:4', 'unknown'])
    expect(await turn(session, session)).toBe('');
  expect(await turn('main', 'beat', 'heartbeat')).not.toContain(REASON);
  expect(await turn('main', 'first')).toContain(REASON);
  expect(await turn('main', 'first'), 'a retry of the same run').toContain(REASON);
  expect([await turn('main', 'second'), await turn('telegram:direct:5', 'third')]).toEqual(['', '']);
  expect(await listOutcomes(world)).toEqual(['session']);
});
