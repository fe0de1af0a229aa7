// A coding agent's recording, written to disk and compared with the preview.
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { ROOT, writeTree } from './sandbox.ts';
import { World } from './world.ts';

/** A file is its text, its bytes, or the target of a link. */
function write(folder, files = {}, fill = (text) => text) {
  for (const [key, content] of Object.entries<string | { base64?: string; symlink?: string }>(files)) {
    const name = fill(key);
    if (typeof content === 'string') writeTree(folder, { [name]: fill(content) });
    else if (content.base64) writeTree(folder, { [name]: Buffer.from(content.base64, 'base64') });
    else
      fs.symlinkSync(
        content.symlink,
        path.join(writeTree(path.dirname(path.join(folder, name)), {}), path.basename(name)),
      );
  }
  return writeTree(folder, {});
}

/** `projectKey` returns the value of `__PROJECT__`. */
export function setUpRecording({ runtime, workspace: files, home: homeFiles, cwd = '.', git = '.' }, projectKey) {
  const world = new World();
  const workspace = write(world.path('workspace'), files);
  fs.mkdirSync(path.join(workspace, cwd), { recursive: true });
  if (git !== 'none') world.git('workspace', 'init', git);
  const project = projectKey({
    cwd: path.join(workspace, cwd),
    gitRoot: git === 'none' ? undefined : path.join(workspace, git),
  });
  const home = write(world.path('home'), homeFiles, (text) =>
    text
      .replaceAll('__PROJECT__', project)
      .replaceAll('<workspace>', workspace)
      .replaceAll('<home>', world.path('home')),
  );
  return {
    world,
    fill: (text) => text.replaceAll('<workspace>', workspace).replaceAll('<home>', home),
    preview: (options = {}) => world.call('boot.preview', { folder: workspace, home, cwd, runtime, ...options }),
  };
}

/** With `joined`, the runtime sends its files as one block, and a recording contains that block. */
export function testRecordings(runtime, projectKey, { joined = false } = {}) {
  const folder = path.join(ROOT, 'shared/runtimes', runtime, 'recordings');
  const recordings = fs
    .readdirSync(folder)
    .map((name) => ({ name, ...JSON.parse(fs.readFileSync(path.join(folder, name), 'utf8')) }));

  describe.each(recordings)('$name', (recording) => {
    test.each(recording.captures)('$version, $session', async ({ version, session, files }) => {
      const { fill, preview } = setUpRecording(recording, projectKey);
      const boot = await preview({ runtime: `${runtime}@${version}`, session });
      const wanted = files.map(({ injected }) => fill(injected));
      for (const text of wanted) expect(boot.prompt).toContain(text);
      if (!joined) expect(boot.files.flatMap(({ injected }) => injected ?? [])).toEqual(wanted);
    });
  });
}
