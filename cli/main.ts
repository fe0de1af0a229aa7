// A hook starts before every tool call, so it is set going from here, and all else is loaded only when it is wanted.
import path from 'node:path';
import { stateFolderFrom } from '../core/platform/state-folder.ts';
import type { HookOptions } from './hook.ts';

/** From scripts/loader.cjs: what is loaded from now on is compiled once, and cached in this file. */
declare function useCodeCache(file: string): void;

/** Undefined for anything but the line that `agent connect` writes, or a part of it. The whole program reads the rest. */
function hookOptionsIn([name, value, ...rest]: readonly string[]): HookOptions | undefined {
  if (name === undefined) return {};
  const others =
    value !== undefined && (name === '--workspace' || name === '--state') ? hookOptionsIn(rest) : undefined;
  return others && { [name.slice('--'.length)]: value, ...others };
}

async function main([name, runtime = '-', ...args]: readonly string[]): Promise<unknown> {
  const options = name === 'hook' && !runtime.startsWith('-') ? hookOptionsIn(args) : undefined;
  if (options) {
    useCodeCache(path.resolve(options.state ?? stateFolderFrom(process.env), 'compiled/hook'));
    return (await import('./hook.ts')).runHook(runtime, options);
  }
  // V8 compiles only the functions that a run uses, so each command has its own.
  if (/^[a-z]+$/.test(name ?? '')) useCodeCache(path.join(stateFolderFrom(process.env), `compiled/${name}`));
  const { createProgram } = await import('./program.ts');
  return (await createProgram(name)).parseAsync();
}

void main(process.argv.slice(2));
