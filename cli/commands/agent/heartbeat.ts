import type { Command } from 'commander';
import { explain } from '../../../core/platform/disk/errors.ts';
import { StewardError } from '../../../shared/base/errors.ts';
import { HEARTBEAT_OK, withoutOk } from '../../../shared/documents/tasks/words.ts';
import { atWorkspace } from '../../common/options.ts';
import { define } from '../../common/run.ts';

export function addHeartbeatCommand(program: Command): void {
  define(
    atWorkspace(program.command('heartbeat')).description(
      'print HEARTBEAT_OK if no task needs this agent; else list the tasks, and exit 1',
    ),
    'steward heartbeat --workspace ~/.openclaw/workspace',
    async (run, { workspace }: { workspace: string }) => {
      const { text, ...queue } = await run.call('tasks.heartbeat', { workspace }).catch((error: unknown) => {
        const problem = explain(error);
        throw StewardError.from({
          ...problem,
          message: withoutOk(`The task queue cannot be read. ${problem.message}`),
        });
      });
      return { json: { ok: text === null, ...queue }, lines: [text ?? HEARTBEAT_OK], hasFailed: text !== null };
    },
  );
}
