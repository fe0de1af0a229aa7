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

  make(random, index) {
    const { folders, cwd, git } = createRandomProject(random);
    const isDeep = index % 2 === 0;
    const hops = isDeep ? MAX_IMPORT_DEPTH + random.pick([-1, 0, 1, 1, 1, 2]) : random.between(0, 2);
    const workspace: CaseFiles = {
      ...scatterFiles(random, [...folders, path.join(cwd, 'below')], NAMES, 45),
      // Larger than the other runtimes' limits, to show that this one has none.
      ...(random.chance(25) && {
        [path.join(random.pick(folders), 'GEMINI.md')]: randomTextOfSize(random, random.around(65_536), 'bytes'),
      }),
      ...createImportingFiles(random, path.join(isDeep ? cwd : random.pick(folders), 'GEMINI.md'), hops),
    };
    if (random.chance(15)) workspace[path.join(cwd, 'AGENTS.md')] = { symlink: 'GEMINI.md' };

    const context = {
      fileName: random.chance(40)
        ? random.pick(['AGENTS.md', ['SOUL.md', 'AGENTS.md'], ['GEMINI.md', 'SOUL.md']])
        : undefined,
      importFormat: index % 4 === 3 ? 'flat' : undefined,
      memoryBoundaryMarkers: random.chance(10) ? random.pick([[], ['SOUL.md']]) : undefined,
    };
    const settings = JSON.stringify({ context });
    const home: CaseFiles = {
      ...scatterFiles(random, ['.gemini'], ['GEMINI.md', 'AGENTS.md', 'SOUL.md'], 55),
      ...(random.chance(25) && createImportingFiles(random, '.gemini/GEMINI.md', 1)),
      ...(random.chance(20) && {
        '.gemini/extensions/helper/gemini-extension.json': JSON.stringify({ name: 'helper', version: '1.0.0' }),
        '.gemini/extensions/helper/GEMINI.md': randomNote(random),
      }),
      '.gemini/trustedFolders.json': JSON.stringify({ '<workspace>': 'TRUST_FOLDER' }),
    };
    if (random.chance(75)) home['.gemini/settings.json'] = settings;
    else workspace[path.join(cwd, '.gemini/settings.json')] = settings;
    const memory = random.chance(20)
      ? createImportingFiles(random, 'MEMORY.md', 1)
      : scatterFiles(random, ['.'], ['MEMORY.md', 'GEMINI.md'], 50);
    return { workspace, home, memory, cwd, git, session: pickSession(index) };
  },
};
