import fs from 'node:fs';
import { expect, test } from 'vitest';
import { restoreLineEndings } from '../../../../shared/base/text/merge-draft.ts';
import { readTree } from '../../../support/sandbox.ts';
import { FILES, World } from '../../../support/world.ts';

const CONFIG = 'fleet/steward.yaml';

async function emptyFleet() {
  const world = new World();
  await world.call('fleet.create', { folder: world.path('fleet') });
  return world;
}

test('settings are saved only if they are valid and unchanged since they were read, and the save can be undone', async () => {
  const world = await emptyFleet();
  const { text: seen } = await world.fleet('fleet.readSettings');
  await expect(world.fleet('fleet.saveSettings', { seen, text: `${seen}nmae: x\n` })).rejects.toThrow('line 3');
  await expect(world.fleet('fleet.saveSettings', { seen: 'format: 1\n', text: seen })).rejects.toThrow(
    'changed on disk',
  );
  await world.fleet('fleet.saveSettings', { seen, text: `${seen}name: Tea\n` });
  expect((await world.fleet('project.read')).name).toBe('Tea');
  await world.fleet('fleet.undo');
  expect(world.read(CONFIG)).toBe(seen);
});

test('broken settings can be fixed and saved, even if committed; settings in a newer format are left alone', async () => {
  const world = await emptyFleet();
  const [lastValidText, seen] = [world.read(CONFIG), 'format: 1\nagents: [\n'];
  world.write({ [CONFIG]: seen });
  world.git('fleet', 'commit', '-am', 'Oops');
  expect(await world.fleet('fleet.readSettings')).toEqual({ text: seen, lastValidText });
  expect(await world.fleet('fleet.saveSettings', { seen, text: lastValidText })).toEqual({ wasBroken: true });
  expect([world.read(CONFIG), Object.values(readTree(world.path('laptop/state/replaced')))]).toEqual([
    lastValidText,
    [seen],
  ]);

  world.write({ [CONFIG]: 'format: 2\n' });
  await expect(world.fleet('fleet.saveSettings', { seen: 'format: 2\n', text: lastValidText })).rejects.toThrow(
    'format 2',
  );
});

test.each([
  ['a\r\nb\nc\r\n', 'a\nb\nc\n', 'a\r\nb\nc\r\n'],
  ['a\r\nb\nc\r\nd\r\n', 'x\nb\nd\n', 'x\r\nb\nd\r\n'],
  ['a\r\nb', 'a\nb\nc', 'a\r\nb\r\nc'],
])('a text field’s edit of %j keeps its line endings', (original, typed, saved) => {
  expect(restoreLineEndings(original, typed)).toBe(saved);
});

test('doctor’s fixes for a linked agent and a missing key are steps in the app', async () => {
  const world = await emptyFleet();
  world.write({ 'ws/SOUL.md': FILES['SOUL.md'] });
  await world.fleet('fleet.addAgent', { name: 'ops', from: world.path('ws'), link: true });
  await world.deploy();
  const steps = async () =>
    (await world.call('doctor.examine', { folder: world.path('fleet') })).findings.flatMap(({ verdict, action }) =>
      verdict === 'fault' ? action?.kind : [],
    );
  fs.rmSync(world.path('laptop/state/workspaces'), { recursive: true });
  expect(await steps()).toEqual(['retry']);
  await world.pull();
  expect(await steps()).toEqual([]);
  fs.rmSync(world.path('laptop/state/keys'), { recursive: true });
  expect(await steps()).toEqual(['key']);
});
