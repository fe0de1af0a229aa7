import { expect, test } from 'vitest';
import { loadAgent } from '../../../../core/fleet/agents/agent.ts';
import { Fleet } from '../../../../core/fleet/repository/fleet.ts';
import { buildInbox } from '../../../../shared/review/inbox/inbox.ts';
import { FILES, World } from '../../../support/world.ts';

const entries = (what, count) =>
  Array.from({ length: count }, (_, at) => `- Shelf ${at} of the ${what} was counted and found in order.\n`).join('');
const wipesOf = async (world) => (await world.fleet('history.list', { wipes: true, limit: 9 })).versions;

test('a log that was written and overwritten between two pulls is found and can be restored', async () => {
  const world = await new World().start();
  const [file, log] = ['memory/2026-03-01.md', entries('depot', 10)];
  for (const text of [log, '- Gone.\n']) {
    world.write({ [`ws/${file}`]: text });
    await world.sync();
  }
  await world.pull();
  const found = await wipesOf(world);
  expect(found).toMatchObject([{ machine: 'ops', files: [{ path: `agents/ops/${file}` }] }]);
  const [{ path, previous }] = found[0].files;
  await world.fleet('history.restore', { path, version: previous });
  await world.deploy();
  await world.sync();
  expect(world.read(`ws/${file}`)).toContain(log);
});

test('Make it fit does not count as a wipe, and a deployed wipe is listed once', async () => {
  const sections = Array.from({ length: 30 }, (_, at) => `## Store ${at}\n\n${entries(`store ${at}`, 30)}\n`);
  const world = await new World().start({ files: { ...FILES, 'MEMORY.md': `# Memory\n\n${sections.join('')}` } });
  const { offers } = (await world.fleet('fit.offers', { agent: 'ops' })).files[0];
  await world.fleet('fit.apply', { agent: 'ops', id: offers.find(({ kind }) => kind === 'move-out').id });
  const [fitted] = (await world.fleet('history.list', { path: 'agents/ops/MEMORY.md', limit: 1 })).versions;
  expect(fitted.files[0].removed).toBeGreaterThan(450);
  expect(fitted.files[0].wipe).toBeUndefined();
  await world.deploy();
  await world.report();
  expect(await wipesOf(world)).toEqual([]);

  await world.fleet('files.delete', { path: 'agents/ops/MEMORY.md' });
  await world.deploy({ force: true });
  await world.report();
  expect(await wipesOf(world)).toMatchObject([{ by: 'You, in Steward' }]);
});

const [DEPOT, YARD] = [`## Depot\n\n${entries('depot', 6)}\n`, `## Yard\n\n${entries('yard', 14)}`];
const OTHER_WORDS = Array.from({ length: 40 }, (_, at) => `- Invoice ${at} went out by post, with a stamp.\n`).join('');

test.each([
  ['an emptied file', { 'ws/MEMORY.md': '# Memory\n' }, 1],
  ['a file that grew', { 'ws/MEMORY.md': `# Memory\n\n${OTHER_WORDS}` }, 0],
  ['text that moved', { 'ws/MEMORY.md': `# Memory\n\n${DEPOT}`, 'ws/AGENTS.md': `${FILES['AGENTS.md']}\n${YARD}` }, 0],
  ['text that partly moved', { 'ws/MEMORY.md': '# Memory\n', 'ws/AGENTS.md': `${FILES['AGENTS.md']}\n${DEPOT}` }, 1],
])('History and the inbox agree on wipes and their sizes: %s', async (_, written, count) => {
  const world = await new World().start({ files: { ...FILES, 'MEMORY.md': `# Memory\n\n${DEPOT}${YARD}` } });
  world.write(written);
  await world.report();
  const fleet = Fleet.read(world.context('laptop'), world.path('fleet'));
  const inInbox = buildInbox((await loadAgent(fleet, 'ops')).syncState, fleet).flatMap(({ wipe }) => wipe ?? []);
  expect(inInbox).toHaveLength(count);
  expect((await wipesOf(world)).map(({ files }) => files[0].wipe)).toEqual(inInbox);
});

test('a regenerated report that comes out shorter is no wipe, as in the inbox', async () => {
  const world = await new World().start();
  for (const text of [entries('depot', 20), OTHER_WORDS, entries('yard', 40), OTHER_WORDS.slice(0, 450)]) {
    world.write({ 'ws/REPORT.md': text });
    expect(await world.report()).toEqual([]);
  }
  expect(await wipesOf(world)).toEqual([]);
});
