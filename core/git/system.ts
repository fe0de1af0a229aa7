// The one place that runs the user's own git, for what only that can do: SSH and credential helpers.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import type { Machine } from '../context.ts';
import { codeOf, orNothing } from '../disk/errors.ts';

export type GitOutcome =
  | { readonly kind: 'done' | 'failed'; readonly output: string; readonly said: string }
  | { readonly kind: 'no-git' | 'late' };

/** These would point git at whatever repository Steward was started from, as in a hook. */
const OF_ANOTHER_REPOSITORY =
  /^GIT_(?:DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|COMMON_DIR|NAMESPACE)$/;

export async function runGit(
  { environment = {} }: Machine,
  args: readonly string[],
  seconds: number,
  input = '',
): Promise<GitOutcome> {
  const inherited = Object.entries(environment).filter(
    ([name]) => !OF_ANOTHER_REPOSITORY.test(name) && name !== 'STEWARD_REMOTE_TOKEN',
  );
  const env = {
    ...Object.fromEntries(inherited),
    LC_ALL: 'C',
    GIT_TERMINAL_PROMPT: '0',
    GCM_INTERACTIVE: 'never',
    SSH_ASKPASS_REQUIRE: 'never',
  };
  // In a session of its own it has no terminal, so ssh cannot wait at a question that nobody will answer.
  const detached = process.platform !== 'win32';
  const child = spawn('git', args, { env, detached, windowsHide: true });
  let isLate = false;
  const timer = setTimeout(() => {
    isLate = true;
    orNothing(() => (detached && child.pid ? process.kill(-child.pid, 'SIGKILL') : child.kill()));
  }, seconds * 1_000);
  try {
    child.stdin.on('error', () => undefined).end(input);
    const [output, said] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
    return isLate ? { kind: 'late' } : { kind: child.exitCode === 0 ? 'done' : 'failed', output, said };
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return { kind: 'no-git' };
    throw error;
  } finally {
    clearTimeout(timer);
  }
}
