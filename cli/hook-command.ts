// The help and the full options of `steward hook`. The usual call skips this file: see main.ts.
import { formatList } from '../shared/base/text/format.ts';
import { HOOK_PROTOCOLS } from '../shared/runtimes/hooks.ts';
import type { CliCommand } from './common/command.ts';
import { runHook, type HookOptions } from './hook.ts';

export function addHookCommand(program: CliCommand): void {
  program
    .command('hook')
    .description('the same check for a runtime’s own event on stdin, answered in its protocol')
    .argument('<runtime>', formatList([...HOOK_PROTOCOLS.keys()], 'or'))
    .option('--workspace <dir>', 'the agent’s workspace (default: the one around here)')
    .option('--state <dir>', 'Steward’s own folder, in place of $STEWARD_HOME')
    .option('--constraints <file>', 'in place of those deployed')
    .example('steward hook claude-code < event.json')
    .handle((_, runtime: string, options: HookOptions) => runHook(runtime, options).then(() => undefined));
}
