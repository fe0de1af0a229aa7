import picomatch from 'picomatch/posix.js';

/** Whether `claudeMdExcludes` names an absolute path. */
export function excluder(globs: readonly string[]): (path: string) => boolean {
  const matchers = globs.flatMap((glob) => {
    try {
      return [picomatch(glob.replaceAll('\\', '/'), { dot: true })];
    } catch {
      // Empty, or too long to be a glob.
      return [];
    }
  });
  return (path) => matchers.some((matches) => matches(path));
}
