import picomatch from 'picomatch/posix.js';

/** For a glob from a runtime's config. One that is empty, or too long to be a glob, matches nothing. */
export function matcherOf(glob: string, options: { dot?: boolean } = {}): (path: string) => boolean {
  try {
    const matches = picomatch(glob, options);
    return (path) => matches(path);
  } catch {
    return () => false;
  }
}
