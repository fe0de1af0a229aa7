import { describe, expect, test } from 'vitest';
import { join, normalize } from '../../../shared/base/paths/machine-path.ts';
import { isExtraFile } from '../../../shared/runtimes/openclaw/selection.ts';
import { World } from '../../support/world.ts';

const sent = (boot) => boot.files.filter((file) => file.injected !== null).map(({ name }) => name);

test('a backslash separates folders only on Windows', () => {
  expect(join('/work', 'a\\b.md')).toBe('/work/a\\b.md');
  expect(join('C:/work', 'a\\b.md')).toBe('C:/work/a/b.md');
  expect(normalize('\\\\server\\share\\a')).toBe('//server/share/a');
});

test('an invalid glob in a config matches nothing', () => {
  expect(isExtraFile('a/AGENTS.md', { extraFiles: ['./'] })).toBe(false);
});

describe.skipIf(process.platform === 'win32')('a file with a backslash in its name', () => {
  test.each([
    ['claude-code', '.claude/rules/a\\b.md', { 'ws/.claude/rules/a/b.md': 'other' }],
    ['gemini-cli', 'a\\b.md', { 'ws/GEMINI.md': '@a\\b.md', 'ws/a/b.md': 'other' }],
  ])('is previewed by its own text, for %s', async (runtime, name, files) => {
    const world = new World();
    world.write({ ...files, [`ws/${name}`]: 'Its own text.' });
    const boot = await world.call('boot.preview', { folder: world.path('ws'), runtime });
    expect(boot.prompt).toContain('Its own text.');
    expect(boot.files.find((file) => file.name === name)).toMatchObject({ status: 'whole' });
  });

  test('stays on its machine, and is listed once, with its own name and size', async () => {
    const world = await new World().start({ files: { 'README.md': 'x' }, runtime: 'claude-code' });
    world.write({ 'server/.claude/rules/a\\b.md': 'x'.repeat(300) });
    await world.report();
    const boot = await world.fleet('boot.preview', { agent: 'ops' });
    expect(sent(boot).filter((name) => name.includes('rules/'))).toEqual(['@home/rules/a\\b.md']);
    expect(boot.files.find(({ name }) => name === '@home/rules/a\\b.md')).toMatchObject({
      withheld: true,
      sourceSize: 300,
    });
  });
});
