import fs from 'node:fs';
import { expect, test } from 'vitest';
import { shortHash } from '../../../../shared/base/text/hash.ts';
import { describeDecisions, describeDeployment, describeWriter } from '../../../../shared/review/history/story-text.ts';
import { bash, CONSTRAINTS, HookedWorld } from '../../../support/hooked.ts';
import { withTwoComputers } from '../../../support/two-computers.ts';
import { FILES, MEMORY, World } from '../../../support/world.ts';

const PATH = 'agents/ops/MEMORY.md';
const VAN = '- The delivery van is parked behind the depot.';
const LUNCH = '- Lunch is served at noon in the canteen.';

const ask = (world, text, more = {}) => world.fleet('history.why', { agent: 'ops', text, limit: 3, ...more });
const why = async (world, text, more = {}) => (await ask(world, text, more)).stories[0];
const say = (story) =>
  [describeWriter(story, String), ...describeDecisions(story, String), describeDeployment(story, String)].join(' ');
const getHour = (time) => Math.round((Date.parse(time) - Date.now()) / 3_600_000) + 0;

async function acceptAll(world) {
  const ids = (await world.report()).map(({ id }) => id);
  await world.fleet('review.accept', { ids, read: ids });
}

test('a line is followed from the agent’s first snapshot, through review and deployment, to the prompt', async () => {
  const world = await new World().start();
  world.hoursAhead = 1;
  world.write({ 'ws/MEMORY.md': `${MEMORY}${VAN}\n` });
  await world.sync();
  world.hoursAhead = 2;
  world.write({ 'ws/MEMORY.md': `${MEMORY}${VAN}\n${LUNCH}\n` });
  const [van, lunch] = await world.report();
  const undecided = await why(world, 'DELIVERY  van');
  expect(undecided).toMatchObject({ state: 'undecided', line: 7, change: { id: van.id }, isLive: true });
  expect([getHour(undecided.writer.time), undecided.deployment]).toEqual([1, undefined]);

  world.hoursAhead = 3;
  await world.fleet('review.accept', { ids: [van.id, lunch.id], read: [van.id] });
  expect(await why(world, 'van')).toMatchObject({
    state: 'approved',
    writer: { kind: 'agent', agent: 'ops', time: undecided.writer.time },
    decision: { how: 'read', computer: expect.any(String) },
    deployment: { state: 'undeployed' },
  });
  expect(say(await why(world, 'lunch'))).toContain('in bulk');

  await world.deploy();
  expect((await why(world, 'van')).deployment).toMatchObject({ state: 'sent', number: 2 });
  world.hoursAhead = 4;
  await world.report();
  world.edit('fleet/agents/ops/AGENTS.md', (text) => `${text}- Be kind.\n`);
  await world.deploy();
  const { deployment, sessions } = await why(world, 'van');
  expect([deployment.state, deployment.number, getHour(deployment.appliedAt)]).toEqual(['applied', 2, 4]);
  expect(sessions).toContainEqual(expect.objectContaining({ session: 'main', status: 'loaded', receipt: 'none' }));
  expect(sessions).toContainEqual(expect.objectContaining({ session: 'subagent', status: 'not-loaded' }));

  world.write({ 'ws/MEMORY.md': `${MEMORY}${LUNCH}\n` });
  const [removal] = await world.report();
  expect(await why(world, 'van')).toMatchObject({ state: 'approved', change: { id: removal.id }, isLive: false });
});

test('the steward’s own lines, imported ones and git commits are told apart, whatever git’s author says', async () => {
  const world = await new World().start();
  const append = (line) => world.edit(`fleet/${PATH}`, (text) => `${text}${line}\n`);
  append(VAN);
  expect((await why(world, 'van')).writer).toEqual({ kind: 'other-tool' });
  await world.deploy();
  await world.report();
  append(LUNCH);
  world.git('fleet', 'commit', '--all', '--author', 'ops <ops@example.com>', '-m', 'Written by ops');
  const seen = world.read(`fleet/${PATH}`);
  await world.fleet('files.save', {
    path: PATH,
    base: shortHash(seen),
    text: `${seen}- Doors close at six, also on Fridays.\n`,
  });

  const stories = await Promise.all(['payroll', 'van', 'lunch', 'doors'].map((text) => why(world, text)));
  expect(stories.map(({ writer, decision, deployment }) => [writer.kind, decision.how, deployment.number])).toEqual([
    ['import', 'import', 1],
    ['other-tool', 'own', 2],
    ['unknown', 'git', undefined],
    ['steward', 'own', undefined],
  ]);
});

test('earlier wordings and moves are listed, and a move keeps the writer and the first deployment', async () => {
  const world = await new World().start();
  const reworded = VAN.replace('behind', 'in front of');
  for (const line of [VAN, reworded]) {
    world.write({ 'ws/MEMORY.md': `${MEMORY}${line}\n` });
    await acceptAll(world);
    await world.deploy();
  }
  world.write({ [`fleet/${PATH}`]: MEMORY, 'fleet/agents/ops/AGENTS.md': `${FILES['AGENTS.md']}${reworded}\n` });
  await world.fleet('files.rename', { path: 'agents/ops/AGENTS.md', to: 'agents/ops/TOOLS.md' });
  const story = await why(world, 'van');
  expect(story.history.map(({ kind, from, text }) => [kind, from ?? text])).toEqual([
    ['moved', 'agents/ops/AGENTS.md'],
    ['moved', PATH],
    ['reworded', reworded],
    ['written', VAN],
  ]);
  expect(story).toMatchObject({
    writer: { kind: 'agent' },
    decision: { how: 'read' },
    deployment: { number: 3, deployedPath: 'MEMORY.md' },
  });
});

test('accepting a move or a rename says nothing about whether its lines were read', async () => {
  const world = await new World().start();
  world.write({ 'ws/MEMORY.md': `${MEMORY}${VAN}\n`, 'ws/TOOLS.md': `${LUNCH}\n` });
  const changes = await world.report();
  const read = changes.flatMap(({ id, added }) => (added.includes(VAN) ? id : []));
  await world.fleet('review.accept', { ids: changes.map(({ id }) => id), read });
  await world.deploy();
  await world.report();
  const getDecisions = async () => [(await why(world, 'van')).decision, (await why(world, 'lunch')).decision];
  const before = await getDecisions();
  expect(before.map(({ how }) => how)).toEqual(['read', 'bulk']);

  world.hoursAhead = 1;
  world.write({ 'ws/MEMORY.md': MEMORY, 'ws/AGENTS.md': `${FILES['AGENTS.md']}${VAN}\n` });
  fs.renameSync(world.path('ws/TOOLS.md'), world.path('ws/USER.md'));
  for (const { id, kind } of await world.report())
    await world.fleet('review.accept', { ids: [id], read: kind === 'rename' ? [id] : [] });
  expect((await why(world, 'lunch')).history[0]).toMatchObject({ kind: 'moved', from: 'agents/ops/TOOLS.md' });
  expect(await getDecisions()).toEqual(before);
});

test('of two identical lines, the one that was taken in bulk is not said to be read', async () => {
  const world = await new World().start();
  world.write({ 'ws/MEMORY.md': `${MEMORY}\n## Monday\n\n${VAN}\n\n## Friday\n\n${VAN}\n` });
  const ids = (await world.report()).map(({ id }) => id);
  await world.fleet('review.accept', { ids, read: ids.slice(0, 1) });
  expect((await ask(world, 'van')).stories[1].decision.how).toBe('bulk');
});

test('the rejection of the same words elsewhere is not a rejection of this line', async () => {
  const world = await new World().start({ files: { ...FILES, 'MEMORY.md': `${MEMORY}${VAN}\n` } });
  world.hoursAhead = 1;
  for (const file of ['TOOLS.md', 'USER.md']) {
    world.write({ [`ws/${file}`]: `${VAN}\n` });
    const ids = (await world.report()).map(({ id }) => id);
    await world.fleet('review.reject', { ids, reason: `Not in ${file}` });
  }
  const { stories } = await ask(world, 'van');
  expect(stories.map(({ path, rejections }) => [path, ...rejections.map(({ reason }) => reason)])).toEqual([
    ['MEMORY.md'],
    ['USER.md', 'Not in USER.md'],
    ['TOOLS.md', 'Not in TOOLS.md'],
  ]);
});

test('a line that the steward reworded is the steward’s, and the agent’s wording is kept', async () => {
  const world = await new World().start();
  world.write({ 'ws/MEMORY.md': `${MEMORY}${VAN}\n` });
  const [{ id }] = await world.report();
  await world.fleet('review.edit', { id, text: '- Park at the depot.' });
  expect(await why(world, 'park at')).toMatchObject({
    writer: { kind: 'steward' },
    decision: { how: 'reworded' },
    history: [
      { kind: 'reworded', by: 'ops, reworded by you' },
      { text: VAN, time: expect.any(String) },
    ],
  });
});

test('an undo or a restore does not make the steward the writer', async () => {
  const world = await new World().start();
  world.write({ 'ws/MEMORY.md': MEMORY.replace('25th', '26th').replace(/- Backups.*\n/, '') });
  await acceptAll(world);
  await world.fleet('fleet.undo');
  for (const text of ['25th', 'backups'])
    expect(await why(world, text)).toMatchObject({ writer: { kind: 'import' }, decision: { how: 'import' } });

  world.write({ 'ws/MEMORY.md': `${MEMORY}${VAN}\n` });
  await world.report();
  const [{ id }] = (await world.fleet('history.list', { path: PATH, machine: 'ops', limit: 1 })).versions;
  await world.fleet('history.restore', { path: PATH, version: id });
  expect(await why(world, 'van')).toMatchObject({ writer: { kind: 'agent', agent: 'ops' }, decision: { how: 'own' } });
});

test('a shared line names the agent that it came from', async () => {
  const world = await new World().start();
  await world.fleet('fleet.addAgent', { name: 'mail' });
  world.write({ 'ws/MEMORY.md': `${MEMORY}${VAN}\n` });
  const ids = (await world.report()).map(({ id }) => id);
  await world.fleet('review.share', { ids, read: ids });
  const story = await why(world, 'van', { agent: 'mail' });
  expect(story).toMatchObject({
    source: 'shared/memory/shared.md',
    writer: { agent: 'ops', time: expect.any(String) },
  });
  expect(say(story)).toMatch(/^It came from ops\..* You read and shared it/);
});

test('a held line and a rejected one have their stories, and so does one that came back', async () => {
  const world = await new World().start();
  world.write({ 'ws/SOUL.md': `${FILES['SOUL.md']}- Say "hello" first.\n`, 'ws/MEMORY.md': `${MEMORY}${LUNCH}\n` });
  const changes = await world.report();
  const held = await why(world, 'hello');
  expect(held).toMatchObject({ state: 'held', change: { heldBecause: 'locked' }, isLive: false, sessions: [] });
  expect(held.writer.time).toBeDefined();
  await world.fleet('review.accept', { ids: [held.change.id] });
  expect((await why(world, 'hello')).writer).toEqual(held.writer);

  const ids = [changes.find(({ path }) => path === 'MEMORY.md').id];
  await world.fleet('review.reject', { ids, read: ids, reason: 'There is no canteen' });
  expect(say(await why(world, 'lunch'))).toMatch(
    /read and rejected it.*“There is no canteen”.*not deployed yet.*still live/,
  );
  await world.deploy();
  await world.report();
  expect(await why(world, 'lunch')).toMatchObject({
    state: 'rejected',
    isLive: false,
    rejections: [{ isDeployed: true }],
  });

  world.write({ 'ws/MEMORY.md': `${MEMORY}${LUNCH}\n` });
  await world.report();
  expect(await ask(world, 'lunch')).toMatchObject({ stories: [{ state: 'undecided', rejections: [{ how: 'read' }] }] });
});

test('a note is recorded and never approved, until it boots and is reviewed', async () => {
  const world = await new World().start({ files: { ...FILES, 'memory/old.md': `${LUNCH}\n` } });
  world.write({ 'ws/REPORT.md': `${VAN}\n` });
  await world.report();
  const [recorded, imported] = [await why(world, 'van'), await why(world, 'lunch')];
  expect(recorded).toMatchObject({ state: 'note', writer: { agent: 'ops', time: expect.any(String) } });
  expect([recorded.decision.how, imported.state, imported.writer.kind]).toEqual(['recorded', 'note', 'import']);
  for (const story of [recorded, imported]) expect(say(story) + JSON.stringify(story)).not.toMatch(/approv|accept/i);
  expect(describeDeployment(recorded, String)).toBe('It needs no deployment. It is live in the workspace of ops.');

  fs.renameSync(world.path('ws/REPORT.md'), world.path('ws/TOOLS.md'));
  await acceptAll(world);
  expect(await why(world, 'van')).toMatchObject({
    state: 'approved',
    writer: recorded.writer,
    decision: { how: 'read' },
  });
});

test('identical lines each have their own story, also with CRLF and a BOM', async () => {
  const tasks = (names) => `\ufeff${names.map((name) => `## ${name}\r\n\r\n- Status: open\r\n\r\n`).join('')}`;
  const world = await new World().start({ files: { ...FILES, 'MEMORY.md': tasks(['Roof']) } });
  world.write({ 'ws/MEMORY.md': tasks(['Cellar', 'Roof']) });
  await acceptAll(world);
  await world.deploy();
  const { stories } = await ask(world, 'status: open');
  expect(stories.map(({ line, writer, deployment }) => [line, writer.kind, deployment.number])).toEqual([
    [3, 'agent', 2],
    [7, 'import', 1],
  ]);
  const { lines } = await world.fleet('history.lines', { path: PATH });
  expect([lines[2].by, lines[6].by]).toEqual(['ops, read and accepted by you', 'Imported']);
  expect((await why(world, 'roof')).sessions[0]).toMatchObject({ status: 'loaded' });
});

test('a line keeps its decision through the merge of two computers’ fleets', async () => {
  const { world, second } = await withTwoComputers();
  world.write({ 'ws/MEMORY.md': `${MEMORY}${VAN}\n${LUNCH}\n` });
  const [van, lunch] = await world.report();
  await second('sync.pull');
  await second('review.accept', { ids: [van.id], read: [van.id] });
  await second('sync.deploy');
  await world.fleet('review.accept', { ids: [lunch.id], read: [] });
  await world.deploy();
  const [theirs, ours] = [await why(world, 'van'), await why(world, 'lunch')];
  expect([theirs.decision.how, theirs.deployment.number, ours.decision.how]).toEqual(['read', 2, 'bulk']);
  const { lines } = await world.fleet('history.lines', { path: PATH });
  expect(lines.slice(6).map(({ by }) => by)).toEqual(['ops, read and accepted by you', 'ops, accepted in bulk']);
});

test('a line beyond the cut is cut, although its copy above loads', async () => {
  const filler = (from) =>
    Array.from({ length: 400 }, (_, at) => `- Shelf ${from + at} was counted and found in good order.\n`).join('');
  const world = await new World().start({
    files: { ...FILES, 'MEMORY.md': `${VAN}\n${filler(0)}${VAN}\n${filler(400)}` },
  });
  const { stories } = await ask(world, VAN);
  expect(stories.map(({ sessions }) => sessions.find(({ session }) => session === 'main').status)).toEqual([
    'loaded',
    'cut',
  ]);
});

test('a standing rule is named, in the story, in History and in the list for undo', async () => {
  const world = await new World().start();
  await world.fleet('rules.add', {
    rule: { agent: 'ops', kind: 'number-updates', file: 'MEMORY.md', heading: 'Facts' },
  });
  world.write({ 'ws/MEMORY.md': MEMORY.replace('02:00', '03:00') });
  expect(await world.report()).toEqual([]);
  const rule = 'standing rule for number and date updates under “Facts” in MEMORY.md';
  expect(say(await why(world, 'backups'))).toContain(`Your ${rule} accepted it`);
  expect((await world.fleet('history.list', { path: PATH, limit: 1 })).versions[0].by).toBe(
    `ops, accepted by your ${rule}`,
  );
  expect((await world.fleet('fleet.actions', { limit: 1 })).actions[0].how).toBe(`by your ${rule}`);
});

test('any line of a constraint tells what it has stopped, also under its earlier title', async () => {
  const world = await new HookedWorld().begin('openclaw@2026.3.22');
  for (const command of ['dropdb -h orders-live a', 'terraform destroy', 'ls'])
    world.hook('claude-code', bash(command));
  await world.constrain(CONSTRAINTS.replace('Keep the live orders', 'Keep all the live orders'));
  world.hook('claude-code', bash('dropdb -h orders-live b'));
  await world.report();
  for (const text of ['keep all the', 'command: dropdb', 'orders live there'])
    expect((await why(world, text)).constraint).toMatchObject({
      title: 'Keep all the live orders',
      counts: { block: 2, ask: 0, warn: 0 },
      stops: [{ action: 'dropdb -h orders-live b' }, { action: 'dropdb -h orders-live a' }],
    });
  expect((await why(world, 'command: dropdb')).sessions[0].status).toBe('not-loaded');
  expect((await why(world, 'mind the keys')).constraint.stops).toEqual([]);
  expect((await why(world, 'another agent')).constraint.enforcement).toBeUndefined();
});

test('a coding agent’s own line has its story, and one in its repository is said to be unknown', async () => {
  const world = new HookedWorld();
  world.write({ 'ws/CLAUDE.md': `${LUNCH}\n` });
  await world.begin('claude-code');
  world.edit('server/.claude/CLAUDE.md', (text) => `${text}\n${VAN}\n`);
  await acceptAll(world);
  await world.deploy();
  const [own, tracked] = [await why(world, 'delivery van'), await why(world, 'lunch')];
  expect(own).toMatchObject({
    path: '@home/CLAUDE.md',
    writer: { time: expect.any(String) },
    deployment: { state: 'sent' },
  });
  expect(tracked).toMatchObject({ path: 'CLAUDE.md', state: 'unmanaged', writer: { kind: 'unknown' } });
  expect([own.sessions[0].status, tracked.sessions[0].status]).toEqual(['loaded', 'loaded']);
});

test.each([{}, { PATH: '' }])(
  'a line is matched whole and literally, with git and without: %o',
  async (environment) => {
    const line = '- Ünï 日本 a.b [x] (y) {2} c+ d? ^e$ f|g \\d \\< * "q"';
    const world = await new World().start({ files: { ...FILES, 'MEMORY.md': `\ufeff${line}\r\n` } });
    for (const text of [`\ufeff${line} too\r\n`, `\ufeff${line}\r\n`, `${line}\n- Other.\n`, `- Other.\n${line}`]) {
      world.write({ 'ws/MEMORY.md': text });
      await acceptAll(world);
      await world.deploy();
    }
    world.environment = environment;
    const { history, writer, deployment } = await why(world, '日本');
    expect(history.map(({ text }) => text)).toEqual([line, `${line} too`, line]);
    expect([writer.time, deployment.number]).toEqual([expect.any(String), 3]);
  },
);

test('a line in the editor may be unsaved, and a plain folder tells what it can', async () => {
  const world = await new World().start();
  const draft = `# New\n${MEMORY.replace('25th', '26th')}`;
  const inEditor = (line) => world.fleet('history.story', { agent: 'ops', path: PATH, line, draft });
  expect(await inEditor(6)).toMatchObject({ state: 'draft', history: [{ kind: 'reworded' }, { by: 'Imported' }] });
  expect(await inEditor(7)).toMatchObject({ state: 'approved', deployment: { state: 'applied', number: 1 } });
  await expect(inEditor(3)).rejects.toThrow('no text on line 3');

  const plain = await world.call('history.story', { root: world.path('ws'), agent: 'ws', path: 'MEMORY.md', line: 5 });
  expect(plain).toMatchObject({ state: 'unmanaged', writer: { kind: 'unknown' } });
  expect(plain.sessions[0]).toMatchObject({ session: 'main', status: 'loaded' });
});

test('the command tells the best matches, lists the rest, and fails with a next step', async () => {
  const world = await new World().start({
    files: { ...FILES, 'memory/day.md': '- Payroll was late.\n- Asked about the\n  late fee.\n' },
  });
  await world.fleet('fleet.addAgent', { name: 'mail' });
  const run = (...args) => world.run(['why', ...args], { cwd: 'fleet' });
  const { stdout } = await run('ops', 'PAYROLL', '--limit', '1');
  expect(stdout).toMatch(
    /^2 lines match\.\n\nops\/MEMORY.md:5 {2}\(approved\)[^]*memory\/day.md:1 {2}note {2}- Payroll was late/,
  );
  expect((await run('ops', '- Payroll runs on the 25th.')).stdout).toMatch(/^ops\/MEMORY.md:5/);
  expect((await run('ops', 'about the late fee')).stdout).toMatch(/^ops\/memory\/day.md:2 /);
  expect((await run('ops', 'payroll', '--file', 'memory/day.md')).stdout).toMatch(/^ops\/memory\/day.md:1 {2}\(note\)/);
  for (const [args, message] of [
    [['ops', 'no such words'], 'Try fewer words'],
    [['mail', 'payroll'], 'The files of ops have it'],
    [['ops', 'payroll', '--line', '99'], 'It is in MEMORY.md:5 and memory/day.md:1'],
    [['ops', 'payroll', '--flie', 'MEMORY.md'], 'no option --flie'],
    [['ops', 'payroll', '--limt=1'], 'no option --limt'],
    [['ops', 'payroll', '-f', 'MEMORY.md'], 'no option -f'],
    [['ops', '--', 'push', '--force'], 'No line of ops has “push --force”'],
    [['ops', '--force is banned'], 'No line of ops has “--force is banned”'],
    [['ops', ' '], 'no text to look for'],
    [['nobody', 'payroll'], 'nobody'],
  ] as const)
    expect(await run(...args)).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining(message) });
});
