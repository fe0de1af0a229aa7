// The agent-side commands that put the hook in place, and that answer it.
import readline from 'node:readline/promises';
import { StewardError } from '../../../shared/base/errors.ts';
import { formatList } from '../../../shared/base/text/format.ts';
import { Invocation, type CliCommand, type CommandOutput } from '../../common/command.ts';
import { formatFileDiff } from '../../common/format.ts';
import { formatLocalTime, printLines } from '../../common/output.ts';

interface ConnectOptions {
  readonly workspace: string;
  readonly dryRun?: boolean;
  readonly yes?: boolean;
}

async function askToConfirm(): Promise<void> {
  const terminal = readline.createInterface({ input: process.stdin, output: process.stdout });
  const answer = await terminal.question('\nMake this edit? [y/N] ').catch(() => '');
  terminal.close();
  if (!/^y(?:es)?$/i.test(answer.trim()))
    throw new StewardError('refused', 'Nothing was changed.', 'Run it again, and answer y.');
}

async function editRuntimeConfig(
  run: Invocation,
  name: 'connect.add' | 'connect.remove',
  options: ConnectOptions,
): Promise<CommandOutput> {
  const { workspace } = options;
  const plan = await run.call(name, { workspace, dryRun: true });
  const shown = plan.files.flatMap(formatFileDiff);
  if (options.dryRun)
    return {
      json: plan,
      lines: [...shown, shown.length > 0 ? '\nNothing was changed.' : 'There is nothing to change.'],
    };
  if (!run.wantsJson && shown.length > 0) {
    printLines(...shown);
    if (!options.yes && process.stdin.isTTY && process.stdout.isTTY) await askToConfirm();
    printLines('');
  }

  const result = await run.call(name, { workspace, shown: plan.id });
  const { agent, runtime, restart, hindrance } = result;
  const state = name === 'connect.add' ? 'connected' : 'disconnected';
  const next =
    name === 'connect.add'
      ? ' The steward sees it as enforced once the hook has fired and this workspace has synced.'
      : '';
  return {
    json: result,
    lines: [
      shown.length > 0
        ? `${agent}’s ${runtime} is now ${state}. ${restart}${next}`
        : `${agent}’s ${runtime} is ${state} already. Nothing was changed.`,
    ],
    warnings: hindrance ? [`Its constraints are not enforced yet. ${hindrance.message} ${hindrance.next}`] : [],
  };
}

export function addConnectCommands(agent: CliCommand): void {
  const editing = (name: string): CliCommand =>
    agent
      .workspaceCommand(name)
      .option('--dry-run', 'only show the edit')
      .option('-y, --yes', 'do not ask at a terminal; a script is never asked');

  editing('connect')
    .description('add the hook that checks constraints to the runtime’s config; it shows the edit first')
    .example('steward agent connect --workspace ~/.openclaw/workspace')
    .handle((run, options: ConnectOptions) => editRuntimeConfig(run, 'connect.add', options));

  editing('disconnect')
    .description('take out what `agent connect` added')
    .example('steward agent disconnect --workspace ~/.openclaw/workspace')
    .handle((run, options: ConnectOptions) => editRuntimeConfig(run, 'connect.remove', options));

  agent
    .workspaceCommand('approve')
    .description('let one action through that a constraint has held, once and within an hour')
    .argument('[id]', 'as the agent was told it; leave it out to list what waits')
    .example('steward agent approve 3f9a1c07')
    .handle(async (run, id: string | undefined, options: ConnectOptions) => {
      const result = await run.call('preflight.approve', { workspace: options.workspace, id });
      const { approved, waiting } = result;
      const list = waiting.flatMap((each) => [
        `${each.id}  ${formatLocalTime(each.time)}  ${formatList(each.rules)}`,
        `  ${each.action}`,
        `  in ${each.cwd}`,
      ]);
      if (approved)
        return {
          json: result,
          lines: [
            'Approved, once and within an hour. Tell the agent to try again:',
            `  ${approved.action}`,
            `  in ${approved.cwd}`,
          ],
        };
      return { json: result, lines: list, ifEmpty: 'No action waits for approval.' };
    });
}
