// The table of everything that Steward can do. The app and the command line both call it, and get their types from it.
import { z } from 'zod';
import { StewardError, type Problem } from '../../../shared/base/errors.ts';
import type { Context } from '../../platform/context.ts';
import { explainError } from '../../platform/disk/errors.ts';
import type { ApiCommand } from './command.ts';

/** Keyed by the part of a command's name before the dot. Each feature is loaded on first use, so that commands start quickly. */
const FEATURES = {
  alerts: async () => (await import('./alerts.ts')).alertCommands,
  boot: async () => (await import('./boot.ts')).bootCommands,
  connect: async () => (await import('./connect.ts')).connectCommands,
  constraints: async () => (await import('./constraints.ts')).constraintCommands,
  doctor: async () => (await import('./doctor.ts')).doctorCommands,
  evals: async () => (await import('./evals.ts')).evalCommands,
  files: async () => (await import('./files.ts')).fileCommands,
  fit: async () => (await import('./fit.ts')).fitCommands,
  fleet: async () => (await import('./fleet.ts')).fleetCommands,
  key: async () => (await import('./key.ts')).keyCommands,
  history: async () => (await import('./history.ts')).historyCommands,
  ledger: async () => (await import('./ledger.ts')).ledgerCommands,
  machine: async () => (await import('./machine.ts')).machineCommands,
  memory: async () => (await import('./memory.ts')).memoryCommands,
  pins: async () => (await import('./pins.ts')).pinCommands,
  preflight: async () => (await import('./preflight.ts')).preflightCommands,
  project: async () => (await import('./project.ts')).projectCommands,
  receipts: async () => (await import('./receipts.ts')).receiptCommands,
  review: async () => ({
    ...(await import('./review.ts')).reviewCommands,
    ...(await import('./notes.ts')).noteCommands,
  }),
  rules: async () => (await import('./rules.ts')).ruleCommands,
  secrets: async () => (await import('./secrets.ts')).secretCommands,
  service: async () => (await import('./service.ts')).serviceCommands,
  status: async () => (await import('./status.ts')).statusCommands,
  sync: async () => (await import('./sync.ts')).syncCommands,
  tasks: async () => (await import('./tasks.ts')).taskCommands,
  trace: async () => (await import('./trace.ts')).traceCommands,
};

type Commands = { [Feature in keyof typeof FEATURES]: Awaited<ReturnType<(typeof FEATURES)[Feature]>> };
export type CommandName = {
  [Feature in keyof Commands]: keyof Commands[Feature] & `${Feature}.${string}`;
}[keyof Commands];
type NamedCommand<Name extends CommandName> = Extract<Commands[keyof Commands], Record<Name, ApiCommand>>[Name];
export type CommandInput<Name extends CommandName> = z.input<NamedCommand<Name>['input']>;
export type CommandResult<Name extends CommandName> = Awaited<ReturnType<NamedCommand<Name>['run']>>;

export interface CommandSuccess<Result = unknown> {
  readonly result: Result;
  /** The id that `fleet.undo` takes, if the command made an action that can be undone. */
  readonly action?: string;
}

export type CommandReply<Result = unknown> = CommandSuccess<Result> | { readonly error: Problem };

const LOADERS = new Map<string, () => Promise<Readonly<Record<string, ApiCommand>>>>(Object.entries(FEATURES));

/** Validates the input and runs the command. It never throws: errors are returned in the reply. */
export async function dispatch(context: Context, name: string, input: unknown): Promise<CommandReply> {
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
    return { error: explainError(error) };
  }
}
