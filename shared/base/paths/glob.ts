import picomatch from 'picomatch/posix.js';

/** Compiles a glob from a runtime's config. An empty or overlong glob matches nothing. */
export function compileRuntimeGlob(glob: string, options: { dot?: boolean } = {}): (path: string) => boolean {
  try {
    const matches = picomatch(glob, options);
    return (path) => matches(path);
  } catch {
    return () => false;
  }
}
