// Runs the user's own git, for SSH, credential helpers, repacking and fast searches of history.
import type { LocalSystem } from '../context.ts';
import { runProgram, type ProgramOptions, type ProgramResult } from '../disk/program.ts';

/** These would point git at the repository that Steward was started from, for example in a git hook. */
const REPOSITORY_VARIABLES =
  /^GIT_(?:DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|COMMON_DIR|NAMESPACE)$/;

export function runGit(
  { environment = {} }: LocalSystem,
  args: readonly string[],
  seconds: number,
  options: Pick<ProgramOptions, 'input' | 'onOutput'> = {},
): Promise<ProgramResult> {
  const inherited = Object.entries(environment).filter(([name]) => !REPOSITORY_VARIABLES.test(name));
  const env = {
    ...Object.fromEntries(inherited),
    LC_ALL: 'C',
    GIT_TERMINAL_PROMPT: '0',
    GCM_INTERACTIVE: 'never',
    SSH_ASKPASS_REQUIRE: 'never',
  };
  return runProgram(env, ['git', ...args], { timeoutMs: seconds * 1_000, ...options });
}
