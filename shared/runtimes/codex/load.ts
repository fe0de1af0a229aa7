import { basename } from '../../base/paths/machine-path.ts';
import { rootOf } from '../common/boot/host.ts';
import { namedApart, sentIn } from '../common/coding/found.ts';
import type { Loading, Surroundings } from '../common/coding/profile.ts';
import { globalTurns, memoryTurns } from './home.ts';
import { SUMMARY, USUAL_NAMES } from './names.ts';
import { budgetOf, projectTurns } from './project.ts';

const summaryBlock = (text: string): string =>
  `========= MEMORY_SUMMARY BEGINS =========\n${text}\n========= MEMORY_SUMMARY ENDS =========`;

function instructions(cwd: string, global: readonly string[], project: readonly string[]): string[] {
  const sides = [global, project].filter((texts) => texts.length > 0).map((texts) => texts.join('\n\n'));
  if (sides.length === 0) return [];
  const heading = `# AGENTS.md instructions${project.length > 0 ? ` for ${cwd}` : ''}`;
  return [`${heading}\n\n<INSTRUCTIONS>\n${sides.join('\n\n--- project-doc ---\n\n')}\n</INSTRUCTIONS>`];
}

export function loadCodex(surroundings: Surroundings): Loading {
  const memory = memoryTurns(surroundings);
  const global = globalTurns(surroundings);
  const project = projectTurns(surroundings);
  return {
    prompt: [
      ...sentIn(memory).map(summaryBlock),
      ...instructions(surroundings.cwd, sentIn(global), sentIn(project)),
    ].join('\n\n'),
    files: namedApart(surroundings, [...memory, ...global, ...project]),
    budget: { spent: project.reduce((sum, [, file]) => sum + file.charged, 0), total: budgetOf(surroundings.settings) },
    assumptions: [],
  };
}

export function whyNot(name: string): string {
  const root = rootOf(name);
  if (root === '@memory') return `Of the memories only ${SUMMARY} is loaded; the agent may read this one later`;
  if (root === '@home') return 'From its own folder Codex loads only AGENTS.override.md or AGENTS.md';
  if (USUAL_NAMES.includes(basename(name))) return 'Not on the way from the project’s root down to where Codex starts';
  if (USUAL_NAMES.some((usual) => usual.toLowerCase() === basename(name).toLowerCase()))
    return 'The letter case differs from the name that Codex looks for';
  return 'Codex follows no imports: it loads AGENTS.md, or a name in project_doc_fallback_filenames, on the way down to where it starts';
}
