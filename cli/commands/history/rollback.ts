import type { CommandInput } from '../../../core/api/commands/table.ts';
import type { RevertChoice, RevertConflict } from '../../../shared/review/history/revert.ts';
import type { CliCommand } from '../../common/command.ts';
import { collectValues } from '../../common/options.ts';
import { formatFileDiff } from '../../common/output.ts';

export const UNDO_HINT = 'This takes effect with the next `steward deploy`. `steward undo` reverts it.';

export const formatDryRunNote = (seen: string): string =>
  `Nothing was changed. To make exactly this change, replace --dry-run with --seen ${seen}.`;

type RollBackOptions = Pick<CommandInput<'evals.rollBack'>, 'to' | 'from' | 'dryRun' | 'seen'> & { keep?: string[] };

/** Each value of --keep is `CHOICE` or `ID=CHOICE`. The core validates the choices. */
const parseKeepOptions = (values: string[]): Pick<CommandInput<'evals.rollBack'>, 'keep' | 'choices'> => ({
  keep: values.findLast((each) => !each.includes('=')) as RevertChoice | undefined,
  choices: Object.fromEntries(
    values.filter((each) => each.includes('=')).map((each) => each.split('=') as [string, RevertChoice]),
  ),
});

const formatConflict = ({ id, path: file, earlier, current, keep }: RevertConflict): string[] => [
  `${id}: this line of ${file} was changed again later. ${keep ? `Keeping ${keep}.` : `Choose with --keep ${id}=earlier, current or both.`}`,
  `  earlier: ${earlier ?? '(not there)'}`,
  `  current: ${current ?? '(deleted)'}`,
];

export function addRollbackCommand(program: CliCommand): void {
  program
    .fleetCommand('rollback')
    .description(
      'Revert an agent’s recent deployments. Only the agent’s own files are affected. Shared files, tasks and the changes that it made itself stay.',
    )
    .argument('<agent>', 'the agent')
    .requiredOption('--to <number>', 'the last good deployment', Number)
    .option('--from <number>', 'the last deployment to revert (default: the newest)', Number)
    .option(
      '--keep <which>',
      'for lines that were changed again later: earlier, current or both; ID=earlier chooses for one line (repeatable)',
      collectValues,
    )
    .option('--dry-run', 'only show what that would change')
    .option('--seen <version>', 'refuse if anything has changed since the dry run that printed this version')
    .example('steward rollback ops --to 6')
    .handle(async (run, agent: string, { keep = [], ...options }: RollBackOptions) => {
      const result = await run.call('evals.rollBack', { root: run.root, agent, ...options, ...parseKeepOptions(keep) });
      const { files, conflicts, sharedLeft, version } = result;
      const closing = options.dryRun ? formatDryRunNote(version) : `Rolled back. ${UNDO_HINT}`;
      const lines = [
        files.map(formatFileDiff),
        conflicts.map(formatConflict),
        sharedLeft.map(
          (file) => `${file} was not rolled back, because all agents share it. See \`steward history ${file}\`.`,
        ),
        files.length + conflicts.length > 0 ? closing : `Those deployments changed none of ${agent}’s own files.`,
      ];
      return { json: result, lines };
    });
}
