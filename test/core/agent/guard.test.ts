import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { NODE, writeGuardRecord } from '../../support/guard-record.ts';
import { readTree } from '../../support/sandbox.ts';
import { MEMORY, World } from '../../support/world.ts';

test.skipIf(!NODE)(
  'OpenClaw’s record shows when an edit is safe, and a dropped file raises an alert and never loads',
  async () => {
    const world = new World();
    world.programFolders = [path.dirname(NODE)];
    world.write({ 'openclaw.json': '{}', 'state/other': '' });
    await world.start({ runtime: 'openclaw@2026.9.6' });
    const record = (relativePath, text, originClass = 'agent', workspace = world.path('ws')) =>
      writeGuardRecord(world.path('state/openclaw.sqlite'), workspace, relativePath, text, originClass);
    const memory = async () =>
      (await world.fleet('boot.preview', { agent: 'ops' })).files.find(({ name }) => name === 'MEMORY.md');
    const edited = MEMORY.replace('25th', '26th');
    world.write({ 'fleet/agents/ops/MEMORY.md': edited });
    await world.deploy();

    // Three cases: no record, a record of the agent's write, and a record under a path that may be this workspace in a container.
    expect((await world.sync()).owed).toEqual(['MEMORY.md']);
    for (const workspace of [world.path('ws'), '/home/node/workspace']) {
      record('MEMORY.md', MEMORY, 'agent', workspace);
      expect([await world.sync(), world.read('ws/MEMORY.md')]).toMatchObject([
        { owed: ['MEMORY.md'], alerts: [] },
        MEMORY,
      ]);
    }
    record('USER.md', '');
    const state = readTree(world.path('state'));
    expect([await world.sync(), world.read('ws/MEMORY.md'), readTree(world.path('state'))]).toEqual([
      expect.objectContaining({ owed: [] }),
      edited,
      state,
    ]);

    record('MEMORY.md', MEMORY);
    expect((await world.sync()).alerts).toEqual([expect.stringContaining('will drop it')]);
    record('MEMORY.md', edited, 'untrusted');
    await world.sync();
    await world.pull();
    expect([(await world.fleet('status.read')).alerts, await memory()]).toMatchObject([
      [{ agent: 'ops', message: expect.stringContaining('has dropped MEMORY.md') }],
      { status: 'dropped', injected: null },
    ]);
    expect((await world.fleet('trace.find', { text: 'Backups run' })).cells[0].status).toBe('cut');

    fs.rmSync(world.path('state/openclaw.sqlite'));
    await world.report();
    expect((await world.fleet('boot.preview', { agent: 'ops' })).assumptions).toContainEqual(
      expect.stringContaining('cannot read OpenClaw’s record'),
    );
  },
);
