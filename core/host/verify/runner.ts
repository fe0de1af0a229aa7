// The process that runs inside the network namespace, with the runtime and the mock model. It reads one job and writes one result.
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import readline from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import { getErrorMessage } from '../../../shared/base/errors.ts';
import type { StartCommand } from '../../../shared/runtimes/common/verify/launch.ts';
import { tryOrUndefined } from '../../platform/disk/errors.ts';
import { prepareNamespace, type NetworkIsolation } from './isolation.ts';
import { startMockModel } from './mock.ts';

const MAX_LOG_LENGTH = 8_000;

export interface VerifyJob extends Omit<StartCommand, 'files'> {
  readonly isolation: NetworkIsolation | undefined;
  readonly command: readonly string[];
  readonly cwd: string;
  readonly port: number;
  readonly seconds: number;
}

export type VerifyJobResult =
  | { readonly kind: 'sent'; readonly request: unknown }
  | { readonly kind: 'not-isolated'; readonly why: string }
  | { readonly kind: 'no-prompt' | 'timeout'; readonly log: string };

async function startRuntime(
  job: VerifyJob,
  children: ChildProcess[],
  end: (result: VerifyJobResult) => void,
): Promise<void> {
  const why = job.isolation && prepareNamespace(job.isolation);
  if (why) return end({ kind: 'not-isolated', why });
  await startMockModel(job.port, job.delegation, (request) => end({ kind: 'sent', request }));

  let log = '';
  let { client } = job;
  const [program = '', ...prefix] = job.command;
  function run(args: readonly string[], isClient: boolean): void {
    const { cwd, env } = job;
    const child = spawn(program, [...prefix, ...args], {
      cwd,
      env,
      detached: true,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    children.push(child);
    for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', onOutput);
    child.on('error', (error) => end({ kind: 'no-prompt', log: error.message }));
    // 'close' would wait for any process that the child left running. The delay lets its last output arrive.
    child.on('exit', (code) => (isClient && code === 0) || setTimeout(() => end({ kind: 'no-prompt', log }), 200));
  }
  function onOutput(text: string): void {
    log += text;
    if (client && log.includes(client.ready)) {
      run(client.args, true);
      client = undefined;
    }
    log = log.slice(-MAX_LOG_LENGTH);
  }
  run(job.args, false);
  setTimeout(() => end({ kind: 'timeout', log }), job.seconds * 1_000);
}

/** Also stops when `input` closes, which means that Steward was interrupted or killed. */
export async function serveJob(input: Readable, output: Writable): Promise<void> {
  const lines = readline.createInterface({ input });
  const children: ChildProcess[] = [];
  const result = await new Promise<VerifyJobResult | undefined>((end) => {
    lines.once('close', () => end(undefined));
    lines.once('line', (line) => {
      startRuntime(JSON.parse(line) as VerifyJob, children, end).catch((error: unknown) =>
        end({ kind: 'no-prompt', log: getErrorMessage(error) }),
      );
    });
  });
  // Each child leads a process group, which includes everything that it started.
  await Promise.all(
    children.map(async (child) => {
      const { pid, exitCode, signalCode } = child;
      if (pid === undefined) return;
      tryOrUndefined(() => process.kill(-pid, 'SIGKILL'));
      if (exitCode === null && signalCode === null) await once(child, 'exit');
    }),
  );
  if (result) await new Promise((resolve) => output.write(JSON.stringify(result), resolve));
}
