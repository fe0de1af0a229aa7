import path from 'node:path';
import type { Command } from 'commander';
import { isSameTitle } from '../shared/base/text/wording.ts';
import { commandLine, KIND_WORDS, kindOf, USUAL, type Eval, type Result } from '../shared/documents/evals/eval.ts';
import { regressionNote } from '../shared/documents/evals/verdict.ts';
import type { Conflict, Keep } from '../shared/review/history/take-back.ts';
import { parseEval } from '../shared/sync/fleet/config.ts';
import { table } from './output.ts';
import { differenceLines } from './plan.ts';
import { atWorkspace, define, inFleet, repeated } from './run.ts';

export const resultLines = (results: readonly Result[]): string[] =>
  results.flatMap(({ name, passed, cause, output, regression }) => [
    `${passed ? 'Passed' : 'Failed'}: ${name}`,
    ...[cause, output && `It printed: ${output}`, regression && regressionNote(regression)].flatMap((line) =>
      line ? `  ${line}` : [],
    ),
  ]);

const commandsOf = ({ run, receive, validate, file }: Eval): string[] => [
  ...(file ? [`reads ${file}`] : []),
  ...[run, receive, validate].flatMap((words) => (words ? commandLine(words) : [])),
];

interface RollBackOptions {
  readonly to: number;
  readonly from?: number;
  readonly dryRun?: boolean;
  readonly seen?: string;
  readonly keep?: readonly string[];
}

/** The command checks the words. */
const choicesIn = (given: readonly string[]): { keep: Keep | undefined; choices: Record<string, Keep> } => ({
  keep: given.findLast((each) => !each.includes('=')) as Keep | undefined,
  choices: Object.fromEntries(
    given.filter((each) => each.includes('=')).map((each) => each.split('=') as [string, Keep]),
  ),
});

const conflictLines = ({ id, path: file, earlier, current, keep }: Conflict): string[] => [
  `${id}: changed again since, in ${file}. ${keep ? `Keeping ${keep}.` : `Choose with --keep ${id}=earlier, current or both.`}`,
  `  earlier: ${earlier ?? '(not there)'}`,
  `  current: ${current ?? '(deleted)'}`,
];

export function addAllowEvals(command: Command): void {
  define(
    command
      .description(
        'let this machine run the evals that the steward deploys, now and later; they are commands, and run as you',
      )
      .option('--revoke', 'stop them again'),
    'steward agent allow-evals --workspace ~/.openclaw/workspace',
    async (run, { workspace, revoke = false }: { workspace: string; revoke?: boolean }) => {
      const result = await run.call('evals.allow', { workspace: path.resolve(workspace), allowed: !revoke });
      const allowed = [
        `${result.agent}’s evals now run with each sync at which they are due. So will any that the steward adds.`,
        ...table(result.evals.map((it) => [`  ${it.name}`, commandsOf(it).join('; ')])),
      ];
      return { json: result, lines: revoke ? [`${result.agent}’s evals no longer run here.`] : allowed };
    },
  );
}

export function addEvalCommands(program: Command): void {
  define(
    atWorkspace(program.command('eval'))
      .description('run this agent’s evals now; the results travel with the next sync')
      .argument('[name]', 'only this one'),
    'steward eval "Knows the payroll day"',
    async (run, name: string | undefined, { workspace }: { workspace: string }) => {
      const result = await run.call('evals.run', { workspace: path.resolve(workspace), name });
      const lines =
        result.results.length > 0 ? resultLines(result.results) : ['No eval has been deployed to this agent.'];
      return { json: result, lines, hasFailed: result.results.some(({ passed }) => !passed) };
    },
  );

  const group = program
    .command('evals')
    .description('the fleet’s evals, in steward.yaml')
    .addHelpText('after', '\nExample:\n  steward evals list');

  define(
    inFleet(group.command('list')).description('all of them; `steward status AGENT` has their results'),
    'steward evals list',
    async (run) => {
      const result = await run.call('evals.list', { root: run.root });
      const rows = result.evals.map((it) => [
        it.name,
        it.rank,
        KIND_WORDS[kindOf(it)],
        it.agents?.join(', ') ?? 'all',
        `every ${it.every ?? USUAL.every}`,
      ]);
      return {
        json: result,
        lines: rows.length > 0 ? table(rows) : ['There is none. Add one with `steward evals set`.'],
      };
    },
  );

  define(
    inFleet(group.command('set'))
      .description('add an eval, or replace the one of that name')
      .argument('<eval>', 'in YAML or JSON, as in steward.yaml')
      .option('--replaces <name>', 'the eval that this one renames; its tasks follow'),
    `steward evals set '{ name: Knows the payroll day, run: [ask-ops], question: When is payroll?, expect: ["25"] }'`,
    async (run, text: string, options: { replaces?: string }) => {
      const it = parseEval(text);
      const replaces =
        options.replaces ??
        (await run.call('evals.list', { root: run.root })).evals.find(({ name }) => isSameTitle(name, it.name))?.name;
      return {
        json: await run.call('evals.set', { root: run.root, eval: it, replaces }),
        lines: ['It runs from the next `steward deploy`, on the machines that allow evals.'],
      };
    },
  );

  define(
    inFleet(group.command('remove')).description('take an eval out').argument('<name>', 'the eval’s'),
    'steward evals remove "Knows the payroll day"',
    async (run, name: string) => ({
      json: await run.call('evals.remove', { root: run.root, name }),
      lines: ['It stops running with the next `steward deploy`.'],
    }),
  );

  define(
    inFleet(program.command('rollback'))
      .description(
        'take back what later deployments changed in an agent’s own files; shared files, tasks and its own changes stay',
      )
      .argument('<agent>', 'the agent')
      .requiredOption('--to <number>', 'the last good deployment', Number)
      .option('--from <number>', 'the last one to take back (default: the newest)', Number)
      .option(
        '--keep <which>',
        'where a line has changed again since: earlier, current or both; ID=earlier for one line (repeatable)',
        repeated,
      )
      .option('--dry-run', 'only show what that would change')
      .option('--seen <version>', 'refuse unless it is still as the dry run with this version showed it'),
    'steward rollback ops --to 6',
    async (run, agent: string, { to, from, dryRun, seen, keep = [] }: RollBackOptions) => {
      const result = await run.call('evals.rollBack', {
        root: run.root,
        agent,
        to,
        from,
        dryRun,
        seen,
        ...choicesIn(keep),
      });
      const { files, conflicts, sharedLeft, version } = result;
      const done = dryRun
        ? `Nothing was changed. This is version ${version}.`
        : 'Rolled back. That takes effect with the next `steward deploy`, and `steward undo` takes it back.';
      return {
        json: result,
        lines: [
          ...files.flatMap(differenceLines),
          ...conflicts.flatMap(conflictLines),
          ...sharedLeft.map(
            (file) => `Left as it is, since all agents get it: ${file}. \`steward history ${file}\` has its versions.`,
          ),
          files.length + conflicts.length > 0 ? done : `No file of ${agent}’s own has an edit of those deployments.`,
        ],
      };
    },
  );
}
