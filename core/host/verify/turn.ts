// Makes the runtime take one turn, without network access if possible.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { StewardError } from '../../../shared/base/errors.ts';
import { tryOrUndefined } from '../../platform/disk/errors.ts';
import type { NetworkIsolation } from './isolation.ts';
import type { VerifyJob, VerifyJobResult } from './runner.ts';

/** Extra time for the runner process to start and to clean up. */
const GRACE_SECONDS = 30;

export interface TurnOptions {
  /** The command that runs `serveJob`. */
  readonly runnerCommand: readonly string[];
  readonly allowNetwork?: boolean | undefined;
  readonly signal: AbortSignal;
}

export interface TurnResult {
  readonly request: unknown;
  /** Why the runtime could reach the network, if it could. */
  readonly isolationFailure: string | undefined;
}

async function runJob(job: VerifyJob, { runnerCommand, signal }: TurnOptions): Promise<VerifyJobResult> {
  signal.throwIfAborted();
  const [program = '', ...args] = [...(job.isolation?.enter ?? []), ...runnerCommand];
  // It gets its own process group, so that Ctrl-C reaches only Steward, which then shuts it down cleanly.
  const child = spawn(program, args, {
    env: {},
    detached: true,
    timeout: (job.seconds + GRACE_SECONDS) * 1_000,
    killSignal: 'SIGKILL',
  });
  const stop = (): unknown => child.stdin.end();
  signal.addEventListener('abort', stop);
  // Ignore write errors: if the child has died, its output says why.
  child.stdin.on('error', () => undefined).write(`${JSON.stringify(job)}\n`);
  const [output, log] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  signal.removeEventListener('abort', stop);
  signal.throwIfAborted();
  return tryOrUndefined(() => JSON.parse(output) as VerifyJobResult) ?? { kind: 'no-prompt', log };
}

function formatLogTail(log: string): string {
  const lines = log.split('\n').filter((line) => line.trim() !== '' && !/^\s+at |^Node\.js v/.test(line));
  const lastLines = lines.slice(-8).map((line) => `\n  ${line.slice(0, 300)}`);
  return lastLines.length > 0 ? ` Its last output was:${lastLines.join('')}` : '';
}

export function checkMayRun(isolation: NetworkIsolation | string, allowNetwork = false): void {
  if (typeof isolation !== 'string' || allowNetwork) return;
  throw new StewardError(
    'refused',
    `The runtime was not started, because it cannot be kept off the network here: ${isolation}.`,
    'Fix that, or add --allow-network. The runtime then still gets a dummy key and a mock model, but may contact its vendor’s servers.',
  );
}

/** `isolation` is how to enter a namespace, or the reason why that is not possible. */
export async function takeTurn(
  title: string,
  job: Omit<VerifyJob, 'isolation'>,
  isolation: NetworkIsolation | string,
  options: TurnOptions,
): Promise<TurnResult> {
  checkMayRun(isolation, options.allowNetwork);
  const isExposed = typeof isolation === 'string';
  const result = await runJob({ ...job, isolation: isExposed ? undefined : isolation }, options);
  if (result.kind === 'sent') return { request: result.request, isolationFailure: isExposed ? isolation : undefined };
  if (result.kind === 'not-isolated') return takeTurn(title, job, result.why, options);
  const output = formatLogTail(result.log);
  if (result.kind === 'timeout')
    throw new StewardError(
      'limit',
      `${title} sent no prompt within ${job.seconds} s.${output}`,
      'Allow more time with --timeout SECONDS.',
    );
  throw new StewardError(
    'invalid',
    `${title} ended without sending a prompt.${output}`,
    'Check that this install starts by itself, and that the boot files fit its model’s context.',
  );
}
