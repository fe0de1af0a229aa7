import { Option } from 'commander';
import { formatList } from '../../../shared/base/text/format.ts';
import type { CliCommand } from '../../common/command.ts';
import { formatFileDiff } from '../../common/format.ts';

export function addTrustCommands(program: CliCommand): void {
  program
    .fleetCommand('trust')
    .description('believe the machine that has newly joined as an agent, in place of its old one')
    .argument('<name>', 'the agent')
    .example('steward trust ops')
    .handle(async (run, agent: string) => ({
      json: await run.call('sync.trust', { root: run.root, agent }),
      lines: [`The new machine of ${agent} is trusted.`],
    }));

  program
    .fleetCommand('pushed')
    .description('show the edits that reached the remote without the fleet’s key, as of the last pull')
    .addOption(new Option('--take <id>', 'merge them into the fleet').conflicts('decline'))
    .option('--decline <id>', 'leave them out; the history keeps them')
    .example('steward pushed --take 5d41402abc')
    .handle(async (run, { take, decline }: { take?: string; decline?: string }) => {
      const id = take ?? decline;
      if (id !== undefined) {
        const result = await run.call('sync.decidePushed', { root: run.root, id, take: take !== undefined });
        return {
          json: result,
          lines: [
            take === undefined
              ? 'Declined.'
              : `Taken in: ${formatList(result.merged) || 'nothing that is not here already'}.`,
          ],
        };
      }
      const { pushed } = await run.call('sync.pushed', { root: run.root });
      const short = pushed?.id.slice(0, 10);
      const lines = pushed
        ? [
            ...pushed.files.flatMap(formatFileDiff),
            `Decide with \`steward pushed --take ${short}\` or \`--decline ${short}\`. Edits under .steward/ are never taken.`,
          ]
        : ['Nothing is waiting.'];
      return { json: { pushed: pushed ?? null }, lines };
    });
}
