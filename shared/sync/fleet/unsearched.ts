import picomatch from 'picomatch/posix.js';
import { plainName } from '../../runtimes/common/boot/host.ts';

/** Whether the steward has left a file out of an agent's search. A folder stands for all in it, and letter case does not count. */
export function leftOutBy(globs: readonly string[] = []): (name: string) => boolean {
  const matches = picomatch(
    globs.flatMap((glob) => [glob, `${glob.replace(/\/$/, '')}/**`]),
    { nocase: true },
  );
  return (name) => matches(name) || matches(plainName(name));
}
