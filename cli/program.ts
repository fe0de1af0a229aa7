import { Command, Option } from 'commander';
import { version } from '../package.json';
import { addPreview } from './boot.ts';
import { addFleetCommands } from './fleet.ts';
import { addOpen } from './open.ts';
import { addReviewCommands } from './review.ts';
import { addSyncCommands } from './sync.ts';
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
  for (const add of [addOpen, addPreview, addVerify, addFleetCommands, addSyncCommands, addReviewCommands])
    add(program);
  return program;
}
