// The built plugin, in a fake OpenClaw whose prompts have the recorded format. `npm run conformance` uses the real one.
import { createRequire } from 'node:module';
import path from 'node:path';
import { expect, test } from 'vitest';
import { getTurnSession } from '../../../shared/runtimes/openclaw/turn.ts';
import { NODE, writeGuardRecord } from '../../support/guard-record.ts';
import { HookedWorld } from '../../support/hooked.ts';
import { MEMORY } from '../../support/world.ts';

const CONFIG = 'server/.openclaw/openclaw.json';

async function connected(version = '2026.9.6') {
  const world = new HookedWorld();
  world.programFolders = NODE ? [path.dirname(NODE)] : [];
  await world.begin(`openclaw@${version}`, {
    '.openclaw/openclaw.json': JSON.stringify({ agents: { defaults: { workspace: world.path('ws') } } }),
  });
  await world.connect();
  const config = JSON.parse(world.read(CONFIG));
  const handlers = new Map();
  const logged = [];
  createRequire(import.meta.url)(path.join(config.plugins.load.paths[0], 'index.cjs')).register({
    config,
    pluginConfig: config.plugins.entries.steward.config,
    logger: { warn: (message) => logged.push(message) },
    runtime: { version },
    on: (name, handler) => handlers.set(name, handler),
  });
  const fire = (name, event, context = {}) =>
    handlers.get(name)(event, { workspaceDir: world.path('ws'), sessionKey: 'agent:main:main', ...context });
  const promptOf = async (session = 'main') =>
    (
      await world.json(['preview', 'ws', '--runtime', `openclaw@${version}`, '--session', session], {
        computer: 'server',
      })
    ).prompt;

  async function turn(files, context = {}) {
    const added = (await fire('before_prompt_build', {}, context))?.appendSystemContext;
    const systemPrompt = `You are an agent.\n${files}\n## Runtime\nLinux\n\n${added ?? ''}`;
    await fire(
      'llm_input',
      { systemPrompt, prompt: 'a private message', historyMessages: ['a private message'] },
      context,
    );
    expect(logged).toEqual([]);
    return added;
  }
  return { world, fire, promptOf, turn };
}

const without = (prompt, name) => prompt.replace(new RegExp(`## \\S+/${name}\\n[^]*$`), '');

test('a line counts as confirmed only in a session kind whose real prompt had that very wording', async () => {
  const { world, promptOf, turn } = await connected();
  const getReceipts = async (text) => {
    await world.seen();
    const { stories } = await world.fleet('history.why', { agent: 'ops', text, limit: 1 });
    return stories[0].sessions.flatMap(({ session, receipt }) => (receipt === 'none' ? [] : `${session} ${receipt}`));
  };
  await turn(await promptOf());
  expect([await getReceipts('be brief'), await getReceipts('orders live there')]).toEqual([
    ['main confirmed'],
    ['main confirmed'],
  ]);

  world.edit('ws/AGENTS.md', (text) => text.replace('Be brief', 'Be blunt'));
  expect(await getReceipts('be blunt')).toEqual([]);
  await turn((await promptOf()).replace('Tell the truth', 'Tell'));
  expect(await getReceipts('tell the truth')).toEqual(['main differs']);
});

test('a receipt confirms neither a new copy of a line, nor a preview that has changed since', async () => {
  const { world, promptOf, turn } = await connected();
  const getMain = async (text) =>
    (await world.fleet('history.why', { agent: 'ops', text, limit: 2 })).stories.map(({ sessions }) => {
      const { status, receipt } = sessions.find(({ session }) => session === 'main');
      return `${status} ${receipt}`;
    });
  await turn(await promptOf());
  await world.seen();
  world.edit('fleet/agents/ops/AGENTS.md', (text) => `${text}\n## Again\n\n${/.*Be brief.*/.exec(text)[0]}\n`);
  expect(await getMain('be brief')).toEqual(['loaded confirmed', 'loaded none']);

  const filler = '- This shelf was counted and found in good order.\n'.repeat(600);
  world.edit('fleet/agents/ops/AGENTS.md', (text) => `${filler}\n${text}\n${filler}`);
  expect(await getMain('be brief')).toEqual(['cut none', 'cut none']);
});

test('a deployment goes from sent to on disk to confirmed loaded, and the receipt contains no text', async () => {
  const { world, promptOf, turn } = await connected();
  await turn(await promptOf());
  world.edit('fleet/agents/ops/SOUL.md', (text) => `${text}- Be kind.\n`);
  await world.deploy();
  expect((await world.delivery()).state).toBe('sent');
  expect((await world.seen()).state).toBe('on-disk');

  await turn(await promptOf());
  const { state, receipt, alerts } = await world.seen();
  expect([state, alerts]).toEqual(['loaded', '']);
  expect(receipt.files).toContainEqual({
    name: 'SOUL.md',
    preview: { size: 36, hash: expect.any(String) },
    real: receipt.files[1].preview,
  });
  expect(JSON.stringify(receipt)).not.toContain('Be kind');
  expect(world.git('remote.git', 'log', '--all', '--patch')).not.toContain('private message');

  await turn(await promptOf());
  expect((await world.sync()).pushed).toBe(false);
});

test('a prompt that lacks part of the deployment confirms nothing', async () => {
  const { world, promptOf, turn } = await connected();
  await turn(await promptOf('subagent'), { sessionKey: 'agent:main:subagent:1' });
  expect(await world.seen()).toMatchObject({ state: 'on-disk', alerts: '' });
  world.write({ 'ws/SOUL.md': '# An older soul\n' });
  await turn(await promptOf());
  expect(await world.seen()).toMatchObject({ state: 'on-disk', alerts: '' });
});

test('a limit changed outside Steward raises an alert until it is restored or deployed', async () => {
  const { world, promptOf, turn } = await connected();
  const before = world.read(CONFIG);
  const lower = async () => {
    world.write({ [CONFIG]: before.replace('"workspace"', '"bootstrapMaxChars":30,"workspace"') });
    await world.sync();
    await turn(await promptOf());
    return world.seen();
  };
  expect(await lower()).toMatchObject({
    state: 'on-disk',
    alerts: expect.stringMatching(/MEMORY.md has \d+ characters instead of 71.*config has changed/),
  });
  world.write({ [CONFIG]: before });
  await turn(await promptOf());
  expect(await world.seen()).toMatchObject({ state: 'loaded', alerts: '' });

  await lower();
  world.write({ 'fleet/shared/constraints.md': '' });
  await world.deploy();
  expect((await world.deploy()).agents[0].sent).toBe(false);
  await world.sync();
  await turn(await promptOf());
  expect(await world.seen()).toMatchObject({ state: 'loaded', alerts: '' });
});

test('a dropped file and a removed boot block raise alerts, but a light run does not', async () => {
  const { world, promptOf, turn } = await connected();
  await turn('', { trigger: 'heartbeat' });
  expect(await world.seen()).toMatchObject({ state: 'on-disk' });
  await turn(without(await promptOf(), 'MEMORY.md'));
  expect((await world.seen()).alerts).toMatch(/MEMORY.md is missing.*write it again/);

  world.write({ 'ws/AGENTS.md': '# Agents\n\n- Be brief.\n' });
  await turn(await promptOf());
  expect((await world.seen()).alerts).toMatch(/AGENTS.md has 21 characters instead of/);
});

test('a session that keeps its old files raises an alert, whatever other sessions have', async () => {
  const { world, promptOf, turn } = await connected('2026.3.22');
  const old = await promptOf();
  world.edit('fleet/agents/ops/SOUL.md', (text) => `${text}- Be kind.\n`);
  await world.deploy();
  await world.sync();
  await turn(old, { sessionKey: 'agent:main:slack:group:1' });
  await turn(await promptOf(), { sessionKey: 'agent:main:slack:group:2' });
  expect(await world.seen()).toMatchObject({
    state: 'on-disk',
    alerts: expect.stringMatching(/^Group chat.*Send \/new/),
  });
  await turn(await promptOf(), { sessionKey: 'agent:main:slack:group:1' });
  expect(await world.seen()).toMatchObject({ state: 'loaded', alerts: '' });
});

test.skipIf(!NODE)(
  'approved memory only: sync edits the file, and once it is dropped only private sessions get the approved copy',
  async () => {
    const { world, promptOf, turn } = await connected();
    const record = (text, origin) =>
      writeGuardRecord(
        world.path('server/.openclaw/state/openclaw.sqlite'),
        world.path('ws'),
        'MEMORY.md',
        text,
        origin,
      );
    world.write({ 'server/.openclaw/state/other': '', 'fleet/agents/ops/MEMORY.md': MEMORY.replace('25th', '26th') });
    record(MEMORY, 'agent');
    await world.fleet('sync.memoryMode', { agent: 'ops', mode: 'approved-only' });
    await world.deploy();
    // The plugin has not been seen running, so nothing could replace a dropped file.
    expect(await world.seen()).toMatchObject({
      state: 'waiting',
      alerts: expect.stringContaining('asks the agent to make each edit itself'),
    });

    expect(await turn(await promptOf())).toBeUndefined();
    await world.seen();
    expect(world.read('ws/MEMORY.md')).toContain('26th');

    world.edit('ws/MEMORY.md', (text) => `${text}- Not approved.\n`);
    record(world.read('ws/MEMORY.md'), 'untrusted');
    const files = without(await promptOf(), 'MEMORY.md').replace(/^MEMORY.md.*\n/m, '');
    const supplied = await turn(files);
    expect(supplied).toBe(`## MEMORY.md, as your steward approved it\n${MEMORY.replace('25th', '26th').trimEnd()}`);
    for (const key of ['telegram:group:1', 'discord:channel:1', 'something:new'])
      expect(await turn(files, { sessionKey: `agent:main:${key}` })).toBeUndefined();
    expect(await world.seen()).toMatchObject({
      state: 'loaded',
      alerts: expect.stringContaining('supplies the approved copy'),
    });

    const boot = await world.fleet('boot.preview', { agent: 'ops' });
    expect(boot.files.find(({ name }) => name === 'MEMORY.md')).toMatchObject({ status: 'dropped', injected: null });
    expect(boot.prompt).toContain(supplied);
    const statusOf = async (text, session) =>
      (await world.fleet('trace.find', { text })).cells.find((cell) => cell.session === session).status;
    expect([
      await statusOf('Backups run', 'main'),
      await statusOf('Backups run', 'group'),
      await statusOf('Not approved', 'main'),
    ]).toEqual(['loaded', 'not-loaded', 'cut']);
  },
);

test('the plugin asks only where a person can answer, and leaves other agents alone', async () => {
  const { fire } = await connected();
  const exec = (command, turn?) =>
    fire('before_tool_call', { toolName: 'exec', params: { command }, toolCallId: 'a' }, turn);
  const inChat = { requester: { senderId: '1' } };
  expect(await exec('terraform destroy')).toMatchObject({ block: true });
  const { requireApproval } = await exec('terraform destroy', inChat);
  expect(requireApproval).toMatchObject({ title: 'Ask before tearing down', description: 'terraform destroy' });
  requireApproval.onResolution('cancelled');
  expect(await exec('terraform destroy', inChat)).toMatchObject({
    blockReason: expect.stringContaining('agent approve'),
  });
  expect(await exec('terraform destroy', { workspaceDir: '/elsewhere' })).toBeUndefined();

  expect(await exec('cat .env')).toEqual({});
  expect(fire('tool_result_persist', { toolCallId: 'a', message: { content: [] } }).message.content).toMatchObject([
    { text: expect.stringContaining('Mind the keys') },
  ]);
});

test.each([
  ['agent:main:main', {}, 'main'],
  ['agent:main:home', { mainKey: 'home' }, 'main'],
  ['agent:main:main', { trigger: 'heartbeat' }, 'heartbeat'],
  ['agent:main:telegram:work:direct:7', {}, 'direct'],
  ['agent:main:telegram:group:7', { trigger: 'heartbeat' }, 'group'],
  ['agent:main:slack:channel:direct:7', {}, 'channel'],
  ['agent:main:cron:1:run:2', {}, 'cron'],
  ['agent:main:subagent:1', {}, 'subagent'],
  ['agent:main:main', { groupsShareMain: true }, undefined],
  ['agent:main:main', { trigger: 'cron' }, undefined],
  ['agent:main:whatsapp:1@g.us', {}, undefined],
  ['agent:main:discord:guild-1:channel-2', {}, undefined],
  ['global', {}, undefined],
  ['', {}, undefined],
])('the session %j with %j is of the kind %s', (sessionKey, more, kind) => {
  const usual = { workspaceDir: '', mainKey: 'main', groupsShareMain: false, lightHeartbeats: false };
  expect(getTurnSession({ ...usual, sessionKey, ...more })).toBe(kind);
});
