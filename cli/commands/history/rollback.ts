import type { RevertChoice, RevertConflict } from '../../../shared/review/history/revert.ts';
import type { CliCommand } from '../../common/command.ts';
import { formatFileDiff } from '../../common/format.ts';
import { collectValues } from '../../common/options.ts';

interface RollBackOptions {
  readonly to: number;
  readonly from?: number;
  readonly dryRun?: boolean;
  readonly seen?: string;
  readonly keep?: readonly string[];
}

/** The command checks the words. */
const parseKeepOptions = (
  given: readonly string[],
): { keep: RevertChoice | undefined; choices: Record<string, RevertChoice> } => ({
  keep: given.findLast((each) => !each.includes('=')) as RevertChoice | undefined,
  choices: Object.fromEntries(
    given.filter((each) => each.includes('=')).map((each) => each.split('=') as [string, RevertChoice]),
  ),
});

const formatConflict = ({ id, path: file, earlier, current, keep }: RevertConflict): string[] => [
  `${id}: changed again since, in ${file}. ${keep ? `Keeping ${keep}.` : `Choose with --keep ${id}=earlier, current or both.`}`,
  `  earlier: ${earlier ?? '(not there)'}`,
  `  current: ${current ?? '(deleted)'}`,
];

export function addRollbackCommand(program: CliCommand): void {
  program
    .fleetCommand('rollback')
    .description(
      'take back what later deployments changed in an agent’s own files; shared files, tasks and its own changes stay',
    )
    .argument('<agent>', 'the agent')
    .requiredOption('--to <number>', 'the last good deployment', Number)
    .option('--from <number>', 'the last one to take back (default: the newest)', Number)
    .option(
      '--keep <which>',
      'where a line has changed again since: earlier, current or both; ID=earlier for one line (repeatable)',
      collectValues,
    )
    .option('--dry-run', 'only show what that would change')
    .option('--seen <version>', 'refuse unless it is still as the dry run with this version showed it')
    .example('steward rollback ops --to 6')
    .handle(async (run, agent: string, { keep = [], ...options }: RollBackOptions) => {
      const result = await run.call('evals.rollBack', { root: run.root, agent, ...options, ...parseKeepOptions(keep) });
      const { files, conflicts, sharedLeft, version } = result;
      const done = options.dryRun
        ? `Nothing was changed. This is version ${version}.`
        : 'Rolled back. That takes effect with the next `steward deploy`, and `steward undo` takes it back.';
      return {
        json: result,
        lines: [
          ...files.flatMap(formatFileDiff),
          ...conflicts.flatMap(formatConflict),
          ...sharedLeft.map(
            (file) => `Left as it is, since all agents get it: ${file}. \`steward history ${file}\` has its versions.`,
          ),
          files.length + conflicts.length > 0 ? done : `No file of ${agent}’s own has an edit of those deployments.`,
        ],
      };
    });
}
