// A fake machine for a coding agent. `<workspace>` and `<home>` in its files are placeholders for those folders.
import path from 'node:path';
import { createHost } from '../../core/host/boot/host.ts';
import { assertDefined } from '../../shared/base/errors.ts';
import type { Boot } from '../../shared/runtimes/common/boot/boot.ts';
import { getProfile } from '../../shared/runtimes/runtimes.ts';
import { setUpRecording } from './recordings.ts';
import { writeTree } from './sandbox.ts';

export function machine(runtime, { workspace = {}, home = {}, cwd = '.', git = '.' }) {
  const { world, fill, preview } = setUpRecording({ runtime, workspace, home, cwd, git }, (place) =>
    path.basename(place.cwd),
  );
  for (const [folder, files] of Object.entries({ workspace, home })) {
    const withPaths = Object.entries(files).filter(([, text]) => typeof text === 'string' && fill(text) !== text);
    writeTree(world.path(folder), Object.fromEntries(withPaths.map(([name, text]) => [name, fill(text)])));
  }
  return {
    world,
    preview: async (options = {}) => {
      const boot: Boot = await preview(options);
      return { ...boot, file: (name) => assertDefined(boot.files.find((file) => file.name === name)) };
    },
    detectConfig: (env = {}) => {
      const computer = { stateFolder: world.path('state'), userHome: world.path('home'), runtimeVariables: env };
      return getProfile(runtime).detectConfig(createHost(computer, world.path('workspace'), { cwd }));
    },
  };
}

export const loadStatuses = (boot: Boot) =>
  Object.fromEntries(boot.files.map(({ name, status, reason }) => [name, `${status}: ${reason}`]));

export const texts = (text, ranges) => ranges.map(({ from, to }) => text.slice(from, to));
