// The one table of everything that Steward can do. The app, the command line and their types all come from it.
import { z } from 'zod';
import { StewardError, type Problem } from '../shared/errors.ts';
import type { Command } from './command.ts';
import type { Context } from './context.ts';
import { explain } from './disk/errors.ts';

/** By the word before the dot in their commands' names. Each is loaded when it is first used, so that a command starts quickly. */
const FEATURES = {
  alerts: async () => (await import('./alerts/commands.ts')).alertCommands,
  boot: async () => (await import('./boot/commands.ts')).bootCommands,
  connect: async () => (await import('./connect/commands.ts')).connectCommands,
  constraints: async () => (await import('./constraints/commands.ts')).constraintCommands,
  doctor: async () => (await import('./doctor/commands.ts')).doctorCommands,
  evals: async () => (await import('./evals/commands.ts')).evalCommands,
  files: async () => (await import('./files/commands.ts')).fileCommands,
  fit: async () => (await import('./fit/commands.ts')).fitCommands,
  fleet: async () => (await import('./fleet/commands.ts')).fleetCommands,
  key: async () => (await import('./fleet/key-commands.ts')).keyCommands,
  history: async () => (await import('./history/commands.ts')).historyCommands,
  ledger: async () => (await import('./ledger/commands.ts')).ledgerCommands,
  machine: async () => (await import('./sync/machine-commands.ts')).machineCommands,
  memory: async () => (await import('./memory/commands.ts')).memoryCommands,
  pins: async () => (await import('./pins/commands.ts')).pinCommands,
  preflight: async () => (await import('./preflight/commands.ts')).preflightCommands,
  project: async () => (await import('./project/commands.ts')).projectCommands,
  receipts: async () => (await import('./receipts/commands.ts')).receiptCommands,
  review: async () => (await import('./review/commands.ts')).reviewCommands,
  secrets: async () => (await import('./secrets/commands.ts')).secretCommands,
  service: async () => (await import('./service/commands.ts')).serviceCommands,
  status: async () => (await import('./status/commands.ts')).statusCommands,
  sync: async () => (await import('./sync/commands.ts')).syncCommands,
  tasks: async () => (await import('./tasks/commands.ts')).taskCommands,
  trace: async () => (await import('./trace/commands.ts')).traceCommands,
};

type Commands = { [Feature in keyof typeof FEATURES]: Awaited<ReturnType<(typeof FEATURES)[Feature]>> };
export type CommandName = {
  [Feature in keyof Commands]: keyof Commands[Feature] & `${Feature}.${string}`;
}[keyof Commands];
type CommandOf<Name extends CommandName> = Extract<Commands[keyof Commands], Record<Name, Command>>[Name];
export type InputOf<Name extends CommandName> = z.input<CommandOf<Name>['input']>;
export type ResultOf<Name extends CommandName> = Awaited<ReturnType<CommandOf<Name>['run']>>;

export interface Success<Result = unknown> {
  readonly result: Result;
  /** The id that `fleet.undo` takes, if the command made an action that can be undone. */
  readonly action?: string;
}

export type Reply<Result = unknown> = Success<Result> | { readonly error: Problem };

export const LOADERS = new Map<string, () => Promise<Readonly<Record<string, Command>>>>(Object.entries(FEATURES));

/** Checks the input and runs the command. Whatever goes wrong comes back as a problem. */
export async function dispatch(context: Context, name: string, input: unknown): Promise<Reply> {
  try {
    const command = new Map(Object.entries((await LOADERS.get(name.split('.', 1).join(''))?.()) ?? {})).get(name);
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
    let action: string | undefined;
    const result = await command.run({ ...context, onAction: (id) => void (action = id) }, parsed.data);
    return { result, ...(action !== undefined && { action }) };
  } catch (error) {
    return { error: explain(error) };
  }
}
