// The table in docs/reference/formats.md, row by row, on the built command. The editor's row is in test/renderer/editor.spec.ts.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { LIMITS } from '../../shared/base/limits.ts';
import { numbered } from '../support/hostile.ts';
import { CLI } from '../support/sandbox.ts';
import { FILES, World } from '../support/world.ts';

/** Larger than the command's memory limit, so reading it before refusing it would crash the command. */
const VAST = 2 ** 30;

/** Node's memory limit excludes buffers, but the system's includes them. */
function capped(world, args, { computer = 'laptop', cwd = '' } = {}) {
  const command = [process.execPath, '--max-old-space-size=128', CLI, ...args];
  const child = spawn('sh', ['-c', 'ulimit -d 524288 && exec "$@"', 'sh', ...command], {
    cwd: world.path(cwd),
    env: world.env(computer),
    timeout: 30_000,
    killSignal: 'SIGKILL',
  });
  child.stdin.on('error', () => undefined);
  onTestFinished(() => void child.kill());
  return child;
}

/** Stdin stays open unless `ends`, so that a command that waits for all of it runs out of time. */
async function outcome(world, args, { input = '', ends = false, ...options } = {}) {
  const child = capped(world, args, options);
  child.stdin[ends ? 'end' : 'write'](input);
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
  return { code, said: stdout + stderr };
}

const saying = (words, code = 1) => ({ code, said: expect.stringContaining(words) });
const ON_MACHINE = { computer: 'server', cwd: 'ws' };

/** It takes no room on the disk. */
function sparse(world, file, bytes = VAST) {
  world.write({ [file]: '' });
  fs.truncateSync(world.path(file), bytes);
}

/** Hard links are quicker to create than files. A file system limits the number of links to one file. */
function fill(folder, length, extension) {
  fs.mkdirSync(folder, { recursive: true });
  const fileAt = (at) => `${folder}/${at}${extension}`;
  for (let at = 0; at < length; at++) {
    if (at % 1_000 === 0) fs.writeFileSync(fileAt(at), '');
    else fs.linkSync(fileAt(at - 1), fileAt(at));
  }
}

async function emptyFleet() {
  const world = new World();
  await world.call('fleet.create', { folder: world.path('fleet') });
  return world;
}

const status = (world) => outcome(world, ['status'], { cwd: 'fleet' });
const add = (world) => outcome(world, ['add', 'ops', '--from', world.path('ws')], { cwd: 'fleet' });

test('one file, and one workspace', async () => {
  const world = await emptyFleet();
  world.write({ 'ws/AGENTS.md': FILES['AGENTS.md'] });
  sparse(world, 'ws/MEMORY.md');
  expect(await add(world)).toEqual(saying('up to 4 MB'));
  fs.rmSync(world.path('ws/MEMORY.md'));
  for (let at = 0; at < 64; at++) sparse(world, `ws/memory/${at}.md`, LIMITS.fileBytes);
  expect(await add(world)).toEqual(saying('more than 256 MB'));
  fill(world.path('ws/memory/more'), LIMITS.workspaceFiles, '.md');
  expect(await add(world)).toEqual(saying('more than 20,000 markdown files'));
});

test.each([
  ['shared/notes.md', 'up to 4 MB'],
  ['.steward/agents/ops/decisions/1.json', 'up to 128 MB'],
])('a fleet’s %s', async (file, limit) => {
  const world = await emptyFleet();
  sparse(world, `fleet/${file}`);
  expect(await status(world)).toEqual(saying(limit));
});

test('one fleet’s size', async () => {
  const world = await emptyFleet();
  for (let at = 0; at < 256; at++) sparse(world, `fleet/shared/${at}.md`, LIMITS.fileBytes);
  expect(await status(world)).toEqual(saying('more than 1024 MB'));
});

test('the entries of a fleet, of an opened folder and of a boot', async () => {
  const world = await emptyFleet();
  // One large set of files serves all three, because creating it takes most of this test's time.
  let crowd = world.path('fleet/shared/crowd');
  fill(crowd, LIMITS.folderEntries + 1, '');
  const moveTo = (folder) => {
    fs.mkdirSync(path.dirname(world.path(folder)), { recursive: true });
    fs.renameSync(crowd, (crowd = world.path(folder)));
  };
  expect(await status(world)).toEqual(saying('contains more than 200,000 files'));
  moveTo('ws/memory');
  expect(await add(world)).toEqual(saying('contains more than 200,000 files and folders'));
  moveTo('code/.claude/rules');
  expect(await outcome(world, ['preview', 'code', '--runtime', 'claude-code'])).toEqual(
    saying('reaches more than 200,000'),
  );
});

test.each(
  [
    ['#'.repeat(LIMITS.configCharacters), 'more than 500,000 characters'],
    [
      `agents:\n${numbered(LIMITS.agents + 1, (at) => `  a${at}:\n`)}`,
      'line 1003: A fleet can have at most 1,000 agents',
    ],
    [`falseAlarms: [&a a${', *a'.repeat(LIMITS.configAliases + 1)}]`, 'line 2: the file can have at most 500 aliases'],
    [`name: ${'['.repeat(400_000)}`, 'line 2: this is nested more than 40 levels deep'],
  ].map(([settings, limit]) => ({ settings, limit })),
)('steward.yaml: $limit', async ({ settings, limit }) => {
  const world = await emptyFleet();
  world.write({ 'fleet/steward.yaml': `format: 1\n${settings}\n` });
  expect(await status(world)).toEqual(saying(limit));
});

test.each([
  {
    limit: 'line 2: A pattern can have at most 1000 characters',
    rules: `## A\n- pattern: ${'(a'.repeat(1_000_000)}\n`,
  },
  {
    limit: 'line 103: A constraint can have at most 100 examples',
    rules: `## A\n- command: rm\n${'- catches: rm\n'.repeat(101)}`,
  },
  { limit: 'line 50001: The file has more than 50,000 lines', rules: '- a\n'.repeat(1_000_000) },
])('constraints.md, $limit', async ({ limit, rules }) => {
  const world = await emptyFleet();
  world.write({ 'fleet/shared/constraints.md': rules });
  expect((await outcome(world, ['constraint', 'list'], { cwd: 'fleet' })).said).toContain(limit);
});

test('the tasks file', async () => {
  const world = await emptyFleet();
  await world.fleet('fleet.addAgent', { name: 'ops' });
  world.write({ 'fleet/shared/tasks/ACTIVE.md': '- [ ] a\n'.repeat(100_000) });
  expect(await outcome(world, ['task', 'add', 'One more', '--owner', 'ops'], { cwd: 'fleet' })).toEqual(
    saying('more than 50,000 lines'),
  );
});

test('on a machine: a file to sync, a status report, and an entry of the ledger', async () => {
  const world = await new World().start();
  sparse(world, 'ws/notes.md');
  expect((await outcome(world, ['agent', 'sync'], ON_MACHINE)).said).toMatch(/notes\.md.*4 MB/);

  const tooLong = saying('over 100,000 characters');
  expect(await outcome(world, ['agent', 'report', '--file', 'notes.md'], ON_MACHINE)).toEqual(tooLong);
  const input = ' '.repeat(LIMITS.reportCharacters + 1);
  expect(await outcome(world, ['agent', 'report', '--file', '-'], { ...ON_MACHINE, input })).toEqual(tooLong);

  const server = capped(world, ['mcp'], ON_MACHINE);
  const send = (id, method, params) =>
    server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`);
  const replies = createInterface(server.stdout)[Symbol.asyncIterator]();
  send(1, 'initialize', {
    protocolVersion: '2025-06-18',
    capabilities: {},
    clientInfo: { name: 'test', version: '1' },
  });
  await replies.next();
  const steps = Array(20).fill('记'.repeat(500));
  send(2, 'tools/call', { name: 'checkpoint', arguments: { task: 'a', state: 'a', changes: steps, next: steps } });
  expect((await replies.next()).value).toContain('40 KB');
});

test('a remote’s token', async () => {
  const input = 'a'.repeat(LIMITS.tokenCharacters + 1);
  expect(await outcome(new World(), ['token', 'https://git.example.com/fleet.git'], { input })).toEqual(
    saying('over 100,000 characters'),
  );
});

test('one tool call in a hook, by its size and by its time', async () => {
  const world = new World();
  world.write({ 'rules.md': `## A\n${numbered(50, (at) => `- pattern: [ab]*a[ab]{${100 + at}}[cd]\n`)}` });
  const hook = (input, ends) => outcome(world, ['hook', 'claude-code', '--constraints', 'rules.md'], { input, ends });
  expect(await hook(' '.repeat(LIMITS.requestBytes + 1), false)).toEqual(saying('larger than 32 MB', 0));
  const command = numbered(100_000, (at) => at.toString(2).replaceAll('0', 'a').replaceAll('1', 'b'));
  expect(await hook(JSON.stringify({ tool_name: 'Bash', tool_input: { command } }), true)).toEqual(
    saying('more than 4 seconds', 0),
  );
});

test('one request to the app', async () => {
  const world = new World();
  const [line] = await once(createInterface(capped(world, ['open', '--no-browser', '--port', '0']).stdout), 'line');
  const url = new URL(line);
  const headers = { 'x-steward-token': url.searchParams.get('token'), 'content-length': VAST };
  const request = http.request(new URL('/api/files.save', url), { method: 'POST', headers });
  request.on('error', () => undefined).flushHeaders();
  const [response] = await once(request, 'response');
  expect([response.statusCode, await text(response)]).toEqual([413, expect.stringContaining('over 32 MB')]);
  request.destroy();
});
