// Remotes, and what may be believed of them.
import path from 'node:path';
import readline from 'node:readline/promises';
import { Writable } from 'node:stream';
import { Option, type Command } from 'commander';
import { StewardError } from '../shared/base/errors.ts';
import { LIMITS } from '../shared/base/limits.ts';
import { listed, number } from '../shared/base/text/wording.ts';
import { textUpTo } from './input.ts';
import { differenceLines } from './plan.ts';
import { define, inFleet, resolved, type Invocation } from './run.ts';

/** A folder is named from where the command runs, not from the fleet. */
export async function addressFrom({ context }: Invocation, given: string): Promise<string> {
  const { checkAddress } = await import('../core/platform/git/address.ts');
  return checkAddress(context, given, process.cwd());
}

/** Never an argument, which the shell's history and other users would see. */
async function typedToken({ wantsJson }: Invocation): Promise<string> {
  if (!process.stdin.isTTY) {
    const token = await textUpTo(process.stdin, LIMITS.tokenCharacters);
    if (token.length <= LIMITS.tokenCharacters) return token;
    throw new StewardError(
      'limit',
      `The token is over ${number(LIMITS.tokenCharacters)} characters.`,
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

export function addRemoteCommands(program: Command): void {
  define(
    inFleet(program.command('remote'))
      .description('set the remote that the fleet and its agents sync through')
      .argument('<url>', 'as for init; "none" removes it')
      .option(
        '--agent <name>',
        'give this agent a remote of its own, with only its files; the fleet’s remote still holds everyone’s',
      ),
    'steward remote git@git.example.com:acme/fleet.git',
    async (run, url: string, { agent }: { agent?: string }) => {
      const set = await run.call('fleet.setRemote', {
        root: run.root,
        agent,
        remote: url === 'none' ? null : await addressFrom(run, url),
      });
      return {
        json: set,
        lines: [
          set.remote ? `The remote${agent ? ` of ${agent}` : ''} is now ${set.remote}.` : 'That remote is removed.',
          'Deploy, and then give machines that have joined already a new invitation.',
        ],
        warnings: set.warning ? [`${set.warning.message} ${set.warning.next}`] : [],
      };
    },
  );

  define(
    program
      .command('token')
      .description('store a token for an HTTP(S) remote on this machine; it is read from stdin')
      .argument('<url>', 'the remote')
      .option('--forget', 'remove the stored one'),
    'steward token https://git.example.com/acme/fleet.git < token.txt',
    async (run, remote: string, { forget }: { forget?: boolean }) => {
      const result = await run.call('sync.storeToken', { remote, token: forget ? null : await typedToken(run) });
      return { json: result, lines: [`${forget ? 'Forgot' : 'Stored'} the token for ${result.remote}.`] };
    },
  );

  define(
    program
      .command('clone')
      .description('make this computer’s copy of a fleet')
      .argument('<url>', 'its remote')
      .argument('<folder>', 'a new or empty folder')
      .option('--key <file>', 'from `steward key export`; only what it signed is believed'),
    'steward clone git@git.example.com:acme/fleet.git ~/fleet --key ~/fleet.key',
    async (run, url: string, folder: string, { key }: { key?: string }) => {
      const made = await run.call('fleet.clone', {
        remote: await addressFrom(run, url),
        folder: path.resolve(folder),
        key: resolved(key),
      });
      const next = made.hasKey
        ? []
        : [
            'Without --key, nothing shows that you wrote these files: anyone who can push could have. If the key is lost, read them before `steward key replace`.',
          ];
      return { json: made, lines: [`The fleet is in ${made.root}.`, ...next], problems: made.problems };
    },
  );

  define(
    inFleet(program.command('pushed'))
      .description('show the edits that reached the remote without the fleet’s key, as of the last pull')
      .addOption(new Option('--take <id>', 'merge them into the fleet').conflicts('decline'))
      .option('--decline <id>', 'leave them out; the history keeps them'),
    'steward pushed --take 5d41402abc',
    async (run, { take, decline }: { take?: string; decline?: string }) => {
      const id = take ?? decline;
      if (id !== undefined) {
        const result = await run.call('sync.decidePushed', { root: run.root, id, take: take !== undefined });
        return {
          json: result,
          lines: [
            take === undefined
              ? 'Declined.'
              : `Taken in: ${listed(result.merged) || 'nothing that is not here already'}.`,
          ],
        };
      }
      const { pushed } = await run.call('sync.pushed', { root: run.root });
      const short = pushed?.id.slice(0, 10);
      const lines = pushed
        ? [
            ...pushed.files.flatMap(differenceLines),
            `Decide with \`steward pushed --take ${short}\` or \`--decline ${short}\`. Edits under .steward/ are never taken.`,
          ]
        : ['Nothing is waiting.'];
      return { json: { pushed: pushed ?? null }, lines };
    },
  );
}
