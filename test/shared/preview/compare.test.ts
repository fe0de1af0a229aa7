import { expect, test } from 'vitest';
import { topics } from '../../support/texts.ts';
import { FILES, World } from '../../support/world.ts';

test('a section that starts to load is marked as partial only if part of it is still cut', async () => {
  const world = await new World().start({ files: { ...FILES, 'MEMORY.md': topics(1, 30) } });
  // From a limit of 12,000 to one of 20,000: the cut moves from one topic to a later one.
  const { gained, before, after } = await world.fleet('boot.upgrade', {
    agent: 'ops',
    runtime: 'openclaw@2026.4.21',
    to: '2026.6.1',
  });
  const arrives = (boot, title) => boot.prompt.match(new RegExp(`- ${title} fact \\d+ .* day\\.`, 'g'))?.length ?? 0;
  const wasHalfCut = gained.find(({ title }) => arrives(before, title) > 0);
  const isHalfCut = gained.find(({ title }) => arrives(after, title) < 20);
  expect([wasHalfCut.whole, isHalfCut.whole]).toEqual([true, false]);
});
