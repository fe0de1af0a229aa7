// Crashes each writing command at every write, and fills the disk at every third write (at every write if STEWARD_SEEDS is set).
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { shortHash } from '../../../../shared/base/text/hash.ts';
import { withFault } from '../../../support/faults.ts';
import { readTree } from '../../../support/sandbox.ts';
import { MEMORY, World } from '../../../support/world.ts';

const FOLDERS = ['ws', 'server', 'laptop', 'remote.git', 'fleet'];
const machineStore = (world) =>
  `server/state/workspaces/${fs.readdirSync(world.path('server/state/workspaces'))[0]}/sync.git`;

async function twoChanges(world) {
  world.write({ 'ws/MEMORY.md': `${MEMORY}- Kept.\n`, 'ws/USER.md': '- Likes tea.\n' });
  return (await world.report()).map(({ id }) => id);
}

async function decided(world) {
  const [kept, tea] = await twoChanges(world);
  await world.fleet('review.accept', { ids: [kept] });
  await world.fleet('review.reject', { ids: [tea] });
  world.write({ 'fleet/shared/foundation.md': 'We sell tea.\n' });
}

/** All that the steward sees. */
async function fleetState(world) {
  const { changes, undeployed, members } = await world.fleet('project.read');
  const { files } = members[0].bootInput.fleet;
  return { files, changes: changes.map(({ added }) => added), undeployed, sent: members[0].delivery.deployment };
}

const markdownIn = (folder) =>
  Object.fromEntries(Object.entries(readTree(folder)).filter(([name]) => name.endsWith('.md')));

/** Each returns the command, and what must be old or new. `repositories` are those that it writes to. */
const CASES = {
  'a save in a fleet': async (world) => ({
    run: () => world.fleet('files.save', { path: 'agents/ops/MEMORY.md', text: 'New.\n', base: shortHash(MEMORY) }),
    repositories: ['fleet'],
  }),
  'a save in a plain folder': async (world) => ({
    run: () =>
      world.call('files.save', { root: world.path('ws'), path: 'MEMORY.md', text: 'New.\n', base: shortHash(MEMORY) }),
    state: () => world.read('ws/MEMORY.md'),
    repositories: [],
  }),
  async accept(world) {
    const ids = await twoChanges(world);
    return { run: () => world.fleet('review.accept', { ids }), repositories: ['fleet'], undoes: true };
  },
  async deploy(world) {
    await decided(world);
    return { run: () => world.deploy(), repositories: ['fleet', 'remote.git'], repeats: true };
  },
  async sync(world) {
    await decided(world);
    await world.deploy();
    world.edit('ws/MEMORY.md', (text) => `${text}- Later.\n`);
    // Each file is old or new by itself, and the next round finishes the rest.
    return {
      run: () => world.sync(),
      state: () => markdownIn(world.path('ws')),
      byFile: true,
      repositories: [machineStore(world), 'remote.git'],
      repeats: true,
    };
  },
};

describe.each(['crash', 'full'] as const)('a disk that fails (%s)', (kind) => {
  test.each(Object.keys(CASES))(
    'at any write of %s leaves the old state or the new',
    async (name) => {
      const world = await new World().start();
      const { run, state = () => fleetState(world), repositories, byFile, repeats, undoes } = await CASES[name](world);
      const copy = (from, to) => {
        for (const folder of FOLDERS) {
          fs.rmSync(world.path(to, folder), { recursive: true, force: true });
          fs.cpSync(world.path(from, folder), world.path(to, folder), {
            recursive: true,
            filter: (file) => !file.endsWith('hooks'),
          });
        }
      };
      copy('', 'saved');
      const old = await state();
      await run();
      const next = await state();
      const end = async () => [
        await world.report().then((changes) => changes.map(({ added }) => added)),
        markdownIn(world.path('ws')),
        markdownIn(world.path('fleet')),
      ];
      const ending = repeats && (await end());

      let nth = 1;
      for (; ; nth += kind === 'full' && !process.env.STEWARD_SEEDS ? 3 : 1) {
        copy('saved', '');
        const { struck, result, error } = await withFault(kind, nth, run);
        if (!struck) break;
        const found = await state();
        for (const file of byFile ? Object.keys({ ...old, ...next, ...found }) : [])
          expect([old[file], next[file]], `${file} at ${nth}`).toContainEqual(found[file]);
        if (!byFile) expect([old, next], `at write ${nth}`).toContainEqual(found);
        const problem = error ?? result.problems?.[0];
        if (!problem) expect(found, `silent at write ${nth}`).toEqual(next);
        else if (kind === 'full') expect(problem.message, `at write ${nth}`).toContain('disk that is full');
        for (const repository of repositories) world.git(repository, 'fsck', '--strict', '--no-dangling');

        if (repeats || JSON.stringify(found) === JSON.stringify(old))
          expect((await run()).problems ?? [], `after write ${nth}`).toEqual([]);
        expect(await state(), `after write ${nth}`).toEqual(next);
        if (repeats) expect(await end(), `after write ${nth}`).toEqual(ending);
        if (undoes)
          expect([(await world.fleet('fleet.undo')).undone.slice(0, 8), (await state()).changes]).toEqual([
            'Accept 2',
            old.changes,
          ]);
        await world.fleet('sync.invite', { agent: 'ops' }); // Any command that writes also cleans up.
        const strays = Object.keys({ ...readTree(world.path('ws')), ...readTree(world.path('fleet/agents')) }).filter(
          (file) => file.endsWith('.tmp'),
        );
        expect(strays, `after write ${nth}`).toEqual([]);
      }
      expect(nth).toBeGreaterThan(4);
    },
    600_000,
  );
});
