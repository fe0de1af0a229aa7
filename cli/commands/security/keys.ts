import { formatList } from '../../../shared/base/text/format.ts';
import type { CliCommand } from '../../common/command.ts';
import { toAbsolutePath } from '../../common/options.ts';

export function addKeyCommands(program: CliCommand): void {
  const key = program.parentCommand('key', 'Manage the key that signs deployments.', 'steward key export ~/fleet.key');
  key
    .fleetCommand('export')
    .description('Write the key to a file, as a backup or for another computer.')
    .argument('<file>', 'a path outside the fleet', toAbsolutePath)
    .example('steward key export ~/fleet.key')
    .handle(async (run, file: string) => ({
      json: await run.call('key.export', { root: run.root, file }),
      lines: `The key is in ${file}. Anyone who has that file can deploy to your agents.`,
    }));
  key
    .fleetCommand('import')
    .description('Store the key on this computer, so that it can deploy.')
    .argument('<file>', 'from `steward key export`', toAbsolutePath)
    .example('steward key import ~/fleet.key')
    .handle(async (run, file: string) => {
      const result = await run.call('key.import', { root: run.root, file });
      const lines = result.isCurrent
        ? 'This computer can deploy now.'
        : 'The key is stored, but this copy of the fleet expects a different one. If the key was replaced, run `steward pull`. If not, this copy may be forged: clone the fleet again with --key.';
      return { json: result, lines };
    });
  key
    .fleetCommand('replace')
    .description('Make a new key, if the old one is lost or leaked.')
    .example('steward key replace')
    .handle(async (run) => {
      const result = await run.call('key.replace', { root: run.root });
      const lines = [
        'The fleet has a new key. Run `steward deploy`.',
        result.toInvite.length > 0 &&
          `Then invite ${formatList(result.toInvite)} again. A machine trusts the old key until it joins with a new invitation.`,
      ];
      return { json: result, lines };
    });
}
