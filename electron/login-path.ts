import path from 'node:path';
import { runProgram } from '../core/platform/disk/program.ts';

/** A shell's start-up files can be slow, or wait for input. */
const SHELL_TIMEOUT_MS = 5_000;
/** Start-up files can print anything, so this marks where the PATH begins. */
const OUTPUT_MARKER = 'steward-path';

/**
 * An app started from the desktop does not get the folders that the user's shell adds to the PATH, which often contain
 * git, Node and the runtimes. This is not needed on Windows, or when the app is started from a terminal.
 */
export async function withLoginPath(env: NodeJS.ProcessEnv): Promise<NodeJS.ProcessEnv> {
  if (process.platform === 'win32' || process.stdout.isTTY || !env.SHELL) return env;
  // Uses `printenv`, because fish would print $PATH separated by spaces.
  const { output } = await runProgram(env, [env.SHELL, '-i', '-l', '-c', `echo ${OUTPUT_MARKER}; printenv PATH`], {
    timeoutMs: SHELL_TIMEOUT_MS,
    maxBytes: 1024 * 1024,
  });
  const loginPath = new RegExp(`${OUTPUT_MARKER}\\n(.+)\\n`).exec(output)?.[1];
  if (!loginPath) return env;
  const folders = [loginPath, env.PATH ?? ''].flatMap((each) => each.split(path.delimiter)).filter(Boolean);
  return { ...env, PATH: [...new Set(folders)].join(path.delimiter) };
}
