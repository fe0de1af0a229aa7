import { isMarkdown } from '../../base/paths/file-kinds.ts';
import { basename } from '../../base/paths/machine-path.ts';
import type { SessionKind } from '../../base/sessions.ts';
import { formatList } from '../../base/text/format.ts';
import type { BootFile } from '../common/boot/boot.ts';
import { getRuntimeRoot } from '../common/boot/host.ts';
import { BLANK_REASON, withUniqueNames } from '../common/coding/boot-files.ts';
import type { LoadContext, LoadedPrompt } from '../common/coding/profile.ts';
import { BLANK_RUN, createExpandedFile, listUnloadedImports } from './boot-files.ts';
import { discoverContextFiles, type PromptSlot } from './discovery.ts';
import { createImportExpander, type VisitedFile } from './imports.ts';
import { DEFAULT_FILE_NAME, MEMORY_INDEX } from './names.ts';
import { NO_SUCH_FILE } from './resolve-import.ts';

/** Gemini's own estimate: a window of 1,048,576 tokens, at four characters each. */
const CONTEXT_WINDOW_LENGTH = 4_194_304;

interface PromptEntry {
  readonly slot: PromptSlot;
  readonly path: string;
  readonly text: string;
}

const wrapInTag = (tag: string, text: string): string => text && `<${tag}>\n${text}\n</${tag}>`;

const wrapContext = (sections: string[]): string => wrapInTag('loaded_context', sections.filter(Boolean).join('\n'));

const MEMORY_INDEX_TITLE = 'Private Project Memory Index';

/** The end of the system instruction, followed by the context in the first user message. */
function formatPrompt(entries: readonly PromptEntry[]): string {
  const formatSlot = (targetSlot: PromptSlot): string =>
    entries
      .filter(({ slot }) => slot === targetSlot)
      .map(({ path, text }) => `--- Context from: ${path} ---\n${text}\n--- End of Context from: ${path} ---`)
      .join('\n\n');
  const [global, memory] = [formatSlot('global'), formatSlot('memory')];
  const index = `--- ${MEMORY_INDEX_TITLE} (private, not committed to repo) ---\n${memory}\n--- End ${MEMORY_INDEX_TITLE} ---`;
  const system = memory ? [wrapInTag('global_context', global), wrapInTag('user_project_memory', index)] : [global];
  const user = (['extension', 'project'] as const).map((slot) => wrapInTag(`${slot}_context`, formatSlot(slot)));
  return [wrapContext(system), wrapContext(user)].filter(Boolean).join('\n\n');
}

interface IncludedFile {
  readonly visit: VisitedFile;
  readonly via: string;
  readonly isCollapsed: boolean;
}

const takeFirstPerName = <T>(items: readonly T[], getName: (item: T) => string, usedNames: Set<string>): T[] =>
  items.filter((item) => !usedNames.has(getName(item)) && usedNames.add(getName(item)));

/** One entry for each file, with its best outcome: loaded, then imported, then not loaded. */
function listBootFiles(topFiles: readonly BootFile[], included: readonly IncludedFile[]): BootFile[] {
  const sent = topFiles.filter((file) => file.injected !== null);
  const usedNames = new Set(sent.map(({ name }) => name));
  const nearestFirst = included.toSorted((a, b) => a.visit.depth - b.visit.depth);
  const imported = takeFirstPerName(nearestFirst, ({ visit }) => visit.file.name, usedNames).map(
    ({ visit, via, isCollapsed }) =>
      createExpandedFile(visit, isCollapsed, { injected: null, reason: `Imported into ${via}`, budgetUsed: 0, via }),
  );
  const others = [...topFiles, ...included.flatMap(({ visit }) => listUnloadedImports(visit))];
  return [...sent, ...imported, ...takeFirstPerName(others, ({ name }) => name, usedNames)];
}

function listAssumptions(included: readonly IncludedFile[], size: number, hasReachedLimit: boolean): string[] {
  const missingImport = included
    .flatMap(({ visit }) => visit.imports)
    .find(
      ({ target, outcome, specifier }) =>
        outcome === 'failed' && 'why' in target && target.why === NO_SUCH_FILE && isMarkdown(specifier),
    );
  const topFiles = included.flatMap(({ visit }) => (visit.depth === 0 ? [visit.file] : []));
  const duplicates = topFiles.filter((file) =>
    topFiles.some((other) => other.real !== file.real && other.raw === file.raw),
  );
  return [
    hasReachedLimit && 'There are too many imports to follow. Steward stopped early, but Gemini CLI would continue',
    size > CONTEXT_WINDOW_LENGTH &&
      'This does not fit in the model’s context window. Gemini CLI sends no request at all, and prints no error',
    missingImport &&
      `Steward assumes that @${missingImport.specifier} is missing. If it is a link that loops or leads out of the project, the error has different wording`,
    duplicates.length > 0 &&
      `${formatList(duplicates.map(({ name }) => name))} are assumed to be copies. If they are hard links to one file, only the first loads`,
  ].filter((note) => typeof note === 'string');
}

export function loadGeminiCli(context: LoadContext, session: SessionKind): LoadedPrompt {
  const imports = createImportExpander(context);
  const entries: PromptEntry[] = [];
  const included: IncludedFile[] = [];
  let spent = 0;

  const results = discoverContextFiles(context).map(({ slot, file, refusal }) => {
    if (refusal !== undefined) return file.exclude(refusal);
    const { text, markers, visits } = imports.expand(file);
    // Runs of blank lines are shortened in the system instruction. A subagent gets these files after that step, unshortened.
    const isCollapsed = (slot === 'global' || slot === 'memory') && session !== 'subagent';
    const injected = isCollapsed ? text.trim().replace(BLANK_RUN, '\n\n') : text.trim();
    if (injected === '' || !visits[0]) return file.exclude(BLANK_REASON);

    entries.push({ slot, path: file.path, text: injected });
    included.push(...visits.map((visit) => ({ visit, via: file.name, isCollapsed })));
    const fields = { injected, reason: 'Loaded whole', budgetUsed: injected.length, spentBefore: spent, markers };
    spent += injected.length;
    return { ...createExpandedFile(visits[0], isCollapsed, fields), path: file.path };
  });

  return {
    prompt: formatPrompt(entries),
    files: listBootFiles(withUniqueNames(context, results), included),
    assumptions: listAssumptions(included, spent, imports.hasReachedLimit()),
  };
}

export function explainNotLoaded(name: string): string {
  if (getRuntimeRoot(name) === '@memory')
    return `The only memory files that load at boot are ${MEMORY_INDEX} and its imports`;
  if (basename(name) === DEFAULT_FILE_NAME)
    return name.startsWith('@home/extensions/')
      ? 'Its extension is disabled, is invalid, or names other context files'
      : 'Not in a folder between the project’s root and where Gemini CLI starts. A file in a subfolder loads when a tool reads a file there';
  return 'No loaded file imports it, and it is not a context.fileName file between the project’s root and where Gemini CLI starts';
}
