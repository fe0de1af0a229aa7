// Runs one of the user's programs with a time limit, and never through a shell.
import { spawn, spawnSync, type ChildProcess, type ChildProcessWithoutNullStreams } from 'node:child_process';
import path from 'node:path';
import type { LocalSystem } from '../context.ts';
import { getErrorCode, tryOrUndefined } from './errors.ts';
import { findWindowsProgram, getWindowsVariable } from './windows-program.ts';

export interface ProgramOptions {
  readonly timeoutMs: number;
  readonly cwd?: string | undefined;
  readonly input?: string | undefined;
  readonly maxBytes?: number | undefined;
  /** Receives the output while the program runs. */
  readonly onOutput?: ((chunk: Buffer) => void) | undefined;
}

export interface ProgramResult {
  /** After `timeout` and `too-much-output` the program was killed. `refused` means that it exists but cannot be started. */
  readonly kind: 'done' | 'failed' | 'timeout' | 'too-much-output' | 'missing' | 'refused';
  readonly output: string;
  readonly stderr: string;
  readonly code?: number | null | undefined;
}

/** How long to wait for output after the program exits. A child that it left running may keep the pipes open. */
const DRAIN_MS = 1_000;

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const signalHandlers = new Set<unknown>();

/** A detached program does not get this process's signals, and would outlive its time limit. Returns a function to unregister. */
function killOnExit(kill: () => void): () => void {
  const release = (): void => {
    process.off('exit', kill);
    for (const signal of SIGNALS) process.off(signal, onSignal);
    signalHandlers.delete(onSignal);
  };
  function onSignal(signal: NodeJS.Signals): void {
    // Another listener is shutting down cleanly, and will wait for the program.
    if (process.listeners(signal).some((listener) => !signalHandlers.has(listener))) return;
    kill();
    release();
    if (signalHandlers.size === 0) process.kill(process.pid, signal);
  }
  signalHandlers.add(onSignal);
  process.on('exit', kill);
  for (const signal of SIGNALS) process.prependListener(signal, onSignal);
  return release;
}

function killTree(environment: LocalSystem['environment'], child: ChildProcess): void {
  if (!child.pid) return;
  if (process.platform !== 'win32') return void process.kill(-child.pid, 'SIGKILL');
  // After it has exited, its id may belong to another program.
  if (child.exitCode !== null) return;
  const windows = getWindowsVariable(environment, 'SYSTEMROOT') ?? 'C:\\Windows';
  const taskkill = path.join(windows, 'System32', 'taskkill.exe');
  spawnSync(taskkill, ['/pid', String(child.pid), '/t', '/f'], { windowsHide: true, timeout: 10_000 });
  child.kill();
}

export async function runProgram(
  environment: LocalSystem['environment'],
  [program = '', ...args]: readonly string[],
  options: ProgramOptions,
): Promise<ProgramResult> {
  const { cwd } = options;
  const isWindows = process.platform === 'win32';
  const command = isWindows ? findWindowsProgram(environment, program, cwd ?? process.cwd()) : [program];
  if (typeof command === 'string') return { kind: command, output: '', stderr: '' };
  const [file = '', ...leadingArgs] = command;
  // Node throws some failures to start, such as a command line that is too long, and emits the others.
  const child = tryOrUndefined(() =>
    spawn(file, [...leadingArgs, ...args], {
      env: { ...environment, STEWARD_REMOTE_TOKEN: undefined },
      cwd,
      // A detached program has no terminal to wait for, and can be killed together with its children.
      detached: !isWindows,
      windowsHide: true,
    }),
  );
  if (!child) return { kind: 'refused', output: '', stderr: '' };
  return waitForExit(child, () => killTree(environment, child), options);
}

function waitForExit(
  child: ChildProcessWithoutNullStreams,
  kill: () => void,
  { timeoutMs, input = '', maxBytes = Infinity, onOutput }: ProgramOptions,
): Promise<ProgramResult> {
  const [output, stderr]: [Buffer[], Buffer[]] = [[], []];
  let bytes = 0;
  const release = process.platform === 'win32' ? undefined : killOnExit(() => tryOrUndefined(kill));

  return new Promise((resolve) => {
    let timer = setTimeout(() => stop('timeout'), timeoutMs);
    function end(kind: ProgramResult['kind']): void {
      clearTimeout(timer);
      release?.();
      for (const stream of [child.stdout, child.stderr]) stream.destroy();
      resolve({
        kind,
        output: Buffer.concat(output).toString(),
        stderr: Buffer.concat(stderr).toString(),
        code: child.exitCode,
      });
    }
    function stop(kind: ProgramResult['kind']): void {
      tryOrUndefined(kill);
      end(kind);
    }
    const finish = (): void => end(child.exitCode === 0 ? 'done' : 'failed');
    const collect = (into: Buffer[]) => (chunk: Buffer) =>
      (bytes += chunk.length) > maxBytes ? stop('too-much-output') : void into.push(chunk);
    child.stdout.on('data', collect(output));
    if (onOutput) child.stdout.on('data', onOutput);
    child.stderr.on('data', collect(stderr));
    child.stdin.on('error', () => undefined).end(input);
    child.on('error', (error) => end(getErrorCode(error) === 'ENOENT' ? 'missing' : 'refused'));
    child.on('exit', () => {
      clearTimeout(timer);
      timer = setTimeout(finish, DRAIN_MS);
    });
    child.on('close', finish);
  });
}
