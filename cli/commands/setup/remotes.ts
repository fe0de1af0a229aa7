import readline from 'node:readline/promises';
import { Writable } from 'node:stream';
import { StewardError } from '../../../shared/base/errors.ts';
import { LIMITS } from '../../../shared/base/limits.ts';
import { formatNumber } from '../../../shared/base/text/format.ts';
import { Invocation, readTextWithLimit, type CliCommand } from '../../common/command.ts';
import { toAbsolutePath } from '../../common/options.ts';

/** A path is relative to the current folder, not to the fleet. */
export async function resolveRemoteAddress({ context }: Invocation, address: string): Promise<string> {
  const { parseRemoteAddress } = await import('../../../core/platform/git/address.ts');
  return parseRemoteAddress(context, address, process.cwd());
}

/** The token is never an argument, because it would show in the shell's history and in the process list. */
async function readTokenFromStdin({ wantsJson }: Invocation): Promise<string> {
  if (!process.stdin.isTTY) {
    const token = await readTextWithLimit(process.stdin, LIMITS.tokenCharacters);
    if (token.length <= LIMITS.tokenCharacters) return token;
    throw new StewardError(
      'limit',
      `The token is over ${formatNumber(LIMITS.tokenCharacters)} characters.`,
      'Pipe in only the token.',
    );
  }
  if (wantsJson)
    throw new StewardError('invalid', 'With --json, Steward cannot ask for the token.', 'Pipe the token in.');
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
    .description('Set the remote that the fleet and its agents sync through.')
    .argument('<url>', 'an address as for `steward init --remote`, or "none" to remove it')
    .option(
      '--agent <name>',
      'give this agent a separate remote with only its files; the fleet’s remote still has all agents’ files',
    )
    .example('steward remote git@git.example.com:acme/fleet.git')
    .handle(async (run, url: string, { agent }: { agent?: string }) => {
      const remote = url === 'none' ? null : await resolveRemoteAddress(run, url);
      const saved = await run.call('fleet.setRemote', { root: run.root, agent, remote });
      return {
        json: saved,
        lines: [
          saved.remote ? `The remote${agent ? ` of ${agent}` : ''} is now ${saved.remote}.` : 'That remote is removed.',
          'Run `steward deploy`. Machines that have already joined then need a new invitation.',
        ],
        warnings: saved.warning && `${saved.warning.message} ${saved.warning.next}`,
      };
    });

  program
    .command('token')
    .description('Store the access token for an HTTP(S) remote. It is read from stdin, and stored on this machine.')
    .argument('<url>', 'the remote')
    .option('--forget', 'remove the stored token')
    .example('steward token https://git.example.com/acme/fleet.git < token.txt')
    .handle(async (run, remote: string, { forget }: { forget?: boolean }) => {
      const token = forget ? null : await readTokenFromStdin(run);
      const result = await run.call('sync.storeToken', { remote, token });
      return { json: result, lines: `${forget ? 'Removed' : 'Stored'} the token for ${result.remote}.` };
    });

  program
    .command('clone')
    .description('Copy an existing fleet to this computer.')
    .argument('<url>', 'the fleet’s remote')
    .argument('<folder>', 'a new or empty folder', toAbsolutePath)
    .option('--key <file>', 'from `steward key export`; only commits signed with it are trusted', toAbsolutePath)
    .example('steward clone git@git.example.com:acme/fleet.git ~/fleet --key ~/fleet.key')
    .handle(async (run, url: string, folder: string, { key }: { key?: string }) => {
      const copy = await run.call('fleet.clone', { remote: await resolveRemoteAddress(run, url), folder, key });
      const caution =
        'Without --key, Steward cannot verify these files: anyone who can push to the remote could have changed them. If the key is lost, read them before you run `steward key replace`.';
      return { json: copy, lines: [`The fleet is in ${copy.root}.`, !copy.hasKey && caution], problems: copy.problems };
    });
}
