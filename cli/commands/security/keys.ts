import { formatList } from '../../../shared/base/text/format.ts';
import type { CliCommand } from '../../common/command.ts';
import { toAbsolutePath } from '../../common/options.ts';

export function addKeyCommands(program: CliCommand): void {
  const key = program.parentCommand(
    'key',
    'move or replace the key that signs deployments',
    'steward key export ~/fleet.key',
  );
  key
    .fleetCommand('export')
    .description('write the key to a file, as a backup or for another computer')
    .argument('<file>', 'outside the fleet', toAbsolutePath)
    .example('steward key export ~/fleet.key')
    .handle(async (run, file: string) => ({
      json: await run.call('key.export', { root: run.root, file }),
      lines: [`The key is in ${file}. Whoever has that file can deploy to your agents.`],
    }));
  key
    .fleetCommand('import')
    .description('give this computer the key')
    .argument('<file>', 'from `steward key export`', toAbsolutePath)
    .example('steward key import ~/fleet.key')
    .handle(async (run, file: string) => {
      const result = await run.call('key.import', { root: run.root, file });
      return {
        json: result,
        lines: [
          result.isCurrent
            ? 'This computer can deploy now.'
            : 'Stored, but it is not this fleet’s key as this computer knows it. If it replaced that one, run `steward pull`. If not, this copy may be forged: clone again with --key.',
        ],
      };
    });
  key
    .fleetCommand('replace')
    .description('make a new key, in place of one that is lost or leaked')
    .example('steward key replace')
    .handle(async (run) => {
      const result = await run.call('key.replace', { root: run.root });
      const joining =
        result.toInvite.length > 0
          ? [
              `Then run a new invitation’s line on the machine of ${formatList(result.toInvite)}. Until then each believes the old key.`,
            ]
          : [];
      return { json: result, lines: ['The fleet has a new key. Run `steward deploy`.', ...joining] };
    });
}
