// What people who run agents have reported going wrong, each with made-up files of the same shape.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { shortHash } from '../../shared/base/text/hash.ts';
import { mergeDraft } from '../../shared/base/text/merge-draft.ts';
import { writeTree } from '../support/sandbox.ts';
import { SECRETS } from '../support/secrets.ts';
import { FILES, MEMORY, World } from '../support/world.ts';

const [OLD, NEW] = ['openclaw@2026.3.22', 'openclaw@2026.9.6'];
const lines = (count, line) => Array.from({ length: count }, (_, at) => `${line(at)}\n`).join('');
/** Lines of 50 characters each. */
const filler = (size, what = 'Crate') => lines(Math.round(size / 50), (at) => `- ${`${what} ${at} `.padEnd(46, 'x')}.`);
const sections = (count, size, what) =>
  lines(count, (at) => `## ${what} ${at}\n\n${filler(size, `${what} ${at} item`)}`);
const fileIn = ({ files }, name) => files.find((file) => file.name === name);

function folder(files) {
  const world = new World();
  writeTree(world.path('ws'), files);
  return { world, preview: (...args) => world.json(['preview', 'ws', ...args]) };
}

test('openclaw#136348: an upgrade that merges TOOLS.md into AGENTS.md is previewed, with the sections that it loses', async () => {
  const { world } = folder({ 'AGENTS.md': sections(14, 1_000, 'Rule'), 'TOOLS.md': sections(12, 1_000, 'Tool') });
  const { lost } = await world.json(['compare', 'ws', '--runtime', OLD, '--to', '2026.9.6']);
  expect([lost.length >= 8, lost.map(({ title }) => title)]).toEqual([true, expect.arrayContaining(['Tool 0'])]);
});

test('openclaw#68233: the machine’s own limit is used, and the rule that it cuts is named', async () => {
  const world = new World();
  world.write({ 'openclaw.json': '{ agents: { defaults: { bootstrapMaxChars: 3000 } } }' });
  await world.start({ files: { 'SOUL.md': `${filler(2_500)}- Never wire money.\n${filler(2_500, 'Box')}` } });
  expect((await world.fleet('trace.find', { text: 'Never wire money' })).cells[0]).toMatchObject({
    status: 'cut',
    reason: expect.stringContaining('3,000'),
  });
});

test('openclaw#19453: the order in which the budget is spent shows why little is left for MEMORY.md', async () => {
  const { world, preview } = folder({
    'AGENTS.md': filler(12_000),
    'SOUL.md': filler(11_500),
    'MEMORY.md': filler(20_100),
  });
  world.write({ 'openclaw.json': '{ agents: { defaults: { bootstrapTotalMaxChars: 24000 } } }' });
  const memory = fileIn(await preview('--runtime', NEW), 'MEMORY.md');
  expect(memory).toMatchObject({ status: 'cut', reason: 'Earlier files left only 436 of the total budget' });
});

test('openclaw#137959: the digest’s exact text shows an example that has lost its context', async () => {
  const example = '- You must never keep a backup.';
  const { preview } = folder({
    'AGENTS.md': `${filler(15_000)}What follows is a bad example\n\n- (from a rogue agent)\n${example}\n${filler(15_000, 'Box')}`,
  });
  const { injected } = fileIn(await preview('--runtime', 'openclaw@2026.9.3'), 'AGENTS.md');
  expect([injected.includes(example), injected.includes('a bad example')]).toEqual([true, false]);
});

test('openclaw#27038: each kind of session is previewed, by version', async () => {
  const { preview } = folder(FILES);
  const soul = async (runtime, session) =>
    fileIn(await preview('--runtime', runtime, '--session', session), 'SOUL.md').status;
  expect([await soul(NEW, 'main'), await soul(NEW, 'subagent'), await soul(OLD, 'subagent')]).toEqual([
    'whole',
    'not-loaded',
    'whole',
  ]);
});

test('openclaw#29387: rules in a folder that is never read say so, and why', async () => {
  const { preview } = folder({ ...FILES, 'rules/SAFETY.md': '- Never wire money.\n' });
  expect(fileIn(await preview('--runtime', NEW), 'rules/SAFETY.md')).toMatchObject({
    status: 'not-loaded',
    reason: 'No file in this folder is read at boot',
  });
});

test('openclaw#72698: a shared rule is written once, and reaches every agent’s boot', async () => {
  const world = await new World().start();
  await world.fleet('fleet.addAgent', {
    name: 'mail',
    runtime: NEW,
    from: writeTree(world.path('mail'), FILES),
    link: true,
  });
  world.write({ 'fleet/shared/constraints.md': '## Never wire money\n- severity: block\n' });
  await world.deploy();
  await world.sync();
  for (const workspace of ['ws', 'mail']) expect(world.read(`${workspace}/AGENTS.md`)).toContain('Never wire money');
});

test('openclaw#153426: a rejection becomes a requested edit, so that no outside edit gets MEMORY.md dropped', async () => {
  const world = await new World().start({ runtime: NEW });
  world.write({ 'ws/MEMORY.md': `${MEMORY}- Wrong.\n` });
  await world.fleet('review.reject', { ids: [(await world.report())[0].id] });
  await world.deploy();
  expect([await world.report(), world.read('ws/MEMORY.md'), (await world.delivery()).state]).toEqual([
    [],
    `${MEMORY}- Wrong.\n`,
    'waiting',
  ]);
  expect(fs.readFileSync(/lines are in (.*)\.$/m.exec(world.read('ws/AGENTS.md'))[1], 'utf8')).toMatch(
    /Remove these lines:.*- Wrong/s,
  );
});

test('openclaw#11102: an append that overwrote MEMORY.md raises an alert, and the old text is restored with the new', async () => {
  const old = `# Memory\n\n${filler(14_500)}`;
  const world = await new World().start({ files: { ...FILES, 'MEMORY.md': old } });
  world.write({ 'ws/MEMORY.md': '- Zebras need a new vet.' });
  const changes = await world.report();
  expect(changes).toMatchObject([{ flags: ['wipe'] }]);
  await world.fleet('review.both', { ids: [changes[0].id] });
  await world.deploy();
  expect([await world.report(), world.read('ws/MEMORY.md').trimEnd()]).toEqual([[], `${old}- Zebras need a new vet.`]);
});

test('openclaw#67580: one night’s promoted entries form one block, with its cost, and are decided together', async () => {
  const pruned = `# Memory\n\n${filler(2_850)}`;
  const world = await new World().start({ files: { ...FILES, 'MEMORY.md': pruned } });
  const scraps = lines(
    80,
    (at) =>
      `<!-- openclaw-memory-promotion:memory:${at} -->\n- Ping ${at} came from the chat and was answered at once. [score=0.81]`,
  );
  world.write({ 'ws/MEMORY.md': `${pruned}\n## Promoted From Short-Term Memory (2026-04-16)\n\n${scraps}` });
  const changes = await world.report();
  const ids = changes.map(({ id }) => id);
  expect([
    ids.length,
    new Set(changes.map(({ block }) => block.id)).size,
    changes.flatMap(({ flags }) => flags),
  ]).toEqual([80, 1, []]);
  const [{ cost }] = await world.fleet('review.cards', { cards: [{ agent: 'ops', path: 'MEMORY.md', changes: ids }] });
  expect(cost.files[0].delta).toBe(world.read('ws/MEMORY.md').length - pruned.length);
  await world.fleet('review.reject', { ids });
  await world.deploy();
  await world.sync();
  expect(world.read('ws/MEMORY.md')).toBe(pruned);
});

function claudeCode(world, project, computer, index) {
  const memory = `${computer}/.claude/projects/${world.path(project).replace(/[^a-zA-Z0-9]/g, '-')}/memory/MEMORY.md`;
  world.write({ [`${project}/CLAUDE.md`]: '# Shop\n', ...(index && { [memory]: index }) });
  return memory;
}

test('claude-code#39811: the cut in an index past 200 lines is drawn, and a move to a topic file is offered', async () => {
  const world = await new World().start();
  claudeCode(world, 'shop', 'laptop', `# Memory\n\n${lines(220, (at) => `- Topic ${at} is settled.`)}`);
  await world.fleet('fleet.addAgent', { name: 'dev', runtime: 'claude-code', from: world.path('shop'), link: true });
  const index = fileIn(await world.fleet('boot.preview', { agent: 'dev' }), '@memory/MEMORY.md');
  expect([index.status, index.injected.includes('Topic 197 '), index.injected.includes('- Topic 219 ')]).toEqual([
    'cut',
    true,
    false,
  ]);
  expect((await world.run(['fit', 'dev'], { cwd: 'fleet' })).stdout).toMatch(/Move .*\.md/s);
});

test('claude-code#81391: memory follows a project to a machine that has it at another path', async () => {
  const world = await new World().start();
  claudeCode(world, 'shop', 'laptop', MEMORY);
  const there = claudeCode(world, 'srv/code/shop', 'build', undefined);
  await world.fleet('fleet.addAgent', { name: 'dev', runtime: 'claude-code', from: world.path('shop') });
  await world.deploy();
  await world.join('dev', 'srv/code/shop', 'build');
  expect(world.read(there)).toBe(MEMORY);
});

test('codex#13386: one budget of bytes covers the chain, and the most specific file is the one cut', async () => {
  const { preview } = folder({
    '.git/HEAD': '',
    'AGENTS.md': `${'茶'.repeat(10_000)}\n`,
    'api/AGENTS.md': filler(5_000),
  });
  const boot = await preview('--runtime', 'codex', '--cwd', 'api');
  expect([fileIn(boot, 'AGENTS.md').status, fileIn(boot, 'api/AGENTS.md')]).toMatchObject([
    'whole',
    { status: 'cut', reason: expect.stringContaining('bytes') },
  ]);
});

test('hermes-agent#105770: unreviewed writes are counted, dated, and reviewed as their net change', async () => {
  const world = await new World().start();
  for (let week = 1; week <= 8; week++) {
    world.write({
      'ws/MEMORY.md': `${MEMORY}- The migration is in week ${week}.\n${week < 8 ? filler(1_500, `Draft ${week}`) : ''}`,
    });
    await world.sync();
  }
  await world.pull();
  expect((await world.fleet('project.read')).changes).toMatchObject([
    { added: ['- The migration is in week 8.'], since: expect.any(String) },
  ]);
});

test('mem0#4573: one rejection removes 668 copies of a false fact, which is recognized when it returns', async () => {
  const world = await new World().start();
  world.write({ 'ws/MEMORY.md': MEMORY + '- The owner uses Vim.\n'.repeat(668) });
  const changes = await world.report();
  expect(changes).toHaveLength(1);
  await world.fleet('review.reject', { ids: [changes[0].id] });
  await world.deploy();
  await world.sync();
  world.write({ 'ws/memory/today.md': '* the owner uses VIM\n' });
  expect([world.read('ws/MEMORY.md'), await world.report()]).toMatchObject([
    MEMORY,
    [{ flags: ['rejected-before'], evidence: [{ reason: expect.not.stringContaining('times') }] }],
  ]);
});

test('AgentSystem#510: a conflict writes no marker, and a file that has some is not sent', async () => {
  const world = await new World().start();
  world.write({
    'ws/MEMORY.md': MEMORY.replace('25th', '1st'),
    'fleet/agents/ops/MEMORY.md': MEMORY.replace('25th', '26th'),
  });
  await world.deploy();
  expect([await world.report(), world.read('ws/MEMORY.md')]).toMatchObject([
    [{ held: true }],
    MEMORY.replace('25th', '26th'),
  ]);
  world.write({
    'fleet/agents/ops/SOUL.md': `${'<'.repeat(7)} HEAD\na\n${'='.repeat(7)}\nb\n${'>'.repeat(7)} theirs\n`,
  });
  await expect(world.deploy()).rejects.toThrow('conflict markers');
});

test('paperclip#3615: a file full of angle brackets is edited as plain source text', async () => {
  const text = `Use <> and <agent-name> here.\n${filler(9_850)}`;
  const { world } = folder({ 'AGENTS.md': text });
  const place = { root: world.path('ws'), path: 'AGENTS.md' };
  expect(await world.call('files.read', place)).toEqual({ text });
  await world.call('files.save', {
    ...place,
    text: mergeDraft(text, text.replace('here', 'there'), text).text(),
    base: shortHash(text),
  });
  expect(world.read('ws/AGENTS.md')).toBe(text.replace('here', 'there'));
});

test('typeclaw#61: a token in an automatically accepted log never leaves the machine', async () => {
  const world = await new World().start();
  world.write({ 'ws/memory/today.md': `${SECRETS.Telegram.line}\n` });
  const { code, stderr } = await world.run(['agent', 'sync'], { cwd: 'ws', computer: 'server' });
  expect([code, stderr, stderr.includes(SECRETS.Telegram.value)]).toEqual([
    0,
    expect.stringContaining('memory/today.md, line 1'),
    false,
  ]);
  expect([
    (await world.pull()).logged,
    world.git('remote.git', 'cat-file', '--batch-all-objects', '--batch').includes(SECRETS.Telegram.value),
  ]).toEqual([0, false]);
});
