import path from 'node:path';
import type { CaseFiles, CaseGenerator } from '../case.ts';
import type { SeededRandom } from '../random.ts';
import { randomLines, randomNote, randomTextOfSize } from '../text.ts';
import { createImportingFiles, createRandomProject, pickSession, scatterFiles } from './project.ts';

const NAMES = ['CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md'];
const OTHER_NAMES = ['AGENTS.md', '.claude/AGENTS.md', 'AGENTS.override.md', 'MEMORY.md'];
const RULES = ['style.md', 'Zebra.md', '.hidden.md', 'deep/er.md', 'notes.txt'].map((name) => `.claude/rules/${name}`);
const [MEMORY_LINES, MEMORY_SIZE, MAX_IMPORT_DEPTH] = [200, 25_000, 4];

const MEMORY_GENERATORS: readonly ((dice: SeededRandom) => string)[] = [
  (dice) => randomLines(dice, dice.around(MEMORY_LINES)),
  (dice) => randomTextOfSize(dice, dice.around(MEMORY_SIZE), 'characters'),
  (dice) => randomNote(dice) + randomLines(dice, MEMORY_LINES + dice.between(-8, 8)),
  (dice) => randomTextOfSize(dice, dice.around(MEMORY_SIZE), 'characters').replaceAll('\n', ' '),
  (dice) => randomNote(dice, ['<system-reminder>', '@topic.md', '</SYSTEM_REMINDER>']),
];

export const claudeCodeCases: CaseGenerator = {
  make(dice, turn) {
    const { folders, cwd, git } = createRandomProject(dice);
    // AGENTS.md loads only where there is no CLAUDE.md.
    const names = turn % 4 === 3 ? ['AGENTS.md'] : NAMES;
    const scope = dice.pick(['["**"]', '["src/**"]', '\n  - "*.ts"', '[]']);
    const workspace: CaseFiles = {
      ...scatterFiles(dice, [...folders, path.join(cwd, 'below')], [...names, ...OTHER_NAMES], 35),
      ...scatterFiles(dice, folders, RULES, 25),
      [path.join(dice.pick(folders), '.claude/rules/scoped.md')]: `---\npaths: ${scope}\n---\n${randomNote(dice)}`,
      ...createImportingFiles(
        dice,
        path.join(dice.pick([cwd, ...folders]), dice.pick(names)),
        dice.between(0, MAX_IMPORT_DEPTH + 2),
      ),
    };
    if (dice.chance(20)) workspace[path.join(cwd, '.claude/rules/linked.md')] = { symlink: '../../style.md' };

    const settings = Object.fromEntries(
      dice.some<[string, unknown]>(
        [
          ['claudeMdExcludes', [dice.pick(['**/CLAUDE.local.md', '**/rules/**', '<workspace>/CLAUDE.md'])]],
          ['autoMemoryEnabled', dice.chance(50)],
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
      [path.join('<workspace>', git ?? cwd)]: { hasClaudeMdExternalIncludesApproved: dice.chance(40) },
    };
    const home: CaseFiles = {
      ...scatterFiles(dice, ['.claude'], ['CLAUDE.md', 'rules/mine.md', 'AGENTS.md'], 50),
      ...(dice.chance(25) && createImportingFiles(dice, '.claude/CLAUDE.md', 1)),
      '.claude/settings.json': JSON.stringify(settings),
      '.claude.json': JSON.stringify({ projects }),
    };
    const memory = {
      'MEMORY.md': MEMORY_GENERATORS[turn % MEMORY_GENERATORS.length]?.(dice) ?? '',
      'topic.md': randomNote(dice),
    };
    return { workspace, home, memory, cwd, git, session: pickSession(turn) };
  },
};
