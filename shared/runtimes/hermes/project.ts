// Hermes reads four kinds of project file: HERMES.md, AGENTS.md, CLAUDE.md and Cursor rules. Only the first with text loads.
import { basename, dirname, join, relative } from '../../base/paths/machine-path.ts';
import type { TextRange } from '../../base/text/lines.ts';
import { findNearestFolder, listFoldersBetween } from '../common/boot/location.ts';
import type { LoadResult } from '../common/coding/boot-files.ts';
import type { LoadContext } from '../common/coding/profile.ts';
import { sliceRange } from '../common/coding/trim.ts';
import { cutToLimit, getContextFileLimit, joinContextPieces, type ContextPiece } from './cut.ts';
import { createContextSection, createSectionResult, type ContextSection } from './section.ts';
import { readFiles, type PythonText } from './text.ts';

export const HERMES_NAMES = ['.hermes.md', 'HERMES.md'];
export const AGENTS_NAMES = ['AGENTS.override.md', 'AGENTS.md', 'agents.md'];
export const CLAUDE_NAMES = ['CLAUDE.md', 'claude.md'];

interface ContextKind {
  readonly sources: readonly PythonText[];
  /** The files that load if this kind is used. `explainNotLoaded` is for the other files that have text. */
  readonly selection: readonly PythonText[];
  explainNotLoaded(source: PythonText): string;
  render(limit: number): { sections: readonly ContextSection[]; sent: readonly ContextPiece[] };
}

const isUsable = ({ problem }: PythonText): boolean => problem === undefined;

const createHeadedSection = (source: PythonText, label: string, body?: TextRange): ContextSection =>
  createContextSection(source, label, `## ${label}\n\n`, body);

/** Returns the whole body if the file contains only front matter. */
function skipFrontMatter({ text, body }: PythonText): TextRange {
  const length = /^---[^]*?\n---\n*/.exec(sliceRange(text, body))?.[0].length ?? 0;
  return body.from + length < body.to ? { from: body.from + length, to: body.to } : body;
}

/** `name` is the file's name in a cut marker, whichever spelling was found. */
function createSingleFileKind(
  sources: readonly PythonText[],
  first: PythonText | undefined,
  name: string,
  getBody?: (source: PythonText) => TextRange,
): ContextKind {
  const selection = first && isUsable(first) ? [first] : [];
  return {
    sources,
    selection,
    explainNotLoaded: () =>
      `Hidden by ${first?.file.name}${selection.length > 0 ? '' : ', although that file does not load'}`,
    render(limit) {
      const sections = selection.map((source) =>
        createHeadedSection(source, basename(source.file.path), getBody?.(source)),
      );
      const sent = sections.flatMap(({ pieces, source }) => cutToLimit(pieces, limit, name, source.file.path));
      return { sections, sent };
    },
  };
}

function createAgentsKind(byFolder: readonly (readonly PythonText[])[], cwd: string): ContextKind {
  const firstSources = byFolder.flatMap((sources) => sources.find(isUsable) ?? []);
  const findFirstCopy = ({ text, body }: PythonText): PythonText | undefined =>
    firstSources.find((other) => sliceRange(other.text, other.body) === sliceRange(text, body));
  const selection = firstSources.filter((source) => findFirstCopy(source) === source);
  const getLabel = ({ file }: PythonText): string => relative(cwd, file.path);
  return {
    sources: byFolder.flat(),
    selection,
    explainNotLoaded: (source) =>
      firstSources.includes(source)
        ? `The same text as ${findFirstCopy(source)?.file.name}, which loads once`
        : `Hidden by ${firstSources.find(({ file }) => dirname(file.path) === dirname(source.file.path))?.file.name}: Hermes loads only one file from each folder`,
    render(limit) {
      const sections = selection.map((source) => createHeadedSection(source, getLabel(source)));
      const joined = sections.flatMap(({ pieces, source }, index) => [
        ...(index > 0 ? [{ text: '\n\n' }] : []),
        ...cutToLimit(pieces, limit, getLabel(source), source.file.path),
      ]);
      const sent =
        sections.length > 1 ? cutToLimit(joined, limit, 'AGENTS.md (directory chain)', join(cwd, 'AGENTS.md')) : joined;
      return { sections, sent };
    },
  };
}

function createCursorKind(context: LoadContext): ContextKind {
  const { cwd } = context;
  const rules = context.list(join(cwd, '.cursor/rules')).filter((name) => name.endsWith('.mdc'));
  const sources = readFiles(context, cwd, ['.cursorrules', ...rules.toSorted().map((name) => `.cursor/rules/${name}`)]);
  const selection = sources.filter(isUsable);
  return {
    sources,
    selection,
    explainNotLoaded: () => 'Not among the Cursor rules that load',
    render(limit) {
      const sections = selection.map((source) => createHeadedSection(source, relative(cwd, source.file.path)));
      const joined = sections.flatMap(({ pieces }) => [...pieces, { text: '\n\n' }]);
      return { sections, sent: cutToLimit(joined, limit, '.cursorrules', join(cwd, '.cursorrules')) };
    },
  };
}

export function loadProjectContext(context: LoadContext): { text: string; results: LoadResult[] } {
  const { cwd } = context;
  const folders = listFoldersBetween(cwd, findNearestFolder(context, cwd, ['.git']) ?? cwd);
  const hermesFiles = folders.flatMap((folder) => readFiles(context, folder, HERMES_NAMES));
  const agents = folders.toReversed().map((folder) => readFiles(context, folder, AGENTS_NAMES));
  const claude = readFiles(context, cwd, CLAUDE_NAMES);
  const kinds = [
    createSingleFileKind(hermesFiles, hermesFiles[0], '.hermes.md', skipFrontMatter),
    createAgentsKind(agents, cwd),
    createSingleFileKind(claude, claude.find(isUsable), 'CLAUDE.md'),
    createCursorKind(context),
  ];

  const winner = kinds.find(({ selection }) => selection.length > 0);
  const limit = getContextFileLimit(context.settings);
  const { sections = [], sent = [] } = winner?.render(limit) ?? {};
  const hiddenReason = `Hidden by ${winner?.selection[0]?.file.name}: Hermes loads only one kind of project file`;
  const others = kinds.flatMap((kind) =>
    kind.sources.flatMap((source) => {
      if (!kind.selection.includes(source))
        return [source.file.exclude(source.problem ?? kind.explainNotLoaded(source))];
      return kind === winner ? [] : [source.file.exclude(hiddenReason)];
    }),
  );
  const results = [...sections.map((section) => createSectionResult(section, sent, limit)), ...others];
  return { text: joinContextPieces(sent), results };
}
