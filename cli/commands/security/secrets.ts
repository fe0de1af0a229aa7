import { pluralize } from '../../../shared/base/text/format.ts';
import { describeSecret } from '../../../shared/documents/secrets/secret.ts';
import type { CliCommand } from '../../common/command.ts';

export function addSecretsCommand(program: CliCommand): void {
  program
    .fleetCommand('secrets')
    .description('List the secrets that were masked or kept out of a commit. The data is from the last pull.')
    .option('--false-alarm <id...>', 'mark these as not secret, so that they sync unmasked')
    .example('steward secrets --false-alarm 3f9c2a71d0be')
    .handle(async (run, { falseAlarm: ids }: { falseAlarm?: string[] }) => {
      if (ids) {
        const cleared = await run.call('secrets.clear', { root: run.root, ids });
        const line = `Marked ${pluralize(ids.length, 'false alarm')}. This takes effect with the next \`steward deploy\`.`;
        return { json: cleared, lines: [line] };
      }
      const result = await run.call('secrets.list', { root: run.root });
      const lines = result.secrets.map(
        (secret) =>
          `${secret.id}  ${secret.agent ?? 'fleet'}: ${describeSecret(secret)}${secret.cleared ? ' It is marked as a false alarm.' : ''}`,
      );
      return { json: result, lines, ifEmpty: 'No secrets were found.' };
    });
}
