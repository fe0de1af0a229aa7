import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/sandbox.ts';
import { World } from '../support/world.ts';

test('the linter rejects each import against the folder order', () => {
  const forbidden = {
    'shared/base/a.ts': '../../core/platform/x.ts',
    'shared/base/b.ts': 'node:fs',
    'shared/sync/merge/a.ts': '../../review/inbox/x.ts',
    'shared/runtimes/codex/a.ts': '../hermes/x.ts',
    'shared/runtimes/hermes/a.ts': '../codex/x.ts',
    'core/agent/sync/a.ts': '../../fleet/sync/x.ts',
    'core/platform/a.ts': '../../cli/x.ts',
    'core/platform/b.ts': 'electron',
    'core/unlisted/a.ts': '../platform/x.ts',
    'cli/a.ts': '../renderer/x.ts',
    'electron/a.ts': '../cli/x.ts',
    'renderer/ui/a.ts': '../../core/platform/x.ts',
    'renderer/ui/b.ts': 'node:path',
    'renderer/features/files/editor/a.ts': '../../inbox/x.ts',
  };
  const allowed = {
    'shared/runtimes/new/a.ts': '../common/boot/x.ts',
    'core/fleet/sync/a.ts': '../../agent/sync/x.ts',
    'cli/c.ts': '../core/api/commands/x.ts',
    'renderer/features/files/editor/b.ts': '../x.ts',
  };
  const forbiddenTypes = {
    'core/protocol/a.ts': "import type { X } from '../fleet/sync/x.ts';\nexport type Y = X;\n",
    'core/protocol/b.ts': "export type Y = import('../fleet/sync/x.ts').X;\n",
  };
  const world = new World();
  world.write(
    Object.fromEntries(
      Object.entries({ ...forbidden, ...allowed }).map(([file, from]) => [
        file,
        `import { x } from '${from}';\nexport const y = x;\n`,
      ]),
    ),
  );
  world.write(forbiddenTypes);
  for (const file of ['package.json', '.oxlintrc.json', 'scripts'])
    fs.cpSync(path.join(ROOT, file), world.path(file), { recursive: true });

  const { stdout } = spawnSync(
    process.execPath,
    [path.join(ROOT, 'node_modules/oxlint/bin/oxlint'), '--format=json', '--ignore-pattern=scripts'],
    {
      cwd: world.root,
      encoding: 'utf8',
    },
  );
  const rejected = new Set(JSON.parse(stdout).diagnostics.map(({ filename }) => filename));
  expect(rejected).toEqual(new Set(Object.keys({ ...forbidden, ...forbiddenTypes })));
});
