// Resolves `@path` imports to files.
import { dirname, join, resolve } from '../../base/paths/machine-path.ts';

const TEXT_EXTENSIONS = new Set(
  `adoc asciidoc astro bash bat c cc cfg cjs clj cljc cljs cmake cmd conf config cpp cs css csv cts cxx dart diff edn
  ejs elm env erb erl ex exs f f90 f95 fish for go gql gradle graphql h hbs hpp hrl hs htm html hxx ini jade java js
  json jsx kt kts latex less lhs lock log lua make makefile md mjs ml mli mts org patch php pl pm properties proto ps1
  pug py pyi pyw r rake rb rs rst sass sbt scala scss sh sql svelte swift tex text toml ts tsx txt vue xml yaml yml
  zsh`.split(/\s+/),
);

const MENTION = /(?<!\S)@((?:[^\s\\]|\\ )+)/g;
const PATH_START = /^(?:[\w.-]|~\/|\/.)/;
const CLOSING_PUNCTUATION = '.,;:!?)]}';

/** A dot at the start of a name does not begin an extension. */
export const getExtension = (path: string): string => /[^/](\.[^./]*)$/.exec(path.slice(-256))?.[1] ?? '';

export const hasTextExtension = (path: string): boolean =>
  getExtension(path) === '' || TEXT_EXTENSIONS.has(getExtension(path).slice(1).toLowerCase());

/** Trailing punctuation is ignored only after the name of a markdown file. */
function parseMentionPath(mention: string): string | undefined {
  const rawPath = (mention.split('#')[0] ?? '').replaceAll('\\ ', ' ');
  let end = rawPath.length;
  while (end > 0 && CLOSING_PUNCTUATION.includes(rawPath.charAt(end - 1))) end -= 1;
  const path = rawPath.slice(0, end);
  return PATH_START.test(path) && (path === rawPath || /\.md$/i.test(path)) ? path.trimEnd() : undefined;
}

/** Returns unique absolute paths. Most of them do not exist, because any word after an `@` is treated as a path. */
export function findImportPaths(prose: readonly string[], importer: string, userHome: string): string[] {
  const mentions = new Set(prose.flatMap((text) => Array.from(text.matchAll(MENTION), (match) => match[1] ?? '')));
  const paths = [...mentions]
    .flatMap((mention) => parseMentionPath(mention) ?? [])
    .map((path) => resolve(dirname(importer), path.startsWith('~/') ? join(userHome, path.slice(2)) : path));
  return [...new Set(paths)];
}
