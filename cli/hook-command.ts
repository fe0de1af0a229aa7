// The help and the full options of `steward hook`. The usual call skips this file: see main.ts.
import type { Command } from 'commander';
import { listed } from '../shared/base/text/wording.ts';
import { PROTOCOLS } from '../shared/runtimes/hooks.ts';
import { define } from './common/run.ts';
import { runHook, type HookOptions } from './hook.ts';

export function addHookCommand(program: Command): void {
  define(
    program
      .command('hook')
      .description('the same check for a runtime’s own event on stdin, answered in its protocol')
      .argument('<runtime>', listed([...PROTOCOLS.keys()], 'or'))
      .option('--workspace <dir>', 'the agent’s workspace (default: the one around here)')
      .option('--state <dir>', 'Steward’s own folder, in place of $STEWARD_HOME')
      .option('--constraints <file>', 'in place of those deployed'),
    'steward hook claude-code < event.json',
    (_, runtime: string, options: HookOptions) => runHook(runtime, options).then(() => undefined),
  );
}
