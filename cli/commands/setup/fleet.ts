import type { CommandInput } from '../../../core/api/commands/table.ts';
import { pluralize } from '../../../shared/base/text/format.ts';
import type { CliCommand } from '../../common/command.ts';
import { toAbsolutePath } from '../../common/options.ts';
import { resolveRemoteAddress } from './remotes.ts';

export function addFleetCommands(program: CliCommand): void {
  program
    .command('demo')
    .description('Create a sample fleet to try Steward with. It includes the agents’ workspaces.')
    .argument('<folder>', 'a new or empty folder', toAbsolutePath)
    .example('steward demo ~/northwind')
    .handle(async (run, folder: string) => {
      const result = await run.call('fleet.sample', { folder });
      const next = 'Open it with `steward open`, or try `steward review` there.';
      return { json: result, lines: [`The sample fleet is in ${result.root}.`, next] };
    });

  program
    .command('init')
    .description('Create a new fleet.')
    .argument('<folder>', 'the folder for the fleet', toAbsolutePath)
    .option('--remote <url>', 'an HTTP(S) or SSH address, or the path of a bare repository or an empty folder')
    .example('steward init ~/fleet --remote https://git.example.com/acme/fleet.git')
    .handle(async (run, folder: string, options: { remote?: string }) => {
      const remote = options.remote === undefined ? undefined : await resolveRemoteAddress(run, options.remote);
      const result = await run.call('fleet.create', { folder, remote });
      const next = 'Next, in that folder: steward add NAME --from WORKSPACE';
      return { json: result, lines: [`Created a fleet in ${result.root}.`, next] };
    });

  program
    .fleetCommand('add')
    .description('Add an agent to the fleet.')
    .argument('<name>', 'letters, digits, - and _')
    .option('--from <dir>', 'import this workspace’s files; those that boot or steer count as approved', toAbsolutePath)
    .option('--runtime <name[@version]>', 'the runtime (default: detected)')
    .option('--home <dir>', 'a coding agent’s home folder, if it is not yours', toAbsolutePath)
    .option('--link', 'also sync the --from folder directly from this computer, without a remote')
    .option('--resume', 'bring back the retired agent of this name, with its files and settings')
    .example('steward add ops --from ~/.openclaw/workspace --runtime openclaw@2026.3.22 --link')
    .handle(async (run, name: string, options: Omit<CommandInput<'fleet.addAgent'>, 'root' | 'name'>) => {
      const added = await run.call('fleet.addAgent', { root: run.root, name, ...options });
      const next = added.linked || added.resumed ? 'steward deploy' : `steward deploy, then steward invite ${name}`;
      const lines = [
        added.resumed
          ? `${name} is back, with the files and settings that it had.`
          : `Added ${name} on ${added.title}, with ${pluralize(added.imported, 'file')}.`,
        added.notes.map((note) => `${note}.`),
        `Next: ${next}`,
      ];
      return { json: added, lines, problems: added.problems };
    });

  program
    .fleetCommand('invite')
    .description('Print the command that joins an agent’s machine. It contains no secret.')
    .argument('<name>', 'the agent')
    .example('steward invite ops')
    .handle(async (run, agent: string) => {
      const invitation = await run.call('sync.invite', { root: run.root, agent });
      const lines = [
        [`Run this in ${agent}’s workspace, on its machine:`, '', invitation.line],
        !invitation.deployed && ['', `${agent} has no deployment yet. It gets its files after \`steward deploy\`.`],
      ];
      return { json: invitation, lines };
    });

  program
    .fleetCommand('remove')
    .description('Retire an agent. Its history and its workspace are kept.')
    .argument('<name>', 'the agent')
    .example('steward remove ops')
    .handle(async (run, agent: string) => {
      const result = await run.call('sync.retire', { root: run.root, agent });
      return {
        json: result,
        lines: `${agent} is retired. Its workspace and agents/${agent}/ are kept. \`steward undo\` brings it back.`,
        warnings: result.warning && `${result.warning.message} ${result.warning.next}`,
      };
    });
}
