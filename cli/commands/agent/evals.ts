import { commandLine, type Eval, type Result } from '../../../shared/documents/evals/eval.ts';
import { regressionNote } from '../../../shared/documents/evals/verdict.ts';
import type { CliCommand } from '../../common/command.ts';
import { table } from '../../output.ts';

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

export function addAllowEvals(agent: CliCommand): void {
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
        ...table(result.evals.map((it) => [`  ${it.name}`, commandsOf(it).join('; ')])),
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
        lines: resultLines(result.results),
        ifEmpty: 'No eval has been deployed to this agent.',
        hasFailed: result.results.some(({ passed }) => !passed),
      };
    });
}
