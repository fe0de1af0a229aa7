import { Command, Option } from 'commander';
import { version } from '../package.json';
import { addAlertCommands } from './alerts.ts';
import { addPreview } from './boot.ts';
import { addConstraintCommands } from './constraints.ts';
import { addDoctor } from './doctor.ts';
import { addEvalCommands } from './evals.ts';
import { addFit } from './fit.ts';
import { addFleetCommands } from './fleet.ts';
import { addHistoryCommands } from './history.ts';
import { addLedgerCommands } from './ledger.ts';
import { addMemoryCommands } from './memory.ts';
import { addOpen } from './open.ts';
import { addPinCommands } from './pins.ts';
import { addPreflightCommands } from './preflight.ts';
import { addRemoteCommands } from './remotes.ts';
import { addReviewCommands } from './review.ts';
import { addSecrets } from './secrets.ts';
import { addStatus } from './status.ts';
import { addSyncCommands } from './sync.ts';
import { addTaskCommands } from './tasks.ts';
import { addTrace } from './trace.ts';
import { addCompare } from './upgrade.ts';
import { addVerify } from './verify.ts';

export function createProgram(): Command {
  const program = new Command('steward')
    .description('Curate what your agents boot from, see what survives, deploy it, and review what they write back.')
    .version(version)
    // So that these two may also stand before the command's name.
    .addOption(new Option('--json').hideHelp())
    .addOption(new Option('--fleet <dir>').hideHelp())
    .showHelpAfterError('Add --help to see how it is used.')
    .addHelpText('after', '\nExample:\n  steward preview ~/.openclaw/workspace');
  const looking = [addOpen, addPreview, addCompare, addTrace, addPinCommands, addFit, addVerify];
  for (const add of [
    ...looking,
    addFleetCommands,
    addRemoteCommands,
    addSyncCommands,
    addConstraintCommands,
    addPreflightCommands,
    addMemoryCommands,
    addLedgerCommands,
    addStatus,
    addTaskCommands,
    addEvalCommands,
    addAlertCommands,
    addSecrets,
    addDoctor,
    addReviewCommands,
    addHistoryCommands,
  ])
    add(program);
  return program;
}
