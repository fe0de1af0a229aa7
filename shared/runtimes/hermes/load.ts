import { basename } from '../../base/paths/machine-path.ts';
import { formatList, formatNumber } from '../../base/text/format.ts';
import type { BootFile } from '../common/boot/boot.ts';
import { getRuntimeRoot } from '../common/boot/host.ts';
import { findNearestFolder, isInsideFolder, resolveBootName } from '../common/boot/location.ts';
import { getSentTexts, withUniqueNames, type LoadResult } from '../common/coding/boot-files.ts';
import type { LoadContext, LoadedPrompt } from '../common/coding/profile.ts';
import { cutToLimit, getContextFileLimit, MIN_FILE_LIMIT } from './cut.ts';
import { loadHermesMemory } from './memory.ts';
import { AGENTS_NAMES, CLAUDE_NAMES, HERMES_NAMES, loadProjectContext } from './project.ts';
import { createContextSection, createSectionResult } from './section.ts';
import { readFiles } from './text.ts';

export const SOUL_FILE = 'SOUL.md';

const PREAMBLE =
  '# Project Context\n\nThe following project context files have been loaded and should be followed:\n\n';

function loadSoul(context: LoadContext): LoadResult[] {
  const [source] = readFiles(context, context.roots['@home'], [SOUL_FILE]);
  if (!source) return [];
  if (source.problem) return [source.file.exclude(source.problem)];
  const limit = getContextFileLimit(context.settings);
  const section = createContextSection(source, SOUL_FILE, '');
  return [createSectionResult(section, cutToLimit(section.pieces, limit, SOUL_FILE, source.file.path), limit)];
}

function listAssumptions(
  context: LoadContext,
  soul: readonly LoadResult[],
  project: readonly LoadResult[],
  files: readonly BootFile[],
): string[] {
  const { settings, cwd } = context;
  const root = findNearestFolder(context, cwd, ['.git']) ?? cwd;
  const outsideNames = project.flatMap(({ path, injected, name }) =>
    injected !== null && !isInsideFolder(root, resolveBootName(context, name) ?? path) ? [name] : [],
  );
  return [
    !settings.fileLimit &&
      !settings.hermes?.windowTokens &&
      `The model’s context window is not known, so Steward uses the lowest limit, ${formatNumber(MIN_FILE_LIMIT)} characters. A window of 200,000 tokens gives 48,000`,
    'Steward knows only some of the threat scan’s patterns: Hermes may block more than is shown',
    files.some(({ markers }) => markers.some((marker) => marker.startsWith('['))) &&
      'The wording of the markers for cuts and blocks differs between releases',
    getSentTexts(soul).length === 0 &&
      `With no ${SOUL_FILE} to load, Hermes sends a default identity, which is not shown`,
    soul.some(({ status }) => status === 'dropped') &&
      `Some releases load a ${SOUL_FILE} that the threat scan matches, and only warn`,
    outsideNames.length > 0 &&
      `Some releases skip a link that leaves the project, such as the one to ${formatList(outsideNames)}`,
  ].filter((note) => typeof note === 'string');
}

export function loadHermes(context: LoadContext): LoadedPrompt {
  const soul = loadSoul(context);
  const project = loadProjectContext(context);
  const memory = loadHermesMemory(context);
  let spent = 0;
  const files = withUniqueNames(context, [...soul, ...project.results, ...memory]).map((file) => {
    const spentBefore = spent;
    spent += file.budgetUsed;
    return { ...file, spentBefore };
  });
  const parts = [...getSentTexts(soul), ...(project.text ? [PREAMBLE + project.text] : []), ...getSentTexts(memory)];
  return { prompt: parts.join('\n\n'), files, assumptions: listAssumptions(context, soul, project.results, files) };
}

export function explainNotLoaded(name: string): string {
  const [root, base] = [getRuntimeRoot(name), basename(name)];
  if (root === '@memory') return 'The only memory files that load are MEMORY.md and USER.md';
  if (base === 'MEMORY.md' || base === 'USER.md') return `Hermes reads ${base} only from its memories folder`;
  if (root === '@home') return `From its own folder, Hermes loads only ${SOUL_FILE}`;
  if (base === SOUL_FILE) return `Hermes reads ${SOUL_FILE} only from its own folder, never from a project`;
  if (CLAUDE_NAMES.includes(base)) return `At boot Hermes reads ${base} only in the folder where it starts`;
  if ([...HERMES_NAMES, ...AGENTS_NAMES].includes(base))
    return 'Not in a folder between the repository’s root and where Hermes starts';
  return 'Not one of the names that Hermes reads at boot, and it follows no imports';
}
