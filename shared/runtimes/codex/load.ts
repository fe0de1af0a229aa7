import { basename } from '../../base/paths/machine-path.ts';
import { getRuntimeRoot } from '../common/boot/host.ts';
import { getSentTexts, withUniqueNames } from '../common/coding/boot-files.ts';
import type { LoadContext, LoadedPrompt } from '../common/coding/profile.ts';
import { loadCodexMemory, loadGlobalInstructions } from './home.ts';
import { DEFAULT_FILE_NAMES, SUMMARY_FILE } from './names.ts';
import { getProjectBudget, loadProjectInstructions } from './project.ts';

const formatSummary = (text: string): string =>
  `========= MEMORY_SUMMARY BEGINS =========\n${text}\n========= MEMORY_SUMMARY ENDS =========`;

function formatInstructions(cwd: string, global: readonly string[], project: readonly string[]): string[] {
  const sides = [global, project].filter((texts) => texts.length > 0).map((texts) => texts.join('\n\n'));
  if (sides.length === 0) return [];
  const heading = `# AGENTS.md instructions${project.length > 0 ? ` for ${cwd}` : ''}`;
  return [`${heading}\n\n<INSTRUCTIONS>\n${sides.join('\n\n--- project-doc ---\n\n')}\n</INSTRUCTIONS>`];
}

export function loadCodex(context: LoadContext): LoadedPrompt {
  const memory = loadCodexMemory(context);
  const global = loadGlobalInstructions(context);
  const project = loadProjectInstructions(context);
  const instructions = formatInstructions(context.cwd, getSentTexts(global), getSentTexts(project));
  return {
    prompt: [...getSentTexts(memory).map(formatSummary), ...instructions].join('\n\n'),
    files: withUniqueNames(context, [...memory, ...global, ...project]),
    budget: {
      spent: project.reduce((sum, file) => sum + file.budgetUsed, 0),
      total: getProjectBudget(context.settings),
    },
    assumptions: [],
  };
}

export function explainNotLoaded(name: string): string {
  const root = getRuntimeRoot(name);
  if (root === '@memory')
    return `The only memory file that loads at boot is ${SUMMARY_FILE}. The agent may read this one later`;
  if (root === '@home') return 'From its own folder, Codex loads only AGENTS.override.md or AGENTS.md';
  if (DEFAULT_FILE_NAMES.includes(basename(name)))
    return 'Not in a folder between the project’s root and where Codex starts';
  if (DEFAULT_FILE_NAMES.some((usual) => usual.toLowerCase() === basename(name).toLowerCase()))
    return 'Its upper and lower case differ from the name that Codex looks for';
  return 'Codex follows no imports. It loads only AGENTS.md, or a name in project_doc_fallback_filenames, from the folders between the project’s root and where it starts';
}
