import { expect, test } from 'vitest';
import { FILES, World } from '../support/world.ts';

const getMemory = (count) => `# Memory\n\n## Tests $(today)\n\n- Parser suite: ${count} green\n`;

test('the commands that `review` and `pull` print add a rule and undo its decision', async () => {
  const world = await new World().start({ files: { ...FILES, 'MEMORY.md': getMemory(100) } });
  const steward = async (...args) => (await world.run(args, { cwd: 'fleet' })).stdout;
  const runPrinted = (output, command) =>
    steward(...new RegExp(`\`steward (${command} \\w+)\``).exec(output)[1].split(' '));
  for (const count of [101, 102, 103]) {
    world.write({ 'ws/MEMORY.md': getMemory(count) });
    await world.fleet('review.accept', { ids: (await world.report()).map(({ id }) => id) });
  }
  expect(await runPrinted(await steward('review'), 'rule add')).toContain('under “Tests $(today)” in MEMORY.md');

  world.write({ 'ws/MEMORY.md': getMemory(120) });
  await world.sync();
  const pulled = await steward('pull');
  expect(pulled).toContain('Parser suite: 120 green  (103 → 120)');
  expect(await steward('rule', 'list')).toContain('It has accepted 1 update.');
  await runPrinted(pulled, 'undo');
  expect(await world.report()).toHaveLength(1);

  const { rules } = await world.json(['rule', 'list'], { cwd: 'fleet' });
  await steward('rule', 'revoke', rules[0].id);
  expect((await world.fleet('rules.list')).rules).toEqual([]);
  await steward('rule', 'add', 'ops', 'MEMORY.md', 'tests $(today)');
  expect((await world.fleet('rules.list')).rules).toMatchObject([{ id: rules[0].id }]);
});
