import type { Problem } from '../../../shared/base/errors.ts';
import { isChainValid } from '../../../shared/documents/ledger/chain.ts';
import type { CliCommand } from '../../common/command.ts';
import { toAbsolutePath } from '../../common/options.ts';
import { formatTable } from '../../common/output.ts';

export function addLedgerCommands(program: CliCommand): void {
  const ledger = program.parentCommand('ledger', 'Check the agents’ signed logs.', 'steward ledger verify');

  ledger
    .fleetCommand('verify')
    .description('Check that no ledger was altered or shortened since this computer last saw it.')
    .option('--workspace <dir>', 'on an agent’s machine: check the ledger of this workspace instead', toAbsolutePath)
    .example('steward ledger verify')
    .handle(async (run, { workspace }: { workspace?: string }) => {
      const result = await (workspace === undefined
        ? run.call('ledger.verify', { root: run.root })
        : run.call('ledger.verifyHere', { workspace }));
      const problems = result.chains
        .filter((chain) => !isChainValid(chain))
        .map(({ agent, verdict, message }): Problem => ({
          kind: 'refused',
          message: `${agent}’s ledger is ${verdict}. ${message}`,
          next: 'Find out who can write to Steward’s folder on its machine. Then run `steward ledger accept AGENT` to continue with the remaining entries.',
        }));
      const rows = result.chains.map(({ agent, machine, folder, verdict, message }) => [
        agent,
        verdict,
        message,
        folder ?? `machine ${machine.slice(0, 8)}`,
      ]);
      const lines =
        rows.length + result.unchecked.length > 0 ? formatTable(rows) : 'No machine has reported a ledger yet.';
      return { json: result, lines, problems: [...problems, ...result.unchecked] };
    });

  ledger
    .fleetCommand('accept')
    .description('Trust an agent’s ledger in its current state. Use this after you have investigated lost entries.')
    .argument('<agent>', 'the agent')
    .example('steward ledger accept ops')
    .handle(async (run, agent: string) => {
      const result = await run.call('ledger.accept', { root: run.root, agent });
      const lines = !result.problem && `${agent}’s ledger is now trusted in its current state.`;
      return { json: result, lines, problems: result.problem && [result.problem] };
    });
}
