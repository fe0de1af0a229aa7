import { pluralize } from '../../../shared/base/text/format.ts';
import { formatMemoryResult } from '../../../shared/review/memory/search-result.ts';
import type { CliCommand } from '../../common/command.ts';

export function addSearchCommands(program: CliCommand): void {
  program
    .fleetCommand('search')
    .description('search all agents’ files and decisions, as they search their own')
    .argument('<query...>', 'a question, or a few words')
    .option('--agent <name>', 'only what this agent finds now, as of the last pull')
    .example('steward search when is payroll')
    .handle(async (run, query: string[], { agent }: { agent?: string }) => {
      const result = await run.call('memory.search', { root: run.root, query: query.join(' '), agent, most: 10 });
      const lines = result.results.map(
        (found) =>
          `${found.agent ?? 'shared'}: ${formatMemoryResult(found)}${found.isDeployed ? '' : ' Not deployed.'}`,
      );
      return { json: result, lines, ifEmpty: 'Nothing was found.' };
    });

  program
    .fleetCommand('unsearch')
    .description('keep a file out of an agent’s search and briefings')
    .argument('<agent>', 'the agent')
    .argument('<path>', 'as its workspace names it, or a glob')
    .option('--undo', 'let it be searched again')
    .example('steward unsearch ops "memory/people/**"')
    .handle(async (run, agent: string, file: string, { undo = false }: { undo?: boolean }) => {
      const result = await run.call('memory.setSearched', { root: run.root, agent, path: file, searched: undo });
      return {
        json: result,
        lines: [
          `From the next deployment, ${agent}’s search ${undo ? 'no longer leaves' : 'leaves'} out ${file}: ${pluralize(result.files.length, 'file')} now.`,
        ],
        warnings: result.files.length === 0 && !undo ? [`No file of ${agent}’s is called so. Check the path.`] : [],
      };
    });

  program
    .fleetCommand('briefing')
    .description('what an agent would be told for a task, after the next deployment')
    .argument('<agent>', 'the agent')
    .argument('<task>', 'in a few words')
    .option('--budget <characters>', 'the most that it may take', Number, 4_000)
    .example('steward briefing ops "Restore the orders database"')
    .handle(async (run, agent: string, task: string, { budget }: { budget: number }) => {
      const result = await run.call('memory.briefing', { root: run.root, agent, task, budget });
      return { json: result, lines: [result.text] };
    });
}
