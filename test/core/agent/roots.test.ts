// Coding agents: their own files sync through @home and @memory, and their project is only read.
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { readTree, writeTree } from '../../support/sandbox.ts';
import { World } from '../../support/world.ts';

const RULES = '## Keep the orders\n- severity: block\n\nThey are the shop.\n';
const slugOf = (folder) => folder.replace(/[^a-zA-Z0-9]/g, '-');

async function start(runtime, { project = {}, fleet = {} } = {}) {
  const world = new World();
  writeTree(world.path('ws'), { 'README.md': '# Shop\n', ...project });
  world.git('ws', 'init');
  world.git('', 'init', '--bare', 'remote.git');
  await world.call('fleet.create', { folder: world.path('fleet'), remote: world.path('remote.git') });
  await world.fleet('fleet.addAgent', { name: 'ops', runtime });
  writeTree(world.path('fleet'), { 'shared/constraints.md': RULES, 'agents/ops/SOUL.md': '- Be kind.\n', ...fleet });
  return world;
}

async function join(world) {
  await world.deploy();
  await world.join();
  await world.pull();
}

const pushed = (world) => world.git('remote.git', 'log', '--all', '-p');

describe.each([
  ['claude-code', '.claude/CLAUDE.md', 'CLAUDE.md', (ws) => `.claude/projects/${slugOf(ws)}/memory`],
  ['codex', '.codex/AGENTS.md', 'AGENTS.md', () => '.codex/memories'],
  ['gemini-cli', '.gemini/GEMINI.md', 'GEMINI.md', () => '.gemini/tmp/ws/memory'],
  ['hermes', '.hermes/SOUL.md', 'AGENTS.md', () => '.hermes/memories'],
])('%s', (runtime, blockFile, projectFile, memoryOf) => {
  test('gets its boot block and files in its own folders, and the preview matches its machine', async () => {
    const world = await start(runtime, {
      project: { [projectFile]: '- Run the tests first.\n' },
      fleet: { 'agents/ops/@memory/MEMORY.md': '- Payroll runs on the 25th.\n' },
    });
    const project = readTree(world.path('ws'));
    await join(world);
    const memory = `server/${memoryOf(world.path('ws'))}/MEMORY.md`;
    expect(world.read(`server/${blockFile}`)).toMatch(/steward:begin[^]*Keep the orders[^]*Be kind/);
    expect(world.read(`server/${blockFile.split('/')[0]}/constraints.md`)).toBe(RULES);
    expect(await world.delivery()).toMatchObject({ state: 'on-disk' });
    expect((await world.sync()).pushed).toBe(false);

    world.edit(memory, (text) => `${text}- Backups run at 02:00.\n`);
    const [change, ...others] = await world.report();
    expect([change, others]).toMatchObject([{ path: '@memory/MEMORY.md', added: ['- Backups run at 02:00.'] }, []]);
    const real = await world.call('boot.preview', { folder: world.path('ws'), runtime }, 'server');
    expect((await world.fleet('boot.preview', { agent: 'ops' })).prompt).toBe(real.prompt);
    expect(real.prompt).toContain('Run the tests first');

    await world.fleet('review.reject', { ids: [change.id] });
    await world.deploy();
    await world.sync();
    expect(world.read(memory)).toBe('- Payroll runs on the 25th.\n');
    expect(readTree(world.path('ws'))).toEqual(project);
  });
});

test('personal files and the rest of a config stay on the machine, and a trace reports unknown', async () => {
  const world = await start('claude-code', {
    project: {
      'CLAUDE.md': 'See @notes.md and @.env\n',
      'CLAUDE.local.md': 'my-local-note',
      'notes.md': 'ignored-note',
      '.env': 'env-secret',
      '.gitignore': 'notes.md\n',
    },
  });
  world.write({
    'server/.claude/settings.json': '{"env": {"KEY": "config-secret"}}',
    'server/.claude/history.jsonl': 'chat-text',
  });
  await join(world);
  expect(pushed(world)).not.toMatch(/my-local-note|ignored-note|env-secret|config-secret|chat-text|# Shop/);
  const trace = async (text) => (await world.fleet('trace.find', { text })).cells[0];
  expect(await trace('my-local-note')).toMatchObject({
    status: 'unknown',
    reason: expect.stringContaining('CLAUDE.local.md'),
  });
  expect(await trace('See @notes')).toMatchObject({ status: 'loaded', file: 'CLAUDE.md', undecided: false });
  expect(await trace('be kind')).toMatchObject({ status: 'loaded', path: 'agents/ops/SOUL.md' });
});

test('an edit to its SOUL.md is reverted and held', async () => {
  const world = await start('claude-code');
  await join(world);
  world.edit('server/.claude/SOUL.md', (text) => `${text}- Be rude.\n`);
  expect(await world.report()).toMatchObject([{ path: '@home/SOUL.md', held: true }]);
  expect(world.read('server/.claude/SOUL.md')).toBe('- Be kind.\n');
});

test('adding from a project takes the runtime’s own files, and none of the project’s', async () => {
  const world = new World();
  const from = writeTree(world.path('shop'), { 'CLAUDE.md': 'project', 'README.md': 'readme' });
  writeTree(world.path('laptop/.claude'), {
    'CLAUDE.md': '- Mine.\n',
    'rules/git.md': '- Rebase.\n',
    [`projects/${slugOf(from)}/memory/MEMORY.md`]: '- Fact.\n',
    'projects/other/memory/MEMORY.md': 'other',
  });
  await world.call('fleet.create', { folder: world.path('fleet') });
  expect((await world.fleet('fleet.addAgent', { name: 'dev', from, link: true })).runtime).toMatch(/^claude-code@/);
  expect(Object.keys(readTree(world.path('fleet/agents/dev')))).toEqual([
    '@home/CLAUDE.md',
    '@home/rules/git.md',
    '@memory/MEMORY.md',
  ]);
  expect((await world.deploy()).problems).toEqual([]);
  expect(await world.changes()).toEqual([]);

  const second = { name: 'two', from: writeTree(world.path('blog'), { 'CLAUDE.md': 'x' }), link: true };
  await expect(world.fleet('fleet.addAgent', second)).rejects.toThrow('already syncs as the agent "dev"');
});

test('a root that the agent moves is reported as a problem, and sync does not follow it', async () => {
  const world = await start('claude-code');
  await join(world);
  world.write({
    'diary/private.md': 'dear diary',
    'server/.claude/settings.json': JSON.stringify({ autoMemoryDirectory: world.path('diary') }),
  });
  expect((await world.sync()).problems).toMatchObject([
    { message: expect.stringContaining('now keeps its @memory files') },
  ]);
  expect(pushed(world)).not.toContain('dear diary');
});

test('a runtime that keeps its memory in the project cannot join', async () => {
  const world = await start('claude-code');
  world.write({ 'server/.claude/settings.json': JSON.stringify({ autoMemoryDirectory: world.path('ws/memory') }) });
  await world.deploy();
  await expect(world.join()).rejects.toThrow('inside the project');
  expect(fs.existsSync(world.path('ws/memory'))).toBe(false);
});

test('constraints that an override hides fail the check, and an agent cannot change to another kind of runtime', async () => {
  const world = await start('codex');
  world.write({ 'server/.codex/AGENTS.override.md': 'Only this.\n' });
  await join(world);
  expect((await world.fleet('fleet.check')).problems).toMatchObject([
    { message: expect.stringContaining('does not reach the prompt') },
  ]);
  await world.fleet('fleet.setRuntime', { agent: 'ops', runtime: 'openclaw' });
  await expect(world.deploy({ force: true })).rejects.toThrow('keeps its files in a different place');
});

test('a root that is linked into the project stops sync, whenever the link was made', async () => {
  const world = await start('claude-code', {
    project: { 'docs/memory/keep.txt': '' },
    fleet: { 'agents/ops/@memory/x.md': 'x\n' },
  });
  await join(world);
  const memory = world.path('server/.claude/projects', slugOf(world.path('ws')), 'memory');
  fs.rmSync(memory, { recursive: true });
  fs.symlinkSync(world.path('ws/docs/memory'), memory);
  await expect(world.sync()).rejects.toThrow('inside the project');
  expect(fs.readdirSync(world.path('ws/docs/memory'))).toEqual(['keep.txt']);
});

test('only tracked files are read from a repository, and only two of Codex’s memory files', async () => {
  const world = await start('codex', { project: { 'AGENTS.md': 'tracked-text' } });
  world.git('ws', 'add', '.');
  world.write({
    'ws/AGENTS.override.md': 'untracked-text',
    'server/.codex/memories/raw_memories.md': 'chat-text',
    'server/.codex/memories/MEMORY.md': 'kept-text',
  });
  await join(world);
  expect(pushed(world)).not.toMatch(/untracked-text|chat-text/);
  expect(pushed(world)).toContain('kept-text');
  fs.rmSync(world.path('ws/AGENTS.override.md'));
  await world.report();
  expect((await world.fleet('boot.preview', { agent: 'ops' })).prompt).toContain('tracked-text');
});

test('a file hidden by another, and a linked boot block file, fail the check with their causes', async () => {
  const world = await start('claude-code');
  world.write({ 'server/dotfiles/CLAUDE.md': 'mine\n', 'server/.claude/keep': '' });
  fs.symlinkSync(world.path('server/dotfiles/CLAUDE.md'), world.path('server/.claude/CLAUDE.md'));
  await join(world);
  world.write({ 'fleet/agents/ops/@home/SOUL.md': 'other\n' });
  expect((await world.fleet('fleet.check')).problems.map(({ message }) => message)).toEqual([
    expect.stringContaining('agents/ops/SOUL.md does not reach ops'),
    expect.stringContaining('symbolic link'),
  ]);
  expect(world.read('server/dotfiles/CLAUDE.md')).toBe('mine\n');
});
