import { Command, Option } from 'commander';
import { config } from 'zod';
import { version } from '../package.json';
import { print } from './output.ts';

/** In the order of the help, each with the commands that it adds. */
const PARTS: readonly (readonly [names: string, load: () => Promise<(program: Command) => void>])[] = [
  ['open', async () => (await import('./open.ts')).addOpen],
  ['preview', async () => (await import('./boot.ts')).addPreview],
  ['compare', async () => (await import('./upgrade.ts')).addCompare],
  ['trace', async () => (await import('./trace.ts')).addTrace],
  ['pin unpin check', async () => (await import('./pins.ts')).addPinCommands],
  ['fit', async () => (await import('./fit.ts')).addFit],
  ['verify', async () => (await import('./verify.ts')).addVerify],
  ['demo init add remove', async () => (await import('./fleet.ts')).addFleetCommands],
  ['remote token clone pushed', async () => (await import('./remotes.ts')).addRemoteCommands],
  ['key', async () => (await import('./keys.ts')).addKey],
  ['deploy invite pull memory trust', async () => (await import('./sync.ts')).addSyncCommands],
  ['agent', async () => (await import('./agent.ts')).addAgentSide],
  ['constraint', async () => (await import('./constraints.ts')).addConstraintCommands],
  ['preflight hook', async () => (await import('./preflight.ts')).addPreflightCommands],
  ['mcp search unsearch briefing decisions', async () => (await import('./memory.ts')).addMemoryCommands],
  ['ledger replay', async () => (await import('./ledger.ts')).addLedgerCommands],
  ['status', async () => (await import('./status.ts')).addStatus],
  ['heartbeat task', async () => (await import('./tasks.ts')).addTaskCommands],
  ['eval evals rollback', async () => (await import('./evals.ts')).addEvalCommands],
  ['watch snooze threshold', async () => (await import('./alerts.ts')).addAlertCommands],
  ['secrets', async () => (await import('./secrets.ts')).addSecrets],
  ['doctor', async () => (await import('./doctor.ts')).addDoctor],
  ['review accept reject share', async () => (await import('./review.ts')).addReviewCommands],
  ['undo', async () => (await import('./undo.ts')).addUndo],
  ['policy', async () => (await import('./policy.ts')).addPolicy],
  ['history restore', async () => (await import('./history.ts')).addHistoryCommands],
];

/** If `name` is a command's, only its part is loaded. */
export async function createProgram(name = ''): Promise<Command> {
  // A command uses most schemas once, and compiling one takes longer than that.
  config({ jitless: true });
  const program = new Command('steward')
    .description('Curate what your agents boot from, see what survives, deploy it, and review what they write back.')
    .version(version)
    .configureOutput({ writeOut: print })
    // So that these two may also stand before the command's name.
    .addOption(new Option('--json').hideHelp())
    .addOption(new Option('--fleet <dir>').hideHelp())
    .showHelpAfterError('Add --help to see how it is used.')
    .addHelpText('after', '\nExample:\n  steward preview ~/.openclaw/workspace');
  const own = PARTS.filter(([names]) => names.split(' ').includes(name));
  for (const [, load] of own.length > 0 ? own : PARTS) (await load())(program);
  return program;
}
