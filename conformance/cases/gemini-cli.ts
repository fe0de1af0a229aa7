import path from 'node:path';
import type { CaseFiles, CaseGenerator } from '../case.ts';
import { randomNote, randomTextOfSize } from '../text.ts';
import { createImportingFiles, createRandomProject, pickSession, scatterFiles } from './project.ts';

const NAMES = ['GEMINI.md', 'AGENTS.md', 'SOUL.md', 'GEMINI.local.md', '.gemini/GEMINI.md'];
const MAX_IMPORT_DEPTH = 5;

export const geminiCliCases: CaseGenerator = {
  limit: {
    name: 'imports cut off at the depth limit; it has no size limit',
    isReached: (prompt) => prompt.includes(`@hop-${MAX_IMPORT_DEPTH + 1}.md`),
  },

  make(dice, turn) {
    const { folders, cwd, git } = createRandomProject(dice);
    const isDeep = turn % 2 === 0;
    const hops = isDeep ? MAX_IMPORT_DEPTH + dice.pick([-1, 0, 1, 1, 1, 2]) : dice.between(0, 2);
    const workspace: CaseFiles = {
      ...scatterFiles(dice, [...folders, path.join(cwd, 'below')], NAMES, 45),
      // Larger than the other runtimes' limits, to show that this one has none.
      ...(dice.chance(25) && {
        [path.join(dice.pick(folders), 'GEMINI.md')]: randomTextOfSize(dice, dice.around(65_536), 'bytes'),
      }),
      ...createImportingFiles(dice, path.join(isDeep ? cwd : dice.pick(folders), 'GEMINI.md'), hops),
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
    const home: CaseFiles = {
      ...scatterFiles(dice, ['.gemini'], ['GEMINI.md', 'AGENTS.md', 'SOUL.md'], 55),
      ...(dice.chance(25) && createImportingFiles(dice, '.gemini/GEMINI.md', 1)),
      ...(dice.chance(20) && {
        '.gemini/extensions/helper/gemini-extension.json': JSON.stringify({ name: 'helper', version: '1.0.0' }),
        '.gemini/extensions/helper/GEMINI.md': randomNote(dice),
      }),
      '.gemini/trustedFolders.json': JSON.stringify({ '<workspace>': 'TRUST_FOLDER' }),
    };
    if (dice.chance(75)) home['.gemini/settings.json'] = settings;
    else workspace[path.join(cwd, '.gemini/settings.json')] = settings;
    const memory = dice.chance(20)
      ? createImportingFiles(dice, 'MEMORY.md', 1)
      : scatterFiles(dice, ['.'], ['MEMORY.md', 'GEMINI.md'], 50);
    return { workspace, home, memory, cwd, git, session: pickSession(turn) };
  },
};
