import type { Command } from 'commander';
import { count } from '../../../shared/base/text/wording.ts';
import { secretNote } from '../../../shared/documents/secrets/secret.ts';
import { inFleet } from '../../common/options.ts';
import { define } from '../../common/run.ts';

export function addSecrets(program: Command): void {
  define(
    inFleet(program.command('secrets'))
      .description('list what is masked or held back for looking like a secret, as of the last pull')
      .option('--false-alarm <id...>', 'mark these as no secrets, so that they sync unmasked'),
    'steward secrets --false-alarm 3f9c2a71d0be',
    async (run, { falseAlarm: ids }: { falseAlarm?: string[] }) => {
      if (ids) {
        const cleared = await run.call('secrets.clear', { root: run.root, ids });
        return {
          json: cleared,
          lines: [
            `Marked ${count(ids.length, 'false alarm')}. Machines learn of that with the next \`steward deploy\`.`,
          ],
        };
      }
      const result = await run.call('secrets.list', { root: run.root });
      const lines = result.secrets.map(
        (secret) =>
          `${secret.id}  ${secret.agent ?? 'fleet'}: ${secretNote(secret)}${secret.cleared ? ' It is marked as a false alarm.' : ''}`,
      );
      return { json: result, lines, ifEmpty: 'Nothing is held back.' };
    },
  );
}
