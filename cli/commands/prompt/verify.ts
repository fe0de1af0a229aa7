import path from 'node:path';
import { InvalidArgumentError } from 'commander';
import { StewardError } from '../../../shared/base/errors.ts';
import {
  formatVerification,
  getVerificationProblem,
  listVerificationNotes,
} from '../../../shared/preview/verify/report.ts';
import type { CliCommand } from '../../common/command.ts';
import { toAbsolutePath } from '../../common/options.ts';
import { createSessionOption, type TargetOptions } from './target.ts';

/** The command starts itself again under this name, inside the network namespace. */
const INSIDE_COMMAND = 'verify-inside';
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const MAX_TIMEOUT_SECONDS = 86_400;

interface VerifyFlags extends Omit<TargetOptions, 'at'> {
  readonly install: string;
  readonly node?: string;
  readonly timeout: number;
  readonly allowNetwork?: boolean;
  readonly save?: string;
}

function parseTimeout(text: string): number {
  if (Number(text) > 0 && Number(text) <= MAX_TIMEOUT_SECONDS) return Number(text);
  throw new InvalidArgumentError('Give a number of seconds, up to a day.');
}

/** On a signal, aborts `work` and lets it clean up before the process ends. */
async function runInterruptibly<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const abort = (): void =>
    controller.abort(new StewardError('refused', 'Interrupted before the runtime sent its prompt.', 'Run it again.'));
  for (const signal of SIGNALS) process.on(signal, abort);
  try {
    return await work(controller.signal);
  } finally {
    for (const signal of SIGNALS) process.off(signal, abort);
  }
}

export function addVerifyCommand(program: CliCommand): void {
  program
    .command('verify')
    .description(
      'Compare the preview with a real runtime’s prompt. It starts your own install of the runtime, with no network.',
    )
    .argument('<folder>', 'a workspace; the runtime gets a copy, so the folder is not changed')
    .requiredOption(
      '--install <dir>',
      'where `npm install` was run, a global prefix, or the package’s own folder',
      toAbsolutePath,
    )
    .option('--runtime <name[@version]>', 'the runtime (default: detected, at the installed version)')
    .addOption(createSessionOption())
    .option('--config <file>', 'the runtime’s config; only settings that affect the prompt are used', toAbsolutePath)
    .option('--home <dir>', 'the agent’s home folder, which is not changed', toAbsolutePath)
    .option('--cwd <subdir>', 'the subfolder of the workspace in which the runtime starts')
    .option('--node <path>', 'the Node that runs the runtime (default: this one)', toAbsolutePath)
    .option('--timeout <seconds>', 'how long to wait for the prompt', parseTimeout, 300)
    .option('--allow-network', 'continue even if the runtime cannot be kept off the network')
    .option('--save <file>', 'save a recording of the boot files and the prompt', toAbsolutePath)
    .example('steward verify ~/.openclaw/workspace --install "$(npm prefix --global)"')
    .handle(async (run, folder: string, flags: VerifyFlags) => {
      const { planVerification } = await import('../../../core/host/verify/plan.ts');
      const { verifyPreview } = await import('../../../core/host/verify/verify.ts');
      const { save } = flags;
      const options = {
        ...flags,
        node: flags.node ?? process.execPath,
        seconds: flags.timeout,
        runnerCommand: [process.execPath, ...process.argv.slice(1, 2), INSIDE_COMMAND],
      };
      const plan = planVerification(run.context, path.resolve(folder), options);
      const verification = await runInterruptibly((signal) => verifyPreview(run.context, plan, { ...options, signal }));
      const { matches, preview, installed, differences, misplaced, seeded, realPrompt } = verification;
      const problem = getVerificationProblem(verification, save);
      return {
        json: {
          matches,
          runtime: preview.runtime,
          version: preview.version,
          installed,
          session: preview.session,
          isolated: verification.isolationFailure === undefined,
          notes: listVerificationNotes(verification),
          files: preview.files.map(({ name, status }) => ({ name, status })),
          differences,
          misplaced,
          seeded,
          unverified: verification.unverifiedFiles,
          prompt: preview.prompt,
          realPrompt,
          saved: save,
        },
        lines: [formatVerification(verification), save !== undefined && ['', `The recording is in ${save}.`]],
        problems: problem && [problem],
      };
    });

  program.command(INSIDE_COMMAND, { hidden: true }).action(async () => {
    const { serveJob } = await import('../../../core/host/verify/runner.ts');
    await serveJob(process.stdin, process.stdout);
    process.exit();
  });
}
