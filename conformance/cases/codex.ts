import path from 'node:path';
import { stringify } from 'smol-toml';
import type { CaseFiles, CaseGenerator } from '../case.ts';
import { randomNote, randomTextOfSize } from '../text.ts';
import { createRandomProject, pickSession, scatterFiles } from './project.ts';

const OTHER_NAMES = ['AGENTS.override.md', 'SOUL.md', 'CLAUDE.md', 'agents.md', '.codex/AGENTS.md', 'ROOT'];
const [BUDGET, SUMMARY_BYTES] = [32_768, 10_000];

export const codexCases: CaseGenerator = {
  make(random, index) {
    const { folders, cwd, git } = createRandomProject(random);
    const limit =
      index % 2 === 0 ? undefined : random.pick([0, random.between(1, 40), random.between(40, 3_000), 40_000]);
    const workspace: CaseFiles = scatterFiles(random, [...folders, path.join(cwd, 'below')], OTHER_NAMES, 15);

    // Size the files so that all of them, or the first few, add up to about the budget.
    const loading = git === undefined ? [cwd] : folders.slice(folders.indexOf(git));
    let left = random.around(limit ?? BUDGET);
    for (const folder of folders) {
      const share = !loading.includes(folder)
        ? 0
        : folder === cwd || random.chance(30)
          ? left
          : random.between(0, left);
      left -= share;
      const name = path.join(folder, random.chance(85) ? 'AGENTS.md' : 'SOUL.md');
      workspace[name] =
        share > 0
          ? randomTextOfSize(random, share, 'bytes')
          : randomNote(random, random.some(['@SOUL.md', '</INSTRUCTIONS>'], 30));
    }
    if (random.chance(10))
      workspace[path.join(cwd, 'AGENTS.override.md')] = { symlink: random.pick(['SOUL.md', 'AGENTS.md']) };
    if (random.chance(20))
      workspace[path.join(random.pick(folders), '.codex/config.toml')] = stringify({
        project_doc_max_bytes: random.between(1, 900),
      });

    const trust = random.pick(['trusted', 'trusted', 'trusted', 'trusted', 'untrusted', '', '', '']);
    const config = stringify({
      project_doc_max_bytes: limit,
      project_doc_fallback_filenames: random.chance(50) ? ['SOUL.md', 'CLAUDE.md'] : undefined,
      project_root_markers: random.chance(12) ? random.pick([[], ['ROOT'], ['ROOT', '.git']]) : undefined,
      features: { memories: index % 3 === 0 },
      projects: trust ? { [path.join('<workspace>', git ?? cwd)]: { trust_level: trust } } : undefined,
    });
    const summary = random.chance(80)
      ? randomTextOfSize(random, random.around(SUMMARY_BYTES), 'bytes')
      : randomNote(random);
    return {
      workspace,
      home: {
        ...scatterFiles(random, ['.codex'], ['AGENTS.md', 'AGENTS.override.md'], 45),
        '.codex/config.toml': config,
      },
      memory: { 'memory_summary.md': summary, 'MEMORY.md': randomNote(random) },
      cwd,
      git,
      session: pickSession(index),
    };
  },
};
