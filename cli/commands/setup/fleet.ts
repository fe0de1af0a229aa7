import { pluralize } from '../../../shared/base/text/format.ts';
import type { CliCommand } from '../../common/command.ts';
import { toAbsolutePath } from '../../common/options.ts';
import { resolveRemoteAddress } from './remotes.ts';

export function addFleetCommands(program: CliCommand): void {
  program
    .command('demo')
    .description('make the sample fleet, with its agents’ workspaces')
    .argument('<folder>', 'a new or empty folder', toAbsolutePath)
    .example('steward demo ~/northwind')
    .handle(async (run, folder: string) => {
      const made = await run.call('fleet.sample', { folder });
      return {
        json: made,
        lines: [`The sample fleet is in ${made.root}.`, 'Open it with `steward open`, or try `steward review` there.'],
      };
    });

  program
    .command('init')
    .description('make a new fleet')
    .argument('<folder>', 'where it goes', toAbsolutePath)
    .option(
      '--remote <url>',
      'an HTTP(S) or SSH address, or a bare repository’s path; an empty folder is made into one',
    )
    .example('steward init ~/fleet --remote https://git.example.com/acme/fleet.git')
    .handle(async (run, folder: string, options: { remote?: string }) => {
      const remote = options.remote === undefined ? undefined : await resolveRemoteAddress(run, options.remote);
      const made = await run.call('fleet.create', { folder, remote });
      return {
        json: made,
        lines: [`Made a fleet in ${made.root}.`, 'Next, in that folder: steward add NAME --from WORKSPACE'],
      };
    });

  program
    .fleetCommand('add')
    .description('add an agent to the fleet')
    .argument('<name>', 'letters, digits, - and _')
    .option('--from <dir>', 'copy this workspace’s files in as approved', toAbsolutePath)
    .option('--runtime <name[@version]>', 'the runtime (default: guessed)')
    .option('--home <dir>', 'the home folder that holds a coding agent’s own files, if it is not yours', toAbsolutePath)
    .option('--link', 'also sync that folder from this computer, with no remote needed')
    .option('--resume', 'bring back the retired agent of this name, with its files and settings')
    .example('steward add ops --from ~/.openclaw/workspace --runtime openclaw@2026.3.22 --link')
    .handle(
      async (
        run,
        name: string,
        options: { from?: string; runtime?: string; home?: string; link?: boolean; resume?: boolean },
      ) => {
        const added = await run.call('fleet.addAgent', { root: run.root, name, ...options });
        const next = added.linked || added.resumed ? 'steward deploy' : `steward deploy, then steward invite ${name}`;
        const lines = [
          added.resumed
            ? `${name} is back, with the files and settings that it had.`
            : `Added ${name} on ${added.title}, with ${pluralize(added.imported, 'file')}.`,
          ...added.notes.map((note) => `${note}.`),
          `Next: ${next}`,
        ];
        return { json: added, lines, problems: added.problems };
      },
    );

  program
    .fleetCommand('invite')
    .description('print the line to run on an agent’s machine; it holds no secret')
    .argument('<name>', 'the agent')
    .example('steward invite ops')
    .handle(async (run, agent: string) => {
      const invitation = await run.call('sync.invite', { root: run.root, agent });
      const early = invitation.deployed
        ? []
        : ['', `${agent} has had no deployment yet. It gets its files after \`steward deploy\`.`];
      return {
        json: invitation,
        lines: [`Run this in ${agent}’s workspace, on its machine:`, '', invitation.line, ...early],
      };
    });

  program
    .fleetCommand('remove')
    .description('retire an agent; its history and its workspace stay')
    .argument('<name>', 'the agent')
    .example('steward remove ops')
    .handle(async (run, agent: string) => {
      const result = await run.call('sync.retire', { root: run.root, agent });
      return {
        json: result,
        lines: [
          `${agent} is retired. Its workspace stays as it is, and so does agents/${agent}/. \`steward undo\` brings it back.`,
        ],
        warnings: result.warning ? [`${result.warning.message} ${result.warning.next}`] : [],
      };
    });
}
