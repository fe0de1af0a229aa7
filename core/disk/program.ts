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

  return new Promise((resolve) => {
    let timer = setTimeout(() => stop('late'), ms);
    function end(kind: Exit['kind']): void {
      clearTimeout(timer);
      for (const stream of [child.stdout, child.stderr]) stream.destroy();
      resolve({
        kind,
        output: Buffer.concat(output).toString(),
        said: Buffer.concat(said).toString(),
        code: child.exitCode,
      });
    }
    function stop(kind: Exit['kind']): void {
      orNothing(() => (detached && child.pid ? process.kill(-child.pid, 'SIGKILL') : child.kill()));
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
