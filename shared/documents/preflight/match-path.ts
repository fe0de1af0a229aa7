// The `path` matcher.
import { isAbsolute, join, normalize } from 'pathe';
import type { ActionLocation, TouchedPath } from './action.ts';
import { compileWildcard, expandBraces, hasWildcards, matchPathSegments } from './glob.ts';

/** `cwd` is undefined if it is not known, for example on another machine. */
export function resolveActionPath(path: string, cwd: string | undefined, home: string): string {
  const whole = path.replace(/^file:\/\//, '').replace(/^~(?=$|[/\\])/, () => home);
  return isAbsolute(whole) || cwd === undefined ? normalize(whole) : join(cwd, whole);
}

/** Ignores case, because some file systems do. */
const splitSegments = (path: string): string[] => path.toLowerCase().split('/').filter(Boolean);

/** A relative glob matches at any depth, unless `./` anchors it to the workspace. */
function splitGlobSegments(glob: string, { workspace, home }: ActionLocation): string[] {
  const whole = glob.replace(/^\$HOME\b/, '~').replace(/(?<=[^/~.])\/$/, '/**');
  const isAnchored = /^(?:~|\.\.?)(?:\/|$)/.test(whole) || isAbsolute(whole);
  return isAnchored ? splitSegments(resolveActionPath(whole, workspace, home)) : ['**', ...splitSegments(whole)];
}

function affectsGlob(globs: readonly string[], { path, changes }: TouchedPath): boolean {
  const isAnchored = globs[0] !== '**';
  if (isAnchored && !isAbsolute(path)) return false;
  // The shell expands a wildcard in the path to any existing name, which could be the name in the rule.
  const names = splitSegments(path).map((name, at, all) => {
    const isPointed = at === all.length - 1 && /^[^*?[]{2}/.test(name);
    const wanted = isAnchored && !globs.slice(0, at).includes('**') ? globs[at] : isPointed ? globs.at(-1) : undefined;
    const isHidden = wanted?.startsWith('.') && !name.startsWith('.');
    return wanted && !isHidden && hasWildcards(name) && compileWildcard(name)(wanted) ? wanted : name;
  });
  if (matchPathSegments(globs, names)) return true;
  if (changes !== 'all') return false;
  const folder = path.endsWith('/*') ? names.slice(0, -1) : [];
  const holdsIt =
    isAnchored &&
    !globs.slice(0, names.length).includes('**') &&
    matchPathSegments(globs.slice(0, names.length), names);
  return holdsIt || (path.endsWith('/*') && matchPathSegments(globs, folder));
}

/** Returns the first path that the glob matches. */
export function matchPath(
  glob: string,
  touched: readonly TouchedPath[],
  place: ActionLocation,
): TouchedPath | undefined {
  if (touched.length === 0) return undefined;
  const choices = expandBraces(glob).map((choice) => splitGlobSegments(choice, place));
  const isNamed = (each: TouchedPath): boolean => choices.some((globs) => affectsGlob(globs, each));
  const { realOf } = place;
  return touched.find(
    (each) => isNamed(each) || (realOf && isAbsolute(each.path) && isNamed({ ...each, path: realOf(each.path) })),
  );
}
