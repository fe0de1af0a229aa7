import type { CommandInput, CommandResult } from '../../../core/api/commands/table.ts';
import { explainError } from '../../../core/platform/disk/errors.ts';
import { pluralize } from '../../../shared/base/text/format.ts';
import { describeWithheldSecret } from '../../../shared/documents/secrets/secret.ts';
import { describeRequestedEdits, describeSkippedFile } from '../../../shared/preview/deploy/delivery.ts';
import { Invocation, listenForStop, type CliCommand, type CommandOutput } from '../../common/command.ts';
import { formatWithAdviceOnce } from '../../common/format.ts';
import { createIntervalOption, toAbsolutePath } from '../../common/options.ts';
import { indent, print, printLines, printWarning } from '../../common/output.ts';
import { addConnectCommands } from './connect.ts';
import { addAllowEvalsCommand, formatEvalResults } from './evals.ts';
import { addReportCommand } from './report.ts';
import { addServiceCommands } from './service.ts';
import { runSyncLoop } from './sync-loop.ts';

const JOIN_HINT =
  'Next, run `steward agent install` to keep syncing, and `steward agent connect` to enforce the constraints.';

function describeRound(round: CommandResult<'machine.sync'>): CommandOutput {
  const { agent, deployment, written, held, owed, problems } = round;
  if (round.retired) {
    const lines = `${agent} has been retired, so it no longer syncs. Its files stay. \`steward agent uninstall\` removes its service.`;
    return { json: round, lines, problems };
  }
  const state = deployment === 0 ? 'has no deployment yet' : `is at deployment ${deployment}`;
  const fileNote = written.length > 0 ? `Changed ${pluralize(written.length, 'file')}.` : 'No file was changed.';
  const lines = [
    `${agent} ${state}. ${fileNote}${round.pushed ? ' Pushed a snapshot.' : ''}`,
    held > 0 && `${pluralize(held, 'change is', 'changes are')} held for review.`,
    owed.length > 0 && describeRequestedEdits(owed),
    Object.entries(round.skipped).map(([file, reason]) => describeSkippedFile(file, reason)),
  ];
  const warnings = [formatWithAdviceOnce(round.secrets.map(describeWithheldSecret)), round.alerts];
  return { json: round, lines, problems, warnings };
}

/** Evals that are due run after the round. A second round then pushes their results. */
async function syncOnce(run: Invocation, workspace: string): Promise<CommandOutput> {
  const round = await run.call('machine.sync', { workspace });
  const { results } = await run.call('machine.runDueEvals', { workspace });
  const lastRound =
    results.length > 0 && round.problems.length === 0 ? await run.call('machine.sync', { workspace }) : round;
  const combined = {
    ...lastRound,
    applied: [...new Set([...round.applied, ...lastRound.applied])],
    written: [...new Set([...round.written, ...lastRound.written])],
  };
  const output = describeRound(combined);
  return { ...output, json: { ...combined, evals: results }, lines: [output.lines, formatEvalResults(results)] };
}

/** With --json, each logged round is one JSON document on its own line. */
async function syncAndLog(run: Invocation, workspace: string, intervalMs: number): Promise<undefined> {
  await runSyncLoop({
    intervalMs,
    ...listenForStop(),
    async round(local) {
      const round = await run.call('machine.sync', { workspace, local });
      // Not awaited, so that an eval that hangs delays no round. The next round pushes the results.
      run
        .call('machine.runDueEvals', { workspace })
        .catch((error: unknown) => printWarning(explainError(error).message));
      return round;
    },
    log(round, problems) {
      const [time, output] = [new Date().toISOString(), round && describeRound(round)];
      if (run.wantsJson) return print(`${JSON.stringify({ time, ...round, problems })}\n`);
      printLines(indent(output?.lines, `${time} `));
      indent([output?.warnings, problems.map(({ message, next }) => `${message} ${next}`)], `${time} `).forEach(
        printWarning,
      );
    },
  });
  return undefined;
}

export function addAgentCommands(program: CliCommand): void {
  const agent = program.parentCommand('agent', 'Join a fleet, sync, and connect the runtime.', 'steward agent sync');

  agent
    .workspaceCommand('join')
    .description('Join the workspace to a fleet, and sync once.')
    .argument('<token>', 'the invitation, from `steward invite`')
    .option('--config <file>', 'the runtime’s config, if Steward does not find it by itself', toAbsolutePath)
    .option('--home <dir>', 'the agent’s home folder, if it is not yours', toAbsolutePath)
    .option('--install <dir>', 'where the runtime is installed, if it is not on the PATH', toAbsolutePath)
    .example('steward agent join steward1.eyJyZW1v… --workspace ~/.openclaw/workspace')
    .handle(async (run, token: string, options: Omit<CommandInput<'machine.join'>, 'token'>) => {
      const round = await run.call('machine.join', { token, ...options });
      const output = describeRound(round);
      return { ...output, lines: [output.lines, !round.retired && JOIN_HINT] };
    });

  agent
    .workspaceCommand('sync')
    .description('Apply new deployments, and push what the agent wrote.')
    .option('--watch', 'keep syncing; if the remote fails, retry it with longer and longer pauses')
    .addOption(createIntervalOption())
    .example('steward agent sync --workspace ~/.openclaw/workspace')
    .handle((run, { workspace, ...options }: { workspace: string; watch?: boolean; interval: number }) =>
      options.watch ? syncAndLog(run, workspace, options.interval * 1_000) : syncOnce(run, workspace),
    );

  addConnectCommands(agent);
  addReportCommand(agent);
  addAllowEvalsCommand(agent);
  addServiceCommands(agent);
}
