// Runs one of the user's programs: by its arguments, never through a shell, and never for longer than it is given.
import { spawn } from 'node:child_process';
import type { Machine } from '../context.ts';
import { codeOf, orNothing } from './errors.ts';

export interface Run {
  readonly ms: number;
  readonly cwd?: string | undefined;
  readonly input?: string | undefined;
  readonly mostBytes?: number | undefined;
}

export interface Exit {
  /** `late` and `flooded` ones were killed. */
  readonly kind: 'done' | 'failed' | 'late' | 'flooded' | 'missing' | 'refused';
  readonly output: string;
  readonly said: string;
  readonly code?: number | null | undefined;
}

/** For the pipes of a program that has ended, which something that it left running may still hold. */
const DRAIN_MS = 1_000;

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const minders = new Set<unknown>();

/** A program in a session of its own gets none of this one's signals, and would outlive its time limit. Returns how to stop minding it. */
function endWithThisProcess(kill: () => void): () => void {
  const release = (): void => {
    process.off('exit', kill);
    for (const signal of SIGNALS) process.off(signal, onSignal);
    minders.delete(onSignal);
  };
  function onSignal(signal: NodeJS.Signals): void {
    // Another listener means to end in good order, and will wait for the program.
    if (process.listeners(signal).some((listener) => !minders.has(listener))) return;
    kill();
    release();
    if (minders.size === 0) process.kill(process.pid, signal);
  }
  minders.add(onSignal);
  process.on('exit', kill);
  for (const signal of SIGNALS) process.prependListener(signal, onSignal);
  return release;
}

export function runProgram(
  environment: Machine['environment'],
  [program = '', ...args]: readonly string[],
  { ms, cwd, input = '', mostBytes = Infinity }: Run,
): Promise<Exit> {
  // In a session of its own it has no terminal to wait at, and all that it starts can be ended with it.
  const detached = process.platform !== 'win32';
  const child = spawn(program, args, {
    env: { ...environment, STEWARD_REMOTE_TOKEN: undefined },
    cwd,
    detached,
    windowsHide: true,
  });
  const [output, said]: [Buffer[], Buffer[]] = [[], []];
  let bytes = 0;
  const kill = (): void =>
    void orNothing(() => (detached && child.pid ? process.kill(-child.pid, 'SIGKILL') : child.kill()));
  const release = detached ? endWithThisProcess(kill) : undefined;

  return new Promise((resolve) => {
    let timer = setTimeout(() => stop('late'), ms);
    function end(kind: Exit['kind']): void {
      clearTimeout(timer);
      release?.();
      for (const stream of [child.stdout, child.stderr]) stream.destroy();
      resolve({
        kind,
        output: Buffer.concat(output).toString(),
        said: Buffer.concat(said).toString(),
        code: child.exitCode,
      });
    }
    function stop(kind: Exit['kind']): void {
      kill();
      end(kind);
    }
    const finish = (): void => end(child.exitCode === 0 ? 'done' : 'failed');
    const gather = (into: Buffer[]) => (piece: Buffer) =>
      (bytes += piece.length) > mostBytes ? stop('flooded') : void into.push(piece);
    child.stdout.on('data', gather(output));
    child.stderr.on('data', gather(said));
    child.stdin.on('error', () => undefined).end(input);
    child.on('error', (error) => end(codeOf(error) === 'ENOENT' ? 'missing' : 'refused'));
    child.on('exit', () => {
      clearTimeout(timer);
      timer = setTimeout(finish, DRAIN_MS);
    });
    child.on('close', finish);
  });
}
