// What the real releases sent for made-up workspaces, against what the preview says.
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { RECORDED_RELEASES } from '../../../shared/runtimes/openclaw/releases.ts';
import { ROOT, writeTree } from '../../support/sandbox.ts';
import { World } from '../../support/world.ts';

const FOLDER = path.join(ROOT, 'shared/runtimes/openclaw/recordings');
/** The budget counts the workspace's path, which had this length in every recording. */
const AT = '/srv/agents/crew1/workspace';
const fill = (text) => text.replaceAll('<workspace>', AT);
const recordings = fs
  .readdirSync(FOLDER)
  .map((name) => ({ name, ...JSON.parse(fs.readFileSync(path.join(FOLDER, name), 'utf8')) }));

test('each release that is called recorded has its recordings', () => {
  const versions = recordings.flatMap(({ captures }) => captures.map(({ version }) => version));
  expect(new Set(versions)).toEqual(new Set(RECORDED_RELEASES.map(({ version }) => version)));
  for (const { version } of RECORDED_RELEASES)
    expect(versions.filter((each) => each === version).length).toBeGreaterThan(13);
});

/** A file is its text, its bytes, a length to fill, or the target of a link. */
function setUpRecording(folder, workspace) {
  for (const [name, content] of Object.entries<string | { base64?: string; size?: number; symlink?: string }>(
    workspace,
  )) {
    if (typeof content === 'string') writeTree(folder, { [name]: content });
    else if (content.symlink) fs.symlinkSync(content.symlink, path.join(folder, name));
    else
      writeTree(folder, {
        [name]: content.base64 ? Buffer.from(content.base64, 'base64') : 'x'.repeat(content.size ?? 0),
      });
  }
  return folder;
}

describe.each(recordings)('$name', ({ workspace, config, captures }) => {
  // `above` contains the runtime's heading and preamble, keyed by the file that follows them.
  test.each(captures)('$version, $session', async ({ version, session, files, above }) => {
    const world = new World();
    world.write({ 'config.json': fill(JSON.stringify(config)) });
    const boot = await world.call('boot.preview', {
      folder: setUpRecording(world.path('ws'), workspace),
      session,
      runtime: `openclaw@${version}`,
      config: world.path('config.json'),
      at: AT,
    });

    const sent = boot.files.filter((file) => file.injected !== null).map(({ name, injected }) => ({ name, injected }));
    expect(sent).toEqual(files.map(({ name, injected }) => ({ name, injected: fill(injected) })));
    const prompt = sent.map(({ name, injected }) => `${above?.[name] ?? ''}## ${AT}/${name}\n${injected}\n`).join('');
    expect(above ? boot.prompt : boot.prompt.slice(-prompt.length)).toBe(prompt);
  });
});
