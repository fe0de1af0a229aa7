import readline from 'node:readline/promises';
import { Writable } from 'node:stream';
import { StewardError } from '../../../shared/base/errors.ts';
import { LIMITS } from '../../../shared/base/limits.ts';
import { formatNumber } from '../../../shared/base/text/format.ts';
import { Invocation, readTextWithLimit, type CliCommand } from '../../common/command.ts';
import { toAbsolutePath } from '../../common/options.ts';

/** A folder is named from where the command runs, not from the fleet. */
export async function resolveRemoteAddress({ context }: Invocation, given: string): Promise<string> {
  const { parseRemoteAddress: checkAddress } = await import('../../../core/platform/git/address.ts');
  return checkAddress(context, given, process.cwd());
}

/** Never an argument, which the shell's history and other users would see. */
async function readTokenFromStdin({ wantsJson }: Invocation): Promise<string> {
  if (!process.stdin.isTTY) {
    const token = await readTextWithLimit(process.stdin, LIMITS.tokenCharacters);
    if (token.length <= LIMITS.tokenCharacters) return token;
    throw new StewardError(
      'limit',
      `The token is over ${formatNumber(LIMITS.tokenCharacters)} characters.`,
      'Pipe in the token alone.',
    );
  }
  if (wantsJson) throw new StewardError('invalid', 'With --json nothing is asked.', 'Pipe the token in.');
  process.stderr.write('Token: ');
  const lines = readline.createInterface({
    input: process.stdin,
    output: new Writable({ write: (_chunk, _encoding, done) => done() }),
    terminal: true,
  });
  return lines.question('').finally(() => (lines.close(), process.stderr.write('\n')));
}

export function addRemoteCommands(program: CliCommand): void {
  program
    .fleetCommand('remote')
    .description('set the remote that the fleet and its agents sync through')
    .argument('<url>', 'as for init; "none" removes it')
    .option(
      '--agent <name>',
      'give this agent a remote of its own, with only its files; the fleet’s remote still holds everyone’s',
    )
    .example('steward remote git@git.example.com:acme/fleet.git')
    .handle(async (run, url: string, { agent }: { agent?: string }) => {
      const set = await run.call('fleet.setRemote', {
        root: run.root,
        agent,
        remote: url === 'none' ? null : await resolveRemoteAddress(run, url),
      });
      return {
        json: set,
        lines: [
          set.remote ? `The remote${agent ? ` of ${agent}` : ''} is now ${set.remote}.` : 'That remote is removed.',
          'Deploy, and then give machines that have joined already a new invitation.',
        ],
        warnings: set.warning ? [`${set.warning.message} ${set.warning.next}`] : [],
      };
    });

  program
    .command('token')
    .description('store a token for an HTTP(S) remote on this machine; it is read from stdin')
    .argument('<url>', 'the remote')
    .option('--forget', 'remove the stored one')
    .example('steward token https://git.example.com/acme/fleet.git < token.txt')
    .handle(async (run, remote: string, { forget }: { forget?: boolean }) => {
      const result = await run.call('sync.storeToken', {
        remote,
        token: forget ? null : await readTokenFromStdin(run),
      });
      return { json: result, lines: [`${forget ? 'Forgot' : 'Stored'} the token for ${result.remote}.`] };
    });

  program
    .command('clone')
    .description('make this computer’s copy of a fleet')
    .argument('<url>', 'its remote')
    .argument('<folder>', 'a new or empty folder', toAbsolutePath)
    .option('--key <file>', 'from `steward key export`; only what it signed is believed', toAbsolutePath)
    .example('steward clone git@git.example.com:acme/fleet.git ~/fleet --key ~/fleet.key')
    .handle(async (run, url: string, folder: string, { key }: { key?: string }) => {
      const made = await run.call('fleet.clone', {
        remote: await resolveRemoteAddress(run, url),
        folder,
        key,
      });
      const next = made.hasKey
        ? []
        : [
            'Without --key, nothing shows that you wrote these files: anyone who can push could have. If the key is lost, read them before `steward key replace`.',
          ];
      return { json: made, lines: [`The fleet is in ${made.root}.`, ...next], problems: made.problems };
    });
}
