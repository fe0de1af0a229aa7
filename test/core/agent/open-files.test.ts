// The agent keeps a file open while sync replaces it.
import fs from 'node:fs';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { withFault } from '../../support/faults.ts';
import { readTree } from '../../support/sandbox.ts';
import { FILES, World } from '../../support/world.ts';

afterEach(() => vi.restoreAllMocks());

const [OLD, NEW] = ['- Rain at nine.\n- The van is red.\n', '- Sun at nine.\n- The van is red.\n'];
const strays = (world) => Object.keys(readTree(world.path('ws'))).filter((name) => !name.endsWith('.md'));

/** Returns a function that writes to the open log, after a deployment has replaced it with `files`. */
async function replacedBy(files, prepare = (_world) => {}) {
  const world = await new World().start({ files: { ...FILES, 'memory/log.md': OLD } });
  prepare(world);
  let descriptor = fs.openSync(world.path('ws/memory/log.md'), 'a');
  const close = () => void (descriptor &&= fs.closeSync(descriptor) as undefined);
  onTestFinished(close);
  fs.rmSync(world.path('fleet/agents/ops/memory/log.md'));
  for (const [name, text] of Object.entries(files)) world.write({ [`fleet/agents/ops/${name}`]: text });
  await world.deploy();
  await world.sync();
  return { world, close, log: (line) => fs.writeSync(descriptor, `${line}\n`) };
}

test.each([
  ['edits', { 'memory/log.md': NEW }, 'memory/log.md', NEW],
  ['renames', { 'memory/diary.md': OLD }, 'memory/diary.md', OLD],
  ['deletes', {}, 'memory/log.md', ''],
])('what the agent writes to a log that a deployment %s is kept, also days later', async (_, files, name, text) => {
  const { world, log, close } = await replacedBy(files);
  log('- First.');
  await world.report();
  world.edit(`fleet/agents/ops/${name}`, (now) => `- Checked.\n${now}`);
  await world.deploy();
  await world.sync();
  world.hoursAhead = 72;
  await world.sync();
  log('- Last.');
  close();
  // The steward has written in the log, so its new lines are no longer recorded unasked.
  await world.fleet('review.accept', { ids: (await world.report()).map(({ id }) => id) });
  const all = `- Checked.\n${text}- First.\n- Last.\n`;
  expect([world.read(`ws/${name}`), world.read(`fleet/agents/ops/${name}`), strays(world)]).toEqual([all, all, []]);

  world.hoursAhead = 24 * 40;
  await world.sync();
  expect(Object.keys(readTree(world.path('server/state'))).filter((file) => file.includes('old-files'))).toEqual([]);
});

test('a writer that overwrites its old file does not restore lines that sync removed', async () => {
  let descriptor = 0;
  const { world } = await replacedBy({ 'memory/log.md': NEW }, (it) => {
    descriptor = fs.openSync(it.path('ws/memory/log.md'), 'r+');
    onTestFinished(() => fs.closeSync(descriptor));
  });
  fs.writeSync(descriptor, `- Newest first.\n${OLD}`, 0);
  await world.sync();
  expect(world.read('ws/memory/log.md')).toBe(`${NEW}- Newest first.\n`);
});

test('what is written to a hard-linked copy of a replaced file stays out of the workspace', async () => {
  const world = await new World().start({ files: { ...FILES, 'memory/log.md': OLD } });
  fs.linkSync(world.path('ws/memory/log.md'), world.path('copy.md'));
  world.write({ 'fleet/agents/ops/memory/log.md': NEW });
  await world.deploy();
  await world.sync();
  fs.appendFileSync(world.path('copy.md'), '- Another agent wrote this.\n');
  await world.sync();
  expect(world.read('ws/memory/log.md')).toBe(NEW);
});

test('a log that grows constantly still gets its deployment', async () => {
  let lines = '';
  const { world } = await replacedBy({ 'memory/log.md': NEW }, (it) => {
    const rename = fs.renameSync;
    vi.spyOn(fs, 'renameSync').mockImplementation((from, to) => {
      rename(from, to);
      if (!String(to).startsWith(it.path('server')) || !String(to).endsWith('journal.json')) return;
      const line = `- Line ${lines.length}.\n`;
      fs.appendFileSync(it.path('ws/memory/log.md'), line);
      lines += line;
    });
  });
  expect(world.read('ws/memory/log.md')).toBe(NEW + lines);
});

test('a crash at any write neither loses nor duplicates lines written to an open log', async () => {
  const { world, log } = await replacedBy({ 'memory/log.md': NEW });
  let lines = '';
  for (let nth = 1; nth <= 24; nth++) {
    log(`- Line ${nth}.`);
    lines += `- Line ${nth}.\n`;
    await withFault('crash', nth, () => world.sync());
    await world.call('machine.sync', { workspace: world.path('ws'), local: true }, 'server');
    expect(world.read('ws/memory/log.md'), `at write ${nth}`).toBe(NEW + lines);
  }
});

describe('with Steward’s folder on another disk', () => {
  function onAnotherDisk(world) {
    const link = fs.linkSync;
    vi.spyOn(fs, 'linkSync').mockImplementation((from, to) => {
      if (!String(to).startsWith(world.path('ws'))) throw Object.assign(new Error('EXDEV'), { code: 'EXDEV' });
      link(from, to);
    });
  }

  test.runIf(process.platform === 'linux')('a hidden file stays only while the log is open', async () => {
    const { world, log, close } = await replacedBy({ 'memory/log.md': NEW }, onAnotherDisk);
    await world.sync();
    log('- Last.');
    close();
    await world.sync();
    expect([world.read('ws/memory/log.md'), strays(world)]).toEqual([`${NEW}- Last.\n`, []]);
  });

  test('a writer that cannot be detected keeps writing to the workspace file', async () => {
    const { world, log } = await replacedBy({ 'memory/log.md': NEW }, (it) => {
      onAnotherDisk(it);
      const list = fs.readdirSync;
      vi.spyOn(fs, 'readdirSync').mockImplementation((folder, options) =>
        folder === '/proc' ? [] : list(folder, options),
      );
    });
    log('- Last.');
    expect([world.read('ws/memory/log.md'), strays(world)]).toEqual([`${NEW}- Last.\n`, []]);
  });
});
