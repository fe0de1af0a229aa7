// Text that the agent moved from a boot file into a note, through real pulls and deployments.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { withTwoComputers } from '../../../support/two-computers.ts';
import { FILES, MEMORY } from '../../../support/world.ts';

const NOTE = 'memory/garden.md';
const GARDEN = `## Garden\n\n${Array.from({ length: 12 }, (_, at) => `- Bed ${at} has tulips, roses and some old herbs.\n`).join('')}`;
const WHOLE = `${MEMORY}\n${GARDEN}`;

async function moveOnBoth() {
  const { world, second } = await withTwoComputers({ files: { ...FILES, 'MEMORY.md': WHOLE } });
  world.write({ 'ws/MEMORY.md': MEMORY, [`ws/${NOTE}`]: GARDEN });
  const changes = await world.report();
  await second('sync.pull');
  async function deployBoth() {
    await world.deploy();
    await world.sync();
    await second('sync.deploy');
    const inbox = await world.report();
    const texts = ['ws', 'fleet/agents/ops'].map((folder) =>
      ['MEMORY.md', NOTE].map((path) =>
        fs.existsSync(world.path(`${folder}/${path}`)) ? world.read(`${folder}/${path}`).trim() : null,
      ),
    );
    return { inbox, texts };
  }
  return { world, second, changes, ids: changes.map(({ id }) => id), deployBoth };
}
const [MOVED, UNMOVED] = [
  [MEMORY.trim(), GARDEN.trim()],
  [WHOLE.trim(), null],
];

test('a pull records neither end of the move, and two computers can both accept it', async () => {
  const { world, second, changes, ids, deployBoth } = await moveOnBoth();
  expect(changes).toMatchObject([
    { kind: 'move', movedTo: NOTE, flags: [], collapsed: true, since: expect.any(String) },
  ]);
  await world.fleet('review.accept', { ids });
  await second('review.accept', { ids });
  expect(await deployBoth()).toEqual({ inbox: [], texts: [MOVED, MOVED] });
});

test.each([
  ['reject', 'accept'],
  ['accept', 'reject'],
])('one computer’s %s and the other’s %s leave the text where it was, and one held move', async (first, then) => {
  const { world, second, ids, deployBoth } = await moveOnBoth();
  await world.fleet(`review.${first}`, { ids });
  await second(`review.${then}`, { ids });
  const { inbox, texts } = await deployBoth();
  expect([inbox, texts]).toMatchObject([
    [{ movedTo: NOTE, heldBecause: 'dispute', collapsed: false }],
    [UNMOVED, UNMOVED],
  ]);

  await world.fleet('review.accept', { ids: [inbox[0].id] });
  expect(await deployBoth()).toEqual({ inbox: [], texts: [MOVED, MOVED] });
});
