// What the real releases sent for made-up workspaces, against what the preview says.
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { ROOT, writeTree } from '../support/sandbox.ts';
import { World } from '../support/world.ts';

const FOLDER = path.join(ROOT, 'shared/boot/openclaw/recordings');
/** The budget counts the workspace's path, which had this length in every recording. */
const AT = '/srv/agents/crew1/workspace';
const fill = (text) => text.replaceAll('<workspace>', AT);
const recordings = fs
  .readdirSync(FOLDER)
  .map((name) => ({ name, ...JSON.parse(fs.readFileSync(path.join(FOLDER, name), 'utf8')) }));

test('all the recordings are here', () => {
  expect(recordings.flatMap(({ captures }) => captures)).toHaveLength(67);
});

describe.each(recordings)('$name', ({ workspace, config, captures }) => {
  test.each(captures)('$version, $session', async ({ version, session, files }) => {
    const world = new World();
    const bytes = Object.entries<string | { base64: string }>(workspace).map(([name, content]) => [
      name,
      typeof content === 'string' ? content : Buffer.from(content.base64, 'base64'),
    ]);
    world.write({ 'config.json': fill(JSON.stringify(config)) });
    const folder = writeTree(world.path('ws'), Object.fromEntries(bytes));
    const boot = await world.call('boot.folder', {
      folder,
      session,
      runtime: `openclaw@${version}`,
      config: world.path('config.json'),
      at: AT,
    });

    const sent = boot.files.filter((file) => file.injected !== null).map(({ name, injected }) => ({ name, injected }));
    expect(sent).toEqual(files.map(({ name, injected }) => ({ name, injected: fill(injected) })));
    expect(boot.prompt).toContain(sent.map(({ name, injected }) => `## ${AT}/${name}\n${injected}\n`).join(''));
  });
});
