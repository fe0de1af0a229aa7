// The `path` matcher.
import { isAbsolute, join, normalize } from 'pathe';
import type { ActionLocation, TouchedPath } from './action.ts';
import { compileWildcard, expandBraces, hasWildcards, matchPathSegments } from './glob.ts';

/** `cwd` is undefined if it is not known, for example on another machine. */
export function resolveActionPath(path: string, cwd: string | undefined, home: string): string {
  const expanded = path.replace(/^file:\/\//, '').replace(/^~(?=$|[/\\])/, () => home);
  return isAbsolute(expanded) || cwd === undefined ? normalize(expanded) : join(cwd, expanded);
}

/** Ignores letter case, because some file systems do. */
const splitSegments = (path: string): string[] => path.toLowerCase().split('/').filter(Boolean);

/** A relative glob matches at any depth, unless `./` anchors it to the workspace. */
function splitGlobSegments(glob: string, { workspace, home }: ActionLocation): string[] {
  const expanded = glob.replace(/^\$HOME\b/, '~').replace(/(?<=[^/~.])\/$/, '/**');
  const isAnchored = /^(?:~|\.\.?)(?:\/|$)/.test(expanded) || isAbsolute(expanded);
  return isAnchored ? splitSegments(resolveActionPath(expanded, workspace, home)) : ['**', ...splitSegments(expanded)];
}

function affectsGlob(globs: readonly string[], { path, changes }: TouchedPath): boolean {
  const isAnchored = globs[0] !== '**';
  if (isAnchored && !isAbsolute(path)) return false;
  // The shell expands a wildcard in the path to any existing name, which could be the name in the glob.
  const segments = splitSegments(path).map((name, at, all) => {
    const hasLiteralPrefix = at === all.length - 1 && /^[^*?[]{2}/.test(name);
    const globSegment =
      isAnchored && !globs.slice(0, at).includes('**') ? globs[at] : hasLiteralPrefix ? globs.at(-1) : undefined;
    const isHidden = globSegment?.startsWith('.') && !name.startsWith('.');
    return globSegment && !isHidden && hasWildcards(name) && compileWildcard(name)(globSegment) ? globSegment : name;
  });
  if (matchPathSegments(globs, segments)) return true;
  if (changes !== 'all') return false;
  const prefix = globs.slice(0, segments.length);
  const isParentOfGlob = isAnchored && !prefix.includes('**') && matchPathSegments(prefix, segments);
  return isParentOfGlob || (path.endsWith('/*') && matchPathSegments(globs, segments.slice(0, -1)));
}

/** Returns the first path that the glob matches. */
export function matchPath(
  glob: string,
  paths: readonly TouchedPath[],
  location: ActionLocation,
): TouchedPath | undefined {
  if (paths.length === 0) return undefined;
  const choices = expandBraces(glob).map((choice) => splitGlobSegments(choice, location));
  const isMatch = (each: TouchedPath): boolean => choices.some((globs) => affectsGlob(globs, each));
  const { resolveLinks } = location;
  return paths.find(
    (each) =>
      isMatch(each) || (resolveLinks && isAbsolute(each.path) && isMatch({ ...each, path: resolveLinks(each.path) })),
  );
}
