// The help and the full options of `steward hook`. The usual call skips this file: see main.ts.
import { formatList } from '../shared/base/text/format.ts';
import { HOOK_PROTOCOLS } from '../shared/runtimes/hooks.ts';
import type { CliCommand } from './common/command.ts';
import { runHook, type HookOptions } from './hook.ts';

export function addHookCommand(program: CliCommand): void {
  program
    .command('hook')
    .description(
      'Check an agent’s action before it runs. The runtime calls this command with its event on stdin, and gets a reply in its own protocol.',
    )
    .argument('<runtime>', formatList([...HOOK_PROTOCOLS.keys()], 'or'))
    .option('--workspace <dir>', 'the agent’s workspace (default: the one that contains the current folder)')
    .option('--state <dir>', 'Steward’s state folder (default: $STEWARD_HOME)')
    .option('--constraints <file>', 'use this file instead of the deployed constraints')
    .example('steward hook claude-code < event.json')
    .handle((_, runtime: string, options: HookOptions) => runHook(runtime, options).then(() => undefined));
}
