import path from 'node:path';
import type { Generator, Tree } from '../case.ts';
import { note, ofSize } from '../text.ts';
import { importing, project, scatter, sessionAt } from './project.ts';

const NAMES = ['GEMINI.md', 'AGENTS.md', 'SOUL.md', 'GEMINI.local.md', '.gemini/GEMINI.md'];
const MOST_HOPS = 5;

export const geminiCliCases: Generator = {
  limit: {
    name: 'imports cut off at the depth limit; it has no cap',
    isReached: (prompt) => prompt.includes(`@hop-${MOST_HOPS + 1}.md`),
  },

  make(dice, turn) {
    const { folders, cwd, git } = project(dice);
    const isDeep = turn % 2 === 0;
    const hops = isDeep ? MOST_HOPS + dice.pick([-1, 0, 1, 1, 1, 2]) : dice.between(0, 2);
    const workspace: Tree = {
      ...scatter(dice, [...folders, path.join(cwd, 'below')], NAMES, 45),
      // Larger than the other runtimes' limits, to show that this one has none.
      ...(dice.chance(25) && {
        [path.join(dice.pick(folders), 'GEMINI.md')]: ofSize(dice, dice.around(65_536), 'bytes'),
      }),
      ...importing(dice, path.join(isDeep ? cwd : dice.pick(folders), 'GEMINI.md'), hops),
    };
    if (dice.chance(15)) workspace[path.join(cwd, 'AGENTS.md')] = { symlink: 'GEMINI.md' };

    const context = {
      fileName: dice.chance(40)
        ? dice.pick(['AGENTS.md', ['SOUL.md', 'AGENTS.md'], ['GEMINI.md', 'SOUL.md']])
        : undefined,
      importFormat: turn % 4 === 3 ? 'flat' : undefined,
      memoryBoundaryMarkers: dice.chance(10) ? dice.pick([[], ['SOUL.md']]) : undefined,
    };
    const settings = JSON.stringify({ context });
    const home: Tree = {
      ...scatter(dice, ['.gemini'], ['GEMINI.md', 'AGENTS.md', 'SOUL.md'], 55),
      ...(dice.chance(25) && importing(dice, '.gemini/GEMINI.md', 1)),
      ...(dice.chance(20) && {
        '.gemini/extensions/helper/gemini-extension.json': JSON.stringify({ name: 'helper', version: '1.0.0' }),
        '.gemini/extensions/helper/GEMINI.md': note(dice),
      }),
      '.gemini/trustedFolders.json': JSON.stringify({ '<workspace>': 'TRUST_FOLDER' }),
    };
    if (dice.chance(75)) home['.gemini/settings.json'] = settings;
    else workspace[path.join(cwd, '.gemini/settings.json')] = settings;
    const memory = dice.chance(20)
      ? importing(dice, 'MEMORY.md', 1)
      : scatter(dice, ['.'], ['MEMORY.md', 'GEMINI.md'], 50);
    return { workspace, home, memory, cwd, git, session: sessionAt(turn) };
  },
};
