import { pluralize } from '../../../shared/base/text/format.ts';
import { formatMemoryResult } from '../../../shared/review/memory/search-result.ts';
import type { CliCommand } from '../../common/command.ts';

export function addSearchCommands(program: CliCommand): void {
  program
    .fleetCommand('search')
    .description('Search all agents’ files and decisions. It is the same search that the agents use.')
    .argument('<query...>', 'a question, or a few words')
    .option('--agent <name>', 'only what this agent would find, as of the last pull')
    .example('steward search when is payroll')
    .handle(async (run, query: string[], { agent }: { agent?: string }) => {
      const result = await run.call('memory.search', { root: run.root, query: query.join(' '), agent, limit: 10 });
      const lines = result.results.map(
        (hit) => `${hit.agent ?? 'shared'}: ${formatMemoryResult(hit)}${hit.isDeployed ? '' : ' Not deployed.'}`,
      );
      return { json: result, lines, ifEmpty: 'Nothing was found.' };
    });

  program
    .fleetCommand('unsearch')
    .description('Exclude a file from an agent’s searches and briefings.')
    .argument('<agent>', 'the agent')
    .argument('<path>', 'a path in the workspace, or a glob')
    .option('--undo', 'include it again')
    .example('steward unsearch ops "memory/people/**"')
    .handle(async (run, agent: string, file: string, { undo = false }: { undo?: boolean }) => {
      const result = await run.call('memory.setSearched', { root: run.root, agent, path: file, searched: undo });
      return {
        json: result,
        lines: `From the next deployment, ${agent}’s search ${undo ? 'includes' : 'excludes'} ${file}. It matches ${pluralize(result.files.length, 'file')} now.`,
        warnings: result.files.length === 0 && !undo && `None of ${agent}’s files matches. Check the path.`,
      };
    });

  program
    .fleetCommand('briefing')
    .description('Show the briefing that an agent would get for a task. It includes what is not deployed yet.')
    .argument('<agent>', 'the agent')
    .argument('<task>', 'the task, in a few words')
    .option('--budget <characters>', 'the maximum length', Number, 4_000)
    .example('steward briefing ops "Restore the orders database"')
    .handle(async (run, agent: string, task: string, { budget }: { budget: number }) => {
      const result = await run.call('memory.briefing', { root: run.root, agent, task, budget });
      return { json: result, lines: [result.text] };
    });
}
