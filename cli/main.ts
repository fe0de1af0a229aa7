// The entry point. The hook runs before every tool call, so it starts directly from here, without loading commander.
import path from 'node:path';
import { getStateFolder } from '../core/platform/state-folder.ts';
import type { HookOptions } from './hook.ts';

/** Defined in scripts/loader.cjs. Caches the compiled code of everything that is loaded afterwards in this file. */
declare function enableCodeCache(file: string): void;

/** Parses only the options that `agent connect` writes. For any other option it returns undefined, and commander takes over. */
function parseHookOptions([name, value, ...rest]: readonly string[]): HookOptions | undefined {
  if (name === undefined) return {};
  const others =
    value !== undefined && (name === '--workspace' || name === '--state') ? parseHookOptions(rest) : undefined;
  return others && { [name.slice('--'.length)]: value, ...others };
}

async function main([name, runtime = '-', ...args]: readonly string[]): Promise<unknown> {
  const options = name === 'hook' && !runtime.startsWith('-') ? parseHookOptions(args) : undefined;
  if (options) {
    enableCodeCache(path.resolve(options.state ?? getStateFolder(process.env), 'compiled/hook'));
    return (await import('./hook.ts')).runHook(runtime, options);
  }
  // V8 compiles only the functions that a run uses, so each command has its own cache.
  if (/^[a-z]+$/.test(name ?? '')) enableCodeCache(path.join(getStateFolder(process.env), `compiled/${name}`));
  const { createProgram } = await import('./program.ts');
  return (await createProgram(name)).parseAsync();
}

void main(process.argv.slice(2));
