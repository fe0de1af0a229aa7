import path from 'node:path';
import { stringify } from 'smol-toml';
import type { CaseFiles, CaseGenerator } from '../case.ts';
import { randomNote, randomTextOfSize } from '../text.ts';
import { createRandomProject, pickSession, scatterFiles } from './project.ts';

const OTHER_NAMES = ['AGENTS.override.md', 'SOUL.md', 'CLAUDE.md', 'agents.md', '.codex/AGENTS.md', 'ROOT'];
const [BUDGET, SUMMARY_BYTES] = [32_768, 10_000];

export const codexCases: CaseGenerator = {
  make(dice, turn) {
    const { folders, cwd, git } = createRandomProject(dice);
    const limit = turn % 2 === 0 ? undefined : dice.pick([0, dice.between(1, 40), dice.between(40, 3_000), 40_000]);
    const workspace: CaseFiles = scatterFiles(dice, [...folders, path.join(cwd, 'below')], OTHER_NAMES, 15);

    // Size the files so that all of them, or the first few, add up to about the budget.
    const loading = git === undefined ? [cwd] : folders.slice(folders.indexOf(git));
    let left = dice.around(limit ?? BUDGET);
    for (const folder of folders) {
      const share = !loading.includes(folder) ? 0 : folder === cwd || dice.chance(30) ? left : dice.between(0, left);
      left -= share;
      const name = path.join(folder, dice.chance(85) ? 'AGENTS.md' : 'SOUL.md');
      workspace[name] =
        share > 0
          ? randomTextOfSize(dice, share, 'bytes')
          : randomNote(dice, dice.some(['@SOUL.md', '</INSTRUCTIONS>'], 30));
    }
    if (dice.chance(10))
      workspace[path.join(cwd, 'AGENTS.override.md')] = { symlink: dice.pick(['SOUL.md', 'AGENTS.md']) };
    if (dice.chance(20))
      workspace[path.join(dice.pick(folders), '.codex/config.toml')] = stringify({
        project_doc_max_bytes: dice.between(1, 900),
      });

    const trust = dice.pick(['trusted', 'trusted', 'trusted', 'trusted', 'untrusted', '', '', '']);
    const config = stringify({
      project_doc_max_bytes: limit,
      project_doc_fallback_filenames: dice.chance(50) ? ['SOUL.md', 'CLAUDE.md'] : undefined,
      project_root_markers: dice.chance(12) ? dice.pick([[], ['ROOT'], ['ROOT', '.git']]) : undefined,
      features: { memories: turn % 3 === 0 },
      projects: trust ? { [path.join('<workspace>', git ?? cwd)]: { trust_level: trust } } : undefined,
    });
    const summary = dice.chance(80) ? randomTextOfSize(dice, dice.around(SUMMARY_BYTES), 'bytes') : randomNote(dice);
    return {
      workspace,
      home: {
        ...scatterFiles(dice, ['.codex'], ['AGENTS.md', 'AGENTS.override.md'], 45),
        '.codex/config.toml': config,
      },
      memory: { 'memory_summary.md': summary, 'MEMORY.md': randomNote(dice) },
      cwd,
      git,
      session: pickSession(turn),
    };
  },
};
