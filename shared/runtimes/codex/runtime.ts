import { join } from '../../base/paths/machine-path.ts';
import type { Host } from '../common/boot/host.ts';
import { findNearestFolder } from '../common/boot/location.ts';
import { defineCodingRuntime } from '../common/coding/profile.ts';
import { detectCodexConfig } from './detect.ts';
import { explainNotLoaded, loadCodex } from './load.ts';
import { DEFAULT_FILE_NAMES, OVERRIDE_FILE, SUMMARY_FILE, TITLE } from './names.ts';
import { getProjectBudget } from './project.ts';
import { codexSettings } from './settings.ts';

/** Several runtimes read AGENTS.md. In a repository with no other agent files, it is most likely meant for Codex. */
function hasOnlyAgentsFile(host: Host): boolean {
  const has = (name: string): boolean => host.stat(join(host.local, name)) !== undefined;
  const isAlone = has('AGENTS.md') && !['MEMORY.md', 'USER.md', 'memory'].some(has);
  return isAlone && !host.config && findNearestFolder(host, host.local, ['.git']) !== undefined;
}

export const codex = defineCodingRuntime({
  name: 'codex',
  title: TITLE,
  versions: ['0.177.3'],
  program: 'codex',
  packageName: '@openai/codex',
  variables: ['CODEX_HOME'],
  markerFiles: [OVERRIDE_FILE, '.codex'],
  isLikelyOwner: hasOnlyAgentsFile,
  settings: { codex: codexSettings.optional() },
  unit: 'bytes',
  sessions: ['main', 'subagent', 'after-compaction'],
  homeFolder: '.codex',
  // Codex generates the rest of that folder from conversations.
  memoryGlobs: ['MEMORY.md', 'memory_summary.md'],
  getDefaultMemoryFolder: (home) => join(home, 'memories'),
  blockFile: '@home/AGENTS.md',
  bootFiles: [`@memory/${SUMMARY_FILE}`, ...DEFAULT_FILE_NAMES.map((name) => `@home/${name}`)],
  compaction: 'After a compaction, these files are sent again in full, as they were when the session began.',
  configName: '~/.codex/config.toml',
  limits: {
    totalLimit: { getValue: getProjectBudget, formatConfigLine: (value) => `project_doc_max_bytes = ${value}` },
  },
  detectConfig: detectCodexConfig,
  load: loadCodex,
  explainNotLoaded,
});
