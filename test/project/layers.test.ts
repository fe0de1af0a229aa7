import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/sandbox.ts';
import { World } from '../support/world.ts';

test('the linter lets imports point only down', () => {
  const forbidden = {
    'shared/a.ts': '../core/x.ts',
    'shared/b.ts': 'node:fs',
    'core/a.ts': '../cli/x.ts',
    'core/b.ts': 'electron',
    'cli/a.ts': '../renderer/x.ts',
    'electron/a.ts': '../cli/x.ts',
    'renderer/deep/a.ts': '../../core/x.ts',
    'renderer/b.ts': 'node:path',
  };
  const allowed = { 'core/c.ts': '../shared/x.ts', 'cli/c.ts': '../core/x.ts', 'renderer/c.ts': '../shared/x.ts' };
  const world = new World();
  world.write(
    Object.fromEntries(
      Object.entries({ ...forbidden, ...allowed }).map(([file, from]) => [
        file,
        `import { x } from '${from}';\nexport const y = x;\n`,
      ]),
    ),
  );
  fs.copyFileSync(path.join(ROOT, '.oxlintrc.json'), world.path('.oxlintrc.json'));

  const { stdout } = spawnSync(process.execPath, [path.join(ROOT, 'node_modules/oxlint/bin/oxlint'), '--format=json'], {
    cwd: world.root,
    encoding: 'utf8',
  });
  expect(
    JSON.parse(stdout)
      .diagnostics.map(({ filename }) => filename)
      .toSorted(),
  ).toEqual(Object.keys(forbidden).toSorted());
});
