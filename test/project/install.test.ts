// Installed as users install it, outside the checkout.
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { ROOT } from '../support/sandbox.ts';
import { serve } from '../support/serve.ts';
import { World } from '../support/world.ts';

const npm = (cwd, ...args) =>
  promisify(execFile)('npm', [...args, '--no-audit', '--no-fund', '--prefer-offline'], { cwd });

/** A repository of the checkout as it is now, committed or not. */
function sourceCopy(world) {
  const made = ['.git', '.vite', 'node_modules', 'dist', 'out', 'test-results'];
  fs.cpSync(ROOT, world.path('source'), {
    recursive: true,
    filter: (file) => !made.includes(path.relative(ROOT, file)),
  });
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Copy']]) world.git('source', ...args);
  return world.path('source');
}

const SOURCES = {
  async 'npm pack'(world) {
    fs.symlinkSync(path.join(ROOT, 'node_modules'), path.join(sourceCopy(world), 'node_modules'));
    await npm(world.path('source'), 'pack', '--pack-destination', world.root);
    return world.path(fs.readdirSync(world.root).find((name) => name.endsWith('.tgz')));
  },
  'a git URL': (world) => `git+${pathToFileURL(sourceCopy(world)).href}`,
};

test.each(Object.keys(SOURCES))(
  'from %s, the command previews a folder, serves the app, and runs the main workflow',
  async (source) => {
    const world = new World();
    await npm(world.root, 'install', '--global', '--prefix', world.path('prefix'), await SOURCES[source](world));
    fs.rmSync(world.path('source'), { recursive: true });
    const cli = world.path('prefix/bin/steward');
    world.write({ 'ws/SOUL.md': 'x'.repeat(30_000) });

    expect((await world.json(['preview', 'ws'], { cli })).files).toContainEqual(
      expect.objectContaining({ name: 'SOUL.md', status: 'cut' }),
    );
    const server = await serve(world, ['ws'], { cli });
    try {
      const [script] = /\/assets\/[\w-]+\.js/.exec(await (await fetch(server.url)).text());
      expect((await fetch(new URL(script, server.url))).status).toBe(200);
      expect(await (await server.post('/api/project.read', { root: world.path('ws') })).json()).toMatchObject({
        result: { paths: ['SOUL.md'] },
      });
    } finally {
      await server.stop();
    }

    const fleet = (...args) => world.json([...args, '--fleet', 'fleet'], { cli });
    const agent = (...args) => world.json(['agent', ...args], { cli, cwd: 'ws', computer: 'server' });
    world.git('', 'init', '--bare', 'remote.git');
    await world.json(['init', 'fleet', '--remote', 'remote.git'], { cli });
    await fleet('add', 'ops', '--from', 'ws');
    await fleet('deploy');
    await agent('join', (await fleet('invite', 'ops')).token);
    world.write({ 'ws/IDENTITY.md': '- Is called Ops.\n' });
    await agent('sync');
    await fleet('pull');
    await fleet('reject', (await fleet('review')).changes[0].id);
    await fleet('deploy');
    await agent('sync');
    expect(fs.existsSync(world.path('ws/IDENTITY.md'))).toBe(false);
  },
  400_000,
);
