import path from 'node:path';
import { explainError } from '../../../core/platform/disk/errors.ts';
import type { CliCommand } from '../../common/command.ts';
import { printFailure } from '../../common/output.ts';

export function addMcpCommand(program: CliCommand): void {
  program
    .workspaceCommand('mcp')
    .description('Serve the MCP tools to the agent, over stdio. `steward agent connect` sets this up.')
    .option('--state <dir>', 'Steward’s state folder (default: $STEWARD_HOME)')
    .example('steward mcp --workspace ~/.openclaw/workspace')
    .handle(async (run, { workspace, state = run.context.stateFolder }: { workspace: string; state?: string }) => {
      const context = { ...run.context, stateFolder: path.resolve(state) };
      await import('./mcp-server.ts')
        .then(({ serveMcp }) => serveMcp(context, workspace))
        .catch((error: unknown) => printFailure(explainError(error)));
      return undefined;
    });
}
