// The commands that install the hook, and that approve an action for which the verdict was `ask`.
import readline from 'node:readline/promises';
import type { CommandInput } from '../../../core/api/commands/table.ts';
import { StewardError } from '../../../shared/base/errors.ts';
import { formatList } from '../../../shared/base/text/format.ts';
import { Invocation, type CliCommand, type CommandOutput } from '../../common/command.ts';
import { formatFileDiff, formatLocalTime, indent, printLines, type Lines } from '../../common/output.ts';

type ConnectOptions = CommandInput<'connect.add'> & { readonly yes?: boolean };

async function askToConfirm(): Promise<void> {
  const terminal = readline.createInterface({ input: process.stdin, output: process.stdout });
  const answer = await terminal.question('\nMake this edit? [y/N] ').catch(() => '');
  terminal.close();
  if (!/^y(?:es)?$/i.test(answer.trim()))
    throw new StewardError('refused', 'Nothing was changed.', 'Run it again, and answer y.');
}

async function editRuntimeConfig(run: Invocation, connect: boolean, options: ConnectOptions): Promise<CommandOutput> {
  const { workspace } = options;
  const name = connect ? 'connect.add' : 'connect.remove';
  const plan = await run.call(name, { workspace, dryRun: true });
  const diff = plan.files.flatMap(formatFileDiff);
  if (options.dryRun)
    return { json: plan, lines: diff.length > 0 ? [diff, '', 'Nothing was changed.'] : 'There is nothing to change.' };
  if (!run.wantsJson && diff.length > 0) {
    printLines(diff);
    if (!options.yes && process.stdin.isTTY && process.stdout.isTTY) await askToConfirm();
    printLines('');
  }

  const result = await run.call(name, { workspace, shown: plan.id });
  const { agent, runtime, restart, hookProblem } = result;
  const state = connect ? 'connected' : 'disconnected';
  const next = ' Its constraints show as enforced after the hook has run once and this workspace has synced.';
  const lines =
    diff.length > 0
      ? `${agent}’s ${runtime} is now ${state}. ${restart}${connect ? next : ''}`
      : `${agent}’s ${runtime} is already ${state}. Nothing was changed.`;
  const warnings = hookProblem && `Its constraints are not enforced yet. ${hookProblem.message} ${hookProblem.next}`;
  return { json: result, lines, warnings };
}

export function addConnectCommands(agent: CliCommand): void {
  const addEditCommand = (name: string): CliCommand =>
    agent
      .workspaceCommand(name)
      .option('--dry-run', 'only show the edit')
      .option('-y, --yes', 'do not ask for confirmation; Steward asks only at a terminal');

  addEditCommand('connect')
    .description('Add Steward’s hook and MCP server to the runtime’s config. It shows the edit first.')
    .example('steward agent connect --workspace ~/.openclaw/workspace')
    .handle((run, options: ConnectOptions) => editRuntimeConfig(run, true, options));

  addEditCommand('disconnect')
    .description('Remove what `agent connect` added.')
    .example('steward agent disconnect --workspace ~/.openclaw/workspace')
    .handle((run, options: ConnectOptions) => editRuntimeConfig(run, false, options));

  agent
    .workspaceCommand('approve')
    .description('Approve an action that a constraint has stopped. The agent may then run it once, within an hour.')
    .argument('[id]', 'the id that the agent was given; without it, the waiting actions are listed')
    .example('steward agent approve 3f9a1c07')
    .handle(async (run, id: string | undefined, options: ConnectOptions) => {
      const result = await run.call('preflight.approve', { workspace: options.workspace, id });
      const { approved, waiting } = result;
      const formatAction = ({ action, cwd }: (typeof waiting)[number]): Lines => indent([action, `in ${cwd}`]);
      const lines = approved
        ? ['Approved. The agent may run this once, within an hour. Tell it to try again:', formatAction(approved)]
        : waiting.map((each) => [
            `${each.id}  ${formatLocalTime(each.time)}  ${formatList(each.rules)}`,
            formatAction(each),
          ]);
      return { json: result, lines, ifEmpty: 'No action is waiting for approval.' };
    });
}
