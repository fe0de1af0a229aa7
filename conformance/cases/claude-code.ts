import path from 'node:path';
import type { CaseFiles, CaseGenerator } from '../case.ts';
import type { SeededRandom } from '../random.ts';
import { randomLines, randomNote, randomTextOfSize } from '../text.ts';
import { createImportingFiles, createRandomProject, pickSession, scatterFiles } from './project.ts';

const NAMES = ['CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md'];
const OTHER_NAMES = ['AGENTS.md', '.claude/AGENTS.md', 'AGENTS.override.md', 'MEMORY.md'];
const RULES = ['style.md', 'Zebra.md', '.hidden.md', 'deep/er.md', 'notes.txt'].map((name) => `.claude/rules/${name}`);
const [MEMORY_LINES, MEMORY_SIZE, MAX_IMPORT_DEPTH] = [200, 25_000, 4];

const MEMORY_GENERATORS: readonly ((random: SeededRandom) => string)[] = [
  (random) => randomLines(random, random.around(MEMORY_LINES)),
  (random) => randomTextOfSize(random, random.around(MEMORY_SIZE), 'characters'),
  (random) => randomNote(random) + randomLines(random, MEMORY_LINES + random.between(-8, 8)),
  (random) => randomTextOfSize(random, random.around(MEMORY_SIZE), 'characters').replaceAll('\n', ' '),
  (random) => randomNote(random, ['<system-reminder>', '@topic.md', '</SYSTEM_REMINDER>']),
];

export const claudeCodeCases: CaseGenerator = {
  make(random, index) {
    const { folders, cwd, git } = createRandomProject(random);
    // AGENTS.md loads only where there is no CLAUDE.md.
    const names = index % 4 === 3 ? ['AGENTS.md'] : NAMES;
    const scope = random.pick(['["**"]', '["src/**"]', '\n  - "*.ts"', '[]']);
    const workspace: CaseFiles = {
      ...scatterFiles(random, [...folders, path.join(cwd, 'below')], [...names, ...OTHER_NAMES], 35),
      ...scatterFiles(random, folders, RULES, 25),
      [path.join(random.pick(folders), '.claude/rules/scoped.md')]: `---\npaths: ${scope}\n---\n${randomNote(random)}`,
      ...createImportingFiles(
        random,
        path.join(random.pick([cwd, ...folders]), random.pick(names)),
        random.between(0, MAX_IMPORT_DEPTH + 2),
      ),
    };
    if (random.chance(20)) workspace[path.join(cwd, '.claude/rules/linked.md')] = { symlink: '../../style.md' };

    const settings = Object.fromEntries(
      random.some<[string, unknown]>(
        [
          ['claudeMdExcludes', [random.pick(['**/CLAUDE.local.md', '**/rules/**', '<workspace>/CLAUDE.md'])]],
          ['autoMemoryEnabled', random.chance(50)],
          ['autoMemoryDirectory', '~/notes'],
          [
            'pluginConfigs',
            { 'cc-plugin-agents-md@builtin': { options: { instructionFiles: 'claude-md-and-agents-md' } } },
          ],
        ],
        15,
      ),
    );
    const projects = {
      [path.join('<workspace>', git ?? cwd)]: { hasClaudeMdExternalIncludesApproved: random.chance(40) },
    };
    const home: CaseFiles = {
      ...scatterFiles(random, ['.claude'], ['CLAUDE.md', 'rules/mine.md', 'AGENTS.md'], 50),
      ...(random.chance(25) && createImportingFiles(random, '.claude/CLAUDE.md', 1)),
      '.claude/settings.json': JSON.stringify(settings),
      '.claude.json': JSON.stringify({ projects }),
    };
    const memory = {
      'MEMORY.md': MEMORY_GENERATORS[index % MEMORY_GENERATORS.length]?.(random) ?? '',
      'topic.md': randomNote(random),
    };
    return { workspace, home, memory, cwd, git, session: pickSession(index) };
  },
};
