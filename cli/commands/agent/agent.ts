import type { CommandResult } from '../../../core/api/commands/table.ts';
import { explainError } from '../../../core/platform/disk/errors.ts';
import { pluralize } from '../../../shared/base/text/format.ts';
import { describeWithheldSecret } from '../../../shared/documents/secrets/secret.ts';
import { describeRequestedEdits, describeSkippedFile } from '../../../shared/preview/deploy/delivery.ts';
import { Invocation, listenForStop, type CliCommand, type CommandOutput } from '../../common/command.ts';
import { createIntervalOption, toAbsolutePath } from '../../common/options.ts';
import { print, printLines, printWarning } from '../../common/output.ts';
import { addConnectCommands } from './connect.ts';
import { addAllowEvalsCommand, formatEvalResults } from './evals.ts';
import { addReportCommand } from './report.ts';
import { addServiceCommands } from './service.ts';
import { runSyncLoop } from './sync-loop.ts';

const JOIN_HINT =
  'This was one sync. `steward agent install` keeps it syncing, and `steward agent connect` enforces the constraints.';

function describeRound(round: CommandResult<'machine.sync'>): CommandOutput {
  if (round.retired)
    return {
      json: round,
      lines: [
        `${round.agent} has been retired, so nothing syncs. Its files stay. \`steward agent uninstall\` removes its service.`,
      ],
      problems: round.problems,
    };
  const at = round.deployment === 0 ? 'has had no deployment yet' : `is at deployment ${round.deployment}`;
  const lines = [
    `${round.agent} ${at}. ${round.written.length > 0 ? `Changed ${pluralize(round.written.length, 'file')}.` : 'No file was changed.'}${round.pushed ? ' Reported to the steward.' : ''}`,
    ...(round.held > 0
      ? [`${pluralize(round.held, 'edit')} of the agent’s ${round.held === 1 ? 'is' : 'are'} held for review.`]
      : []),
    ...(round.owed.length > 0 ? [describeRequestedEdits(round.owed)] : []),
    ...Object.entries(round.skipped).map(([file, oddity]) => describeSkippedFile(file, oddity)),
  ];
  return {
    json: round,
    lines,
    problems: round.problems,
    warnings: [...round.secrets.map(describeWithheldSecret), ...round.alerts],
  };
}

/** The evals that are due run after the round, and a second one reports them. */
async function syncOnce(run: Invocation, workspace: string): Promise<CommandOutput> {
  const round = await run.call('machine.sync', { workspace });
  const { results } = await run.call('machine.runDueEvals', { workspace });
  const after =
    results.length > 0 && round.problems.length === 0 ? await run.call('machine.sync', { workspace }) : round;
  const both = {
    ...after,
    applied: [...new Set([...round.applied, ...after.applied])],
    written: [...new Set([...round.written, ...after.written])],
  };
  const outcome = describeRound(both);
  return { ...outcome, json: { ...both, evals: results }, lines: [...outcome.lines, ...formatEvalResults(results)] };
}

/** With --json, each piece of news is one document on a line of its own. */
async function syncAndLog(run: Invocation, workspace: string, intervalMs: number): Promise<undefined> {
  await runSyncLoop({
    intervalMs,
    ...listenForStop(),
    async round(local) {
      const round = await run.call('machine.sync', { workspace, local });
      // Beside the rounds, so that an eval that hangs delays none. The next one takes the results along.
      run
        .call('machine.runDueEvals', { workspace })
        .catch((error: unknown) => printWarning(explainError(error).message));
      return round;
    },
    tell(round, problems) {
      const [time, outcome] = [new Date().toISOString(), round && describeRound(round)];
      if (run.wantsJson) return print(`${JSON.stringify({ time, ...round, problems })}\n`);
      printLines(...(outcome?.lines ?? []).map((line) => `${time} ${line}`));
      for (const line of [...(outcome?.warnings ?? []), ...problems.map(({ message, next }) => `${message} ${next}`)])
        printWarning(`${time} ${line}`);
    },
  });
  return undefined;
}

export function addAgentCommands(program: CliCommand): void {
  const agent = program.parentCommand('agent', 'commands for an agent’s machine', 'steward agent sync');

  agent
    .workspaceCommand('join')
    .description('join the workspace to a fleet, and sync once')
    .argument('<token>', 'from `steward invite`')
    .option(
      '--config <file>',
      'the runtime’s config, if it is neither beside the workspace nor in the home folder',
      toAbsolutePath,
    )
    .option('--home <dir>', 'the agent’s home folder, if it is not yours', toAbsolutePath)
    .option(
      '--install <dir>',
      'where the runtime is installed, to read its version from, if it is not on the PATH',
      toAbsolutePath,
    )
    .example('steward agent join steward1.eyJyZW1v… --workspace ~/.openclaw/workspace')
    .handle(
      async (run, token: string, options: { workspace: string; config?: string; home?: string; install?: string }) => {
        const round = await run.call('machine.join', { token, ...options });
        const outcome = describeRound(round);
        return round.retired ? outcome : { ...outcome, lines: [...outcome.lines, JOIN_HINT] };
      },
    );

  agent
    .workspaceCommand('sync')
    .description('report what the agent wrote, and apply new deployments')
    .option('--watch', 'keep going; a remote that fails is tried ever less often')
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
