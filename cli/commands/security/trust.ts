import { Option } from 'commander';
import { formatList } from '../../../shared/base/text/format.ts';
import type { CliCommand } from '../../common/command.ts';
import { formatFileDiff } from '../../common/output.ts';

export function addTrustCommands(program: CliCommand): void {
  program
    .fleetCommand('trust')
    .description('Trust an agent’s new machine instead of its old one.')
    .argument('<name>', 'the agent')
    .example('steward trust ops')
    .handle(async (run, agent: string) => ({
      json: await run.call('sync.trust', { root: run.root, agent }),
      lines: `The new machine of ${agent} is trusted.`,
    }));

  program
    .fleetCommand('pushed')
    .description('Review edits that were pushed without the fleet’s key. The data is from the last pull.')
    .addOption(new Option('--take <id>', 'merge them into the fleet').conflicts('decline'))
    .option('--decline <id>', 'do not merge them; they stay in the history')
    .example('steward pushed --take 5d41402abc')
    .handle(async (run, { take, decline }: { take?: string; decline?: string }) => {
      const id = take ?? decline;
      if (id !== undefined) {
        const result = await run.call('sync.decidePushed', { root: run.root, id, take: take !== undefined });
        const merged = `Merged: ${formatList(result.merged) || 'nothing new'}.`;
        return { json: result, lines: [take === undefined ? 'Declined.' : merged] };
      }
      const { pushed } = await run.call('sync.pushed', { root: run.root });
      if (!pushed) return { json: { pushed: null }, lines: 'No unsigned edits are waiting.' };
      const short = pushed.id.slice(0, 10);
      const hint = `Decide with \`steward pushed --take ${short}\` or \`--decline ${short}\`. Edits under .steward/ are never merged.`;
      return { json: { pushed }, lines: [pushed.files.map(formatFileDiff), hint] };
    });
}
