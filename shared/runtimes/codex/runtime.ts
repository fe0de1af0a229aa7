import { join } from '../../base/paths/machine-path.ts';
import { codingRuntime } from '../common/coding/profile.ts';
import { loadCodex, whyNot } from './load.ts';
import { OVERRIDE, SUMMARY, TITLE, USUAL_NAMES } from './names.ts';
import { budgetOf } from './project.ts';
import { surveyCodex } from './survey.ts';

export const codex = codingRuntime({
  name: 'codex',
  title: TITLE,
  versions: ['0.177.3'],
  isRecorded: true,
  program: 'codex',
  packageName: '@openai/codex',
  variables: ['CODEX_HOME'],
  telltales: [OVERRIDE, '.codex'],
  unit: 'bytes',
  sessions: ['main', 'subagent', 'after-compaction'],
  homeFolder: '.codex',
  // The rest of that folder is drawn from conversations.
  memoryGlobs: ['MEMORY.md', 'memory_summary.md'],
  homeGlobs: [],
  usualMemory: (home) => join(home, 'memories'),
  blockFile: '@home/AGENTS.md',
  bootFiles: [`@memory/${SUMMARY}`, ...USUAL_NAMES.map((name) => `@home/${name}`)],
  blockFileLimit: () => Infinity,
  compaction: 'A compaction takes nothing from these files: they are sent again as they were when the session began.',
  configName: '~/.codex/config.toml',
  limits: { totalLimit: { valueIn: budgetOf, line: (value) => `project_doc_max_bytes = ${value}` } },
  survey: surveyCodex,
  load: loadCodex,
  whyNot,
});
