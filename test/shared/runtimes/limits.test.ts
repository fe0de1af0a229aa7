// Real limits, what-ifs, upgrades, custom profiles and cost.
import fs from 'node:fs';
import path from 'node:path';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { describe, expect, test } from 'vitest';
import { estimateTokens } from '../../../shared/base/text/tokens.ts';
import { isNearLimit } from '../../../shared/runtimes/common/boot/boot.ts';
import { readTree, ROOT, writeTree } from '../../support/sandbox.ts';
import { BEFORE_THE_MERGE, LONG_MEMORY } from '../../support/texts.ts';
import { FILES, World } from '../../support/world.ts';

const fileOf = (boot, name) => boot.files.find((file) => file.name === name);
const preview = (world, more = {}) => world.fleet('boot.preview', { agent: 'ops', ...more });

test('a machine reports its version and limits, and nothing else of its config', async () => {
  const world = await new World().start({ files: { ...FILES, 'MEMORY.md': LONG_MEMORY } });
  const config = {
    meta: { lastTouchedVersion: '2026.3.13' },
    agents: { defaults: { bootstrapMaxChars: 9_000 } },
    token: 'hunter2',
  };
  world.write({ 'openclaw.json': JSON.stringify(config) });
  await world.report();
  const boot = await preview(world);
  expect([boot.version, fileOf(boot, 'MEMORY.md').limit]).toEqual(['2026.3.13', 9_000]);
  expect(boot.assumptions.join('\n')).toMatch(
    /machine reports OpenClaw 2026\.3\.13.*steward\.yaml says 2026\.3\.22[^]*openclaw\.json/,
  );
  expect(world.git('remote.git', 'log', '--all', '-p')).not.toContain('hunter2');

  const saved = readTree(world.path('fleet'));
  expect(fileOf(await preview(world, { limits: { fileLimit: 30_000 } }), 'MEMORY.md').status).toBe('whole');
  expect((await preview(world, { runtime: 'openclaw@2026.9.6' })).version).toBe('2026.9.6');
  expect(readTree(world.path('fleet'))).toEqual(saved);
});

test('an upgrade of the install is noticed by a sync with no PATH, and checked at the next pull', async () => {
  const world = await new World().start({ files: BEFORE_THE_MERGE });
  await world.fleet('pins.add', { agent: 'ops', pin: { file: 'TOOLS.md', section: 'Tool 3' } });
  const install = (version) =>
    world.write({
      'lib/openclaw/package.json': JSON.stringify({ name: 'openclaw', version }),
      'lib/openclaw/cli.js': '',
    });
  install('2026.3.22');
  fs.mkdirSync(world.path('bin'));
  fs.symlinkSync(world.path('lib/openclaw/cli.js'), world.path('bin/openclaw'));
  const { token } = await world.fleet('sync.invite', { agent: 'ops' });
  await world.json(['agent', 'join', token], { cwd: 'ws', computer: 'server', env: { PATH: world.path('bin') } });
  expect((await world.pull()).versionChanges).toEqual([]);

  install('2026.9.6');
  await world.sync();
  const { stdout } = await world.run(['pull'], { cwd: 'fleet' });
  expect(stdout).toMatch(/ops now runs openclaw@2026\.9\.6[^]*no longer reach the prompt[^]*pin of section “Tool 3”/);
  expect((await world.run(['check'], { cwd: 'fleet' })).code).toBe(1);
});

test('the merge of TOOLS.md into AGENTS.md names the lost sections, before and after it happens', async () => {
  const world = await new World().start({ files: BEFORE_THE_MERGE });
  const upgrade = await world.fleet('boot.upgrade', { agent: 'ops', to: '2026.9.6' });
  expect(upgrade.before.files.filter(({ status }) => status === 'cut')).toEqual([]);
  expect(fileOf(upgrade.after, 'AGENTS.md').status).toBe('cut');
  const titles = upgrade.lost.map(({ title }) => title);
  expect(titles).toEqual(expect.arrayContaining(['Topic 12', 'Tool 1']));
  expect(titles).not.toContain('Topic 1');
  expect(titles).not.toContain('Tool 11');
  const unmerged = await world.fleet('boot.upgrade', { agent: 'ops', to: '2026.9.6', migrate: false });
  expect(unmerged.lost.map(({ file }) => file)).toEqual(Array(11).fill('TOOLS.md'));

  world.edit('ws/AGENTS.md', (text) => `${text}\n${BEFORE_THE_MERGE['TOOLS.md']}`);
  fs.rmSync(world.path('ws/TOOLS.md'));
  world.write({ 'openclaw.json': '{meta: {lastTouchedVersion: "2026.9.6"}}' });
  await world.sync();
  const [change] = (await world.pull()).versionChanges;
  expect(change.lost.map(({ title }) => title)).toEqual(expect.arrayContaining(['Topic 12', 'Tool 1']));
});

describe('a custom profile', () => {
  async function fleetWith(profile, files) {
    const world = new World();
    await world.call('fleet.create', { folder: world.path('fleet') });
    world.edit('fleet/steward.yaml', (text) => `${text}profiles:\n  bot: ${JSON.stringify(profile)}\n`);
    await world.fleet('fleet.addAgent', {
      name: 'ops',
      runtime: 'bot',
      from: writeTree(world.path('ws'), files),
      link: true,
    });
    return world;
  }

  test.each([
    ['end', 'characters', 'ab😀c'],
    ['start', 'code points', 'c世def'],
    ['middle', 'bytes', 'abef'],
  ])('cuts the %s, in %s', async (cut, unit, injected) => {
    const world = await fleetWith({ files: ['A.md'], fileLimit: 5, unit, cut }, { 'A.md': 'ab😀c世def' });
    expect(fileOf(await preview(world), 'A.md')).toMatchObject({ status: 'cut', injected });
  });

  test('spends its total budget in order, syncs its files, and has the boot block in the first file', async () => {
    const files = {
      'SYSTEM.md': 'system\n',
      'notes/a.md': 'a'.repeat(900),
      'notes/b.md': 'b'.repeat(900),
      'notes/c.md': 'c',
      'SOUL.md': 's',
    };
    const world = await fleetWith({ files: ['SYSTEM.md', 'notes/*.md', 'GONE.md'], totalLimit: 1_500 }, files);
    world.write({ 'fleet/shared/foundation.md': 'We sell kites.\n' });
    await world.deploy();
    expect(world.read('ws/SYSTEM.md')).toMatch(/^<!-- steward:begin -->\nWe sell kites/);
    const boot = await preview(world);
    expect(boot.files.slice(0, 5).map(({ status }) => status)).toEqual(['whole', 'whole', 'cut', 'dropped', 'missing']);
    expect((await world.fleet('boot.preview', { folder: world.path('ws'), runtime: 'bot' })).prompt).toBe(boot.prompt);
  });

  test.each([
    [{ files: [] }, 'profiles.bot.files'],
    [{ files: ['*.md'] }, 'cannot be a pattern'],
    [{ files: ['../A.md'] }, 'points outside its folder'],
    [{ files: ['A.md'], cut: 'top' }, 'profiles.bot.cut'],
    [{ files: ['A.md'], limit: 5 }, '"limit" is not a setting'],
  ])('%j is refused with its line', async (profile, cause) => {
    await expect(fleetWith(profile, {})).rejects.toThrow(new RegExp(`line 4: .*${cause}`));
  });
});

test('the daily cost is calculated from the boot’s tokens and the steward’s price and rate', async () => {
  const world = await new World().start();
  expect((await preview(world)).cost).toMatchObject({ perStart: null, perDay: null });
  world.edit('fleet/steward.yaml', (text) => `${text}cost: { price: 3, startsPerDay: 10 }\n`);
  await world.fleet('fleet.setRates', { agent: 'ops', startsPerDay: 200 });
  const { cost, files } = await world.json(['preview', 'ops', '--fleet', 'fleet']);
  expect(cost.perDay).toBeCloseTo((cost.tokens * 3 * 200) / 1e6, 9);
  expect(files.find(({ name }) => name === 'MEMORY.md').tokens).toBe(estimateTokens(FILES['MEMORY.md'].trimEnd()));
});

test.each([
  ['notes', fs.readFileSync(path.join(ROOT, 'core/api/sample/files/agents/ops/MEMORY.md'), 'utf8')],
  ['runbooks', fs.readFileSync(path.join(ROOT, 'core/api/sample/files/agents/ops/AGENTS.md'), 'utf8')],
  ['code', fs.readFileSync(path.join(ROOT, 'shared/sync/merge/rebase.ts'), 'utf8')],
  [
    'Chinese',
    '- 每月二十五日发放工资，遇到周末则提前到周五。\n- 未经批准，不得删除生产数据库中的任何订单。\n- 备份在凌晨两点运行，失败时请通知值班工程师。\n',
  ],
  [
    'Russian',
    '- Зарплата выплачивается двадцать пятого числа каждого месяца.\n- Никогда не удаляй заказы из рабочей базы данных без разрешения.\n- Резервное копирование запускается ночью.\n',
  ],
])('the estimate for %s is within a fifth of a real tokenizer’s count', (_, text) => {
  expect(Math.abs(estimateTokens(text) / countTokens(text) - 1)).toBeLessThan(0.2);
});

test('a memory file of short lines is near its limit because of its line count', async () => {
  const world = new World();
  world.write({ 'ws/CLAUDE.md': 'x', 'memory/MEMORY.md': '- a\n'.repeat(195) });
  world.write({ 'laptop/.claude/settings.json': JSON.stringify({ autoMemoryDirectory: world.path('memory') }) });
  expect(isNearLimit(fileOf(await world.call('boot.preview', { folder: world.path('ws') }), '@memory/MEMORY.md'))).toBe(
    true,
  );
});

test('an upgrade is compared under the config that is given', async () => {
  const world = await new World().start({ files: { ...FILES, 'MEMORY.md': LONG_MEMORY } });
  world.write({ 'other.json': '{agents: {defaults: {bootstrapMaxChars: 9000}}}' });
  const { before, after } = await world.fleet('boot.upgrade', { agent: 'ops', config: world.path('other.json') });
  expect([before, after].map((boot) => fileOf(boot, 'MEMORY.md').limit)).toEqual([9_000, 9_000]);
});
