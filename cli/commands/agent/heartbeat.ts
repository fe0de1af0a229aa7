import { explainError } from '../../../core/platform/disk/errors.ts';
import { StewardError } from '../../../shared/base/errors.ts';
import { escapeHeartbeatOk, HEARTBEAT_OK } from '../../../shared/documents/tasks/describe.ts';
import type { CliCommand } from '../../common/command.ts';

export function addHeartbeatCommand(program: CliCommand): void {
  program
    .workspaceCommand('heartbeat')
    .description(
      'Check whether a task needs this agent. If none does, print HEARTBEAT_OK. Otherwise list them and exit 1.',
    )
    .example('steward heartbeat --workspace ~/.openclaw/workspace')
    .handle(async (run, { workspace }: { workspace: string }) => {
      const { text, ...queue } = await run.call('tasks.heartbeat', { workspace }).catch((error: unknown) => {
        const problem = explainError(error);
        throw StewardError.from({
          ...problem,
          message: escapeHeartbeatOk(`The task queue cannot be read. ${problem.message}`),
        });
      });
      return { json: { ok: text === null, ...queue }, lines: [text ?? HEARTBEAT_OK], hasFailed: text !== null };
    });
}
