import { expect, test } from 'vitest';
import { FILES, World } from '../../../support/world.ts';

const TOOLS = '# Tools\n\n- Use the staging database.\n';

test('a policy applies whatever the case of the file name, and one that matches no file is refused or reported', async () => {
  const world = await new World().start({ files: { ...FILES, 'TOOLS.md': TOOLS } });
  const lock = (path) => world.fleet('review.setPolicy', { agents: ['ops'], path, policy: 'locked' });
  await lock('tools.md');
  await lock('HEARTBEAT.md');
  await expect(lock('TOLS.md')).rejects.toThrow('no file called TOLS.md for ops');
  world.edit(
    'fleet/steward.yaml',
    (text) => `${text.replace('TOOLS.md: locked', '$&\n      agents.MD: locked')}boot: { fundation.md: off }\n`,
  );
  await world.deploy();
  await world.sync();
  world.write({ 'ws/TOOLS.md': 'Anything goes.\n', 'ws/AGENTS.md': 'Anything goes.\n' });
  await world.sync();
  expect([world.read('ws/TOOLS.md'), world.read('ws/AGENTS.md')]).toEqual([TOOLS, FILES['AGENTS.md']]);
  expect((await world.fleet('fleet.check')).warnings).toEqual([
    expect.stringContaining('fundation.md'),
    expect.stringContaining('HEARTBEAT.md'),
  ]);

  await expect(world.fleet('fleet.setBlockMode', { path: 'none.md', mode: 'off' })).rejects.toThrow('No shared file');
  await world.fleet('fleet.setBlockMode', { path: 'Foundation.md', mode: 'pointer' });
  expect(world.read('fleet/steward.yaml')).toContain('foundation.md: pointer');
});

test('shared entries and decisions reach an agent that has files with the same names, and its own files stay private', async () => {
  const own = { 'memory/shared.md': '- What I share with the team.\n', 'memory/decisions.md': '- I chose tea.\n' };
  const world = await new World().start({ files: { ...FILES, ...own } });
  const [entry, decision] = ['- The office closes at five.\n', '- Invoices go out on Mondays.\n'];
  world.write({ 'fleet/shared/memory/shared.md': entry, 'fleet/shared/memory/decisions.md': decision });
  await world.deploy();
  await world.sync();
  for (const [file, text] of Object.entries({
    ...own,
    'memory/fleet-shared.md': entry,
    'memory/fleet-decisions.md': decision,
  }))
    expect(world.read(`ws/${file}`)).toBe(text);
  expect(world.read('ws/AGENTS.md').match(/memory\/\S+/g)).toEqual([
    'memory/fleet-decisions.md',
    'memory/fleet-shared.md',
  ]);

  world.write({ 'ws/memory/fleet-decisions.md': `${decision}- Nobody reviews this.\n` });
  const changes = await world.report();
  expect(changes).toMatchObject([{ shared: true, added: ['- Nobody reviews this.'] }]);
  await world.fleet('review.accept', { ids: [changes[0].id] });
  expect(world.read('fleet/shared/memory/decisions.md')).toBe(`${decision}- Nobody reviews this.\n`);
});
