// A coding agent's recording, laid out on disk and held against the preview.
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { ROOT, writeTree } from './sandbox.ts';
import { World } from './world.ts';

const bytesOf = (files, project) =>
  Object.fromEntries(
    Object.entries<string | { base64: string }>(files ?? {}).map(([name, content]) => [
      name.replace('__PROJECT__', project),
      typeof content === 'string' ? content : Buffer.from(content.base64, 'base64'),
    ]),
  );

/** `projectKey` gives what `__PROJECT__` stands for. */
export function layOut({ runtime, workspace: files, home: homeFiles, cwd = '.', git = '.' }, projectKey) {
  const world = new World();
  const workspace = writeTree(world.path('workspace'), bytesOf(files, ''));
  fs.mkdirSync(path.join(workspace, cwd), { recursive: true });
  if (git !== 'none') world.git('workspace', 'init', git);
  const project = projectKey({
    cwd: path.join(workspace, cwd),
    gitRoot: git === 'none' ? undefined : path.join(workspace, git),
  });
  const home = writeTree(world.path('home'), bytesOf(homeFiles, project));
  return {
    world,
    fill: (text) => text.replaceAll('<workspace>', workspace).replaceAll('<home>', home),
    preview: (options = {}) => world.call('boot.folder', { folder: workspace, home, cwd, runtime, ...options }),
  };
}

/** With `joined`, the runtime sends its files as one block, and a recording holds that block. */
export function testRecordings(runtime, projectKey, { joined = false } = {}) {
  const folder = path.join(ROOT, 'shared/boot', runtime, 'recordings');
  const recordings = fs
    .readdirSync(folder)
    .map((name) => ({ name, ...JSON.parse(fs.readFileSync(path.join(folder, name), 'utf8')) }));

  describe.each(recordings)('$name', (recording) => {
    test.each(recording.captures)('$version, $session', async ({ version, session, files }) => {
      const { fill, preview } = layOut(recording, projectKey);
      const boot = await preview({ runtime: `${runtime}@${version}`, session });
      const wanted = files.map(({ injected }) => fill(injected));
      for (const text of wanted) expect(boot.prompt).toContain(text);
      if (!joined) expect(boot.files.flatMap(({ injected }) => injected ?? [])).toEqual(wanted);
    });
  });
}
