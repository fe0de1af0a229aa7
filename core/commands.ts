// The one table of everything that Steward can do. The app, the command line and their types all come from it.
import { z } from 'zod';
import { StewardError, type Problem } from '../shared/errors.ts';
import { alertCommands } from './alerts/commands.ts';
import { bootCommands } from './boot/commands.ts';
import type { Command } from './command.ts';
import { connectCommands } from './connect/commands.ts';
import { constraintCommands } from './constraints/commands.ts';
import type { Context } from './context.ts';
import { explain } from './disk/errors.ts';
import { doctorCommands } from './doctor/commands.ts';
import { evalCommands } from './evals/commands.ts';
import { fileCommands } from './files/commands.ts';
import { fitCommands } from './fit/commands.ts';
import { fleetCommands } from './fleet/commands.ts';
import { keyCommands } from './fleet/key-commands.ts';
import { historyCommands } from './history/commands.ts';
import { ledgerCommands } from './ledger/commands.ts';
import { memoryCommands } from './memory/commands.ts';
import { pinCommands } from './pins/commands.ts';
import { preflightCommands } from './preflight/commands.ts';
import { projectCommands } from './project/commands.ts';
import { receiptCommands } from './receipts/commands.ts';
import { reviewCommands } from './review/commands.ts';
import { secretCommands } from './secrets/commands.ts';
import { serviceCommands } from './service/commands.ts';
import { statusCommands } from './status/commands.ts';
import { syncCommands } from './sync/commands.ts';
import { taskCommands } from './tasks/commands.ts';
import { traceCommands } from './trace/commands.ts';

const COMMANDS = {
  ...projectCommands,
  ...fileCommands,
  ...bootCommands,
  ...traceCommands,
  ...pinCommands,
  ...fitCommands,
  ...fleetCommands,
  ...syncCommands,
  ...keyCommands,
  ...reviewCommands,
  ...constraintCommands,
  ...preflightCommands,
  ...connectCommands,
  ...receiptCommands,
  ...memoryCommands,
  ...ledgerCommands,
  ...taskCommands,
  ...statusCommands,
  ...evalCommands,
  ...alertCommands,
  ...secretCommands,
  ...historyCommands,
  ...serviceCommands,
  ...doctorCommands,
};

export type CommandName = keyof typeof COMMANDS;
export type InputOf<Name extends CommandName> = z.input<(typeof COMMANDS)[Name]['input']>;
export type ResultOf<Name extends CommandName> = Awaited<ReturnType<(typeof COMMANDS)[Name]['run']>>;

export type Reply<Result = unknown> = { readonly result: Result } | { readonly error: Problem };

const BY_NAME = new Map<string, Command>(Object.entries(COMMANDS));

/** Checks the input and runs the command. Whatever goes wrong comes back as a problem. */
export async function dispatch(context: Context, name: string, input: unknown): Promise<Reply> {
  try {
    const command = BY_NAME.get(name);
    if (!command)
      throw new StewardError(
        'missing',
        `There is no command called "${name}".`,
        'Reload the app: it may be older than this Steward.',
      );
    const parsed = command.input.safeParse(input);
    if (!parsed.success)
      throw new StewardError(
        'invalid',
        z.prettifyError(parsed.error).replace(/^✖ |\s+→.*$/gs, ''),
        'Correct that, and try again.',
      );
    return { result: await command.run(context, parsed.data) };
  } catch (error) {
    return { error: explain(error) };
  }
}
