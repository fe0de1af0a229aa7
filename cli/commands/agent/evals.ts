import { formatEvalCommand, type Eval, type EvalResult } from '../../../shared/documents/evals/eval.ts';
import { describeRegression } from '../../../shared/documents/evals/summary.ts';
import type { CliCommand } from '../../common/command.ts';
import { formatTable } from '../../common/output.ts';

export const formatEvalResults = (results: readonly EvalResult[]): string[] =>
  results.flatMap(({ name, passed, cause, output, regression }) => [
    `${passed ? 'Passed' : 'Failed'}: ${name}`,
    ...[cause, output && `It printed: ${output}`, regression && describeRegression(regression)].flatMap((line) =>
      line ? `  ${line}` : [],
    ),
  ]);

const listEvalCommands = ({ run, receive, validate, file }: Eval): string[] => [
  ...(file ? [`reads ${file}`] : []),
  ...[run, receive, validate].flatMap((words) => (words ? formatEvalCommand(words) : [])),
];

export function addAllowEvalsCommand(agent: CliCommand): void {
  agent
    .workspaceCommand('allow-evals')
    .description(
      'let this machine run the evals that the steward deploys, now and later; they are commands, and run as you',
    )
    .option('--revoke', 'stop them again')
    .example('steward agent allow-evals --workspace ~/.openclaw/workspace')
    .handle(async (run, { workspace, revoke = false }: { workspace: string; revoke?: boolean }) => {
      const result = await run.call('evals.allow', { workspace, allowed: !revoke });
      const allowed = [
        `${result.agent}’s evals now run with each sync at which they are due. So will any that the steward adds.`,
        ...formatTable(result.evals.map((it) => [`  ${it.name}`, listEvalCommands(it).join('; ')])),
      ];
      return { json: result, lines: revoke ? [`${result.agent}’s evals no longer run here.`] : allowed };
    });
}

export function addEvalCommand(program: CliCommand): void {
  program
    .workspaceCommand('eval')
    .description('run this agent’s evals now; the results travel with the next sync')
    .argument('[name]', 'only this one')
    .example('steward eval "Knows the payroll day"')
    .handle(async (run, name: string | undefined, { workspace }: { workspace: string }) => {
      const result = await run.call('evals.run', { workspace, name });
      return {
        json: result,
        lines: formatEvalResults(result.results),
        ifEmpty: 'No eval has been deployed to this agent.',
        hasFailed: result.results.some(({ passed }) => !passed),
      };
    });
}
