import path from 'node:path';
import type { Command } from 'commander';
import { explain } from '../../../core/platform/disk/errors.ts';
import { atWorkspace } from '../../common/options.ts';
import { define } from '../../common/run.ts';
import { fail } from '../../output.ts';

export function addMcpCommand(program: Command): void {
  define(
    atWorkspace(program.command('mcp'))
      .description(
        'serve search, briefings and the rest to the workspace’s agent, over stdio; `agent connect` sets it up',
      )
      .option('--state <dir>', 'Steward’s own folder, in place of $STEWARD_HOME'),
    'steward mcp --workspace ~/.openclaw/workspace',
    async (run, { workspace, state = run.context.stateFolder }: { workspace: string; state?: string }) => {
      const context = { ...run.context, stateFolder: path.resolve(state) };
      await import('./mcp-server.ts')
        .then(({ serveMcp }) => serveMcp(context, workspace))
        .catch((error: unknown) => fail(explain(error)));
      return undefined;
    },
  );
}
