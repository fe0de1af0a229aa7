import { formatEvalCommand, type Eval, type EvalResult } from '../../../shared/documents/evals/eval.ts';
import { describeRegression } from '../../../shared/documents/evals/summary.ts';
import type { CliCommand } from '../../common/command.ts';
import { formatTable, indent, type Lines } from '../../common/output.ts';

export const formatEvalResults = (results: readonly EvalResult[]): Lines =>
  results.map(({ name, passed, cause, output, regression }) => [
    `${passed ? 'Passed' : 'Failed'}: ${name}`,
    indent([cause, output && `It printed: ${output}`, regression && describeRegression(regression)].filter(Boolean)),
  ]);

const listEvalCommands = ({ run, receive, validate, file }: Eval): string[] => [
  ...(file ? [`reads ${file}`] : []),
  ...[run, receive, validate].flatMap((words) => (words ? formatEvalCommand(words) : [])),
];

export function addAllowEvalsCommand(agent: CliCommand): void {
  agent
    .workspaceCommand('allow-evals')
    .description('Let this machine run evals, including any deployed later. They are commands that run as your user.')
    .option('--revoke', 'stop running evals on this machine')
    .example('steward agent allow-evals --workspace ~/.openclaw/workspace')
    .handle(async (run, { workspace, revoke = false }: { workspace: string; revoke?: boolean }) => {
      const result = await run.call('evals.allow', { workspace, allowed: !revoke });
      const allowedLines = [
        `${result.agent}’s evals now run during sync, when they are due. This includes any that the steward adds later.`,
        indent(formatTable(result.evals.map((each) => [each.name, listEvalCommands(each).join('; ')]))),
      ];
      return { json: result, lines: revoke ? `${result.agent}’s evals no longer run here.` : allowedLines };
    });
}

export function addEvalCommand(program: CliCommand): void {
  program
    .workspaceCommand('eval')
    .description('Run this agent’s evals now. The next sync sends the results.')
    .argument('[name]', 'run only this eval')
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
