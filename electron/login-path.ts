import path from 'node:path';
import { runProgram } from '../core/platform/disk/program.ts';

/** Start-up files can be slow, or wait for an answer. */
const PATIENCE_MS = 5_000;
/** They can also print anything. */
const MARK = 'steward-path';

/**
 * An app that is started from the desktop lacks what the user's shell adds to the PATH, which is often where git, Node
 * and the runtimes are. Windows gives every program the same one, and a terminal has given its own.
 */
export async function withLoginPath(env: NodeJS.ProcessEnv): Promise<NodeJS.ProcessEnv> {
  if (process.platform === 'win32' || process.stdout.isTTY || !env.SHELL) return env;
  // `printenv`, since fish would print its own $PATH with spaces.
  const { output } = await runProgram(env, [env.SHELL, '-i', '-l', '-c', `echo ${MARK}; printenv PATH`], {
    ms: PATIENCE_MS,
    mostBytes: 1024 * 1024,
  });
  const found = new RegExp(`${MARK}\\n(.+)\\n`).exec(output)?.[1];
  if (!found) return env;
  const folders = [found, env.PATH ?? ''].flatMap((each) => each.split(path.delimiter)).filter(Boolean);
  return { ...env, PATH: [...new Set(folders)].join(path.delimiter) };
}
