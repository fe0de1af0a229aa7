// There are four kinds of project context. Only the first kind that has any text is loaded.
import { basename, dirname, join, relative } from '../../base/paths/machine-path.ts';
import type { Range } from '../../base/text/lines.ts';
import { nearestWith, upTo } from '../common/boot/place.ts';
import { fileAt, type Turn } from '../common/coding/found.ts';
import type { Surroundings } from '../common/coding/profile.ts';
import { textIn } from '../common/coding/trim.ts';
import { capOf, capped, textOf, type Piece } from './cut.ts';
import { sectionOf, skipped, turnOf, type Section } from './section.ts';
import { readingOf, type Reading } from './text.ts';

export const OWN_NAMES = ['.hermes.md', 'HERMES.md'];
export const AGENTS_NAMES = ['AGENTS.override.md', 'AGENTS.md', 'agents.md'];
export const CLAUDE_NAMES = ['CLAUDE.md', 'claude.md'];

interface Kind {
  readonly found: readonly Reading[];
  /** The files that load if this kind wins, and the reason why another non-empty file does not. */
  readonly chosen: readonly Reading[];
  whyNot(reading: Reading): string;
  render(cap: number): { sections: readonly Section[]; sent: readonly Piece[] };
}

const isUsable = ({ fault }: Reading): boolean => fault === undefined;

const headed = (reading: Reading, label: string, body?: Range): Section =>
  sectionOf(reading, label, `## ${label}\n\n`, body);

function readingsIn(surroundings: Surroundings, folder: string, names: readonly string[]): Reading[] {
  return names.flatMap((name) => fileAt(surroundings, join(folder, name)) ?? []).map(readingOf);
}

/** If the file contains only front matter, it is kept. */
function afterFrontMatter({ text, body }: Reading): Range {
  const length = /^---[^]*?\n---\n*/.exec(textIn(text, body))?.[0].length ?? 0;
  return body.from + length < body.to ? { from: body.from + length, to: body.to } : body;
}

/** `name` is the file's name in a cut marker, whichever spelling was found. */
function oneOf(
  found: readonly Reading[],
  first: Reading | undefined,
  name: string,
  bodyOf?: (reading: Reading) => Range,
): Kind {
  const chosen = first && isUsable(first) ? [first] : [];
  return {
    found,
    chosen,
    whyNot: () => `Hidden by ${first?.file.name}${chosen.length > 0 ? '' : ', although that does not load'}`,
    render(cap) {
      const sections = chosen.map((reading) => headed(reading, basename(reading.file.path), bodyOf?.(reading)));
      return {
        sections,
        sent: sections.flatMap(({ pieces, reading }) => capped(pieces, cap, name, reading.file.path)),
      };
    },
  };
}

function agentsChain(byFolder: readonly (readonly Reading[])[], cwd: string): Kind {
  const firsts = byFolder.flatMap((readings) => readings.find(isUsable) ?? []);
  const original = ({ text, body }: Reading): Reading | undefined =>
    firsts.find((other) => textIn(other.text, other.body) === textIn(text, body));
  const chosen = firsts.filter((reading) => original(reading) === reading);
  const labelOf = ({ file }: Reading): string => relative(cwd, file.path);
  return {
    found: byFolder.flat(),
    chosen,
    whyNot: (reading) =>
      firsts.includes(reading)
        ? `The same text as ${original(reading)?.file.name}, which loads once`
        : `Hidden by ${firsts.find(({ file }) => dirname(file.path) === dirname(reading.file.path))?.file.name}: Hermes takes one file from each folder`,
    render(cap) {
      const sections = chosen.map((reading) => headed(reading, labelOf(reading)));
      const joined = sections.flatMap(({ pieces, reading }, index) => [
        ...(index > 0 ? [{ text: '\n\n' }] : []),
        ...capped(pieces, cap, labelOf(reading), reading.file.path),
      ]);
      const sent =
        sections.length > 1 ? capped(joined, cap, 'AGENTS.md (directory chain)', join(cwd, 'AGENTS.md')) : joined;
      return { sections, sent };
    },
  };
}

function cursorRules(surroundings: Surroundings): Kind {
  const { cwd } = surroundings;
  const rules = surroundings.list(join(cwd, '.cursor/rules')).filter((name) => name.endsWith('.mdc'));
  const found = readingsIn(surroundings, cwd, [
    '.cursorrules',
    ...rules.toSorted().map((name) => `.cursor/rules/${name}`),
  ]);
  const chosen = found.filter(isUsable);
  return {
    found,
    chosen,
    whyNot: () => 'Not among the Cursor rules that load',
    render(cap) {
      const sections = chosen.map((reading) => headed(reading, relative(cwd, reading.file.path)));
      const joined = sections.flatMap(({ pieces }) => [...pieces, { text: '\n\n' }]);
      return { sections, sent: capped(joined, cap, '.cursorrules', join(cwd, '.cursorrules')) };
    },
  };
}

export function projectContext(surroundings: Surroundings): { text: string; turns: Turn[] } {
  const { cwd } = surroundings;
  const folders = upTo(cwd, nearestWith(surroundings, cwd, ['.git']) ?? cwd);
  const own = folders.flatMap((folder) => readingsIn(surroundings, folder, OWN_NAMES));
  const claude = readingsIn(surroundings, cwd, CLAUDE_NAMES);
  const kinds = [
    oneOf(own, own[0], '.hermes.md', afterFrontMatter),
    agentsChain(
      folders.toReversed().map((folder) => readingsIn(surroundings, folder, AGENTS_NAMES)),
      cwd,
    ),
    oneOf(claude, claude.find(isUsable), 'CLAUDE.md'),
    cursorRules(surroundings),
  ];

  const winner = kinds.find(({ chosen }) => chosen.length > 0);
  const cap = capOf(surroundings.settings);
  const { sections = [], sent = [] } = winner?.render(cap) ?? {};
  const outranked = `Hidden by ${winner?.chosen[0]?.file.name}: Hermes loads only one kind of project file`;
  const others = kinds.flatMap((kind) =>
    kind.found.flatMap((reading) => {
      if (!kind.chosen.includes(reading)) return [skipped(reading, reading.fault ?? kind.whyNot(reading))];
      return kind === winner ? [] : [skipped(reading, outranked)];
    }),
  );
  return { text: textOf(sent), turns: [...sections.map((section) => turnOf(section, sent, cap)), ...others] };
}
