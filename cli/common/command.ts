import fs from 'node:fs';
import path from 'node:path';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { Command, Option } from 'commander';
import type { CommandInput, CommandName, CommandResult } from '../../core/api/commands/table.ts';
import type { Context, LocalSystem } from '../../core/platform/context.ts';
import { explainError, tryOrUndefined } from '../../core/platform/disk/errors.ts';
import { readLocalSystem } from '../../core/platform/environment.ts';
import { StewardError, type Problem } from '../../shared/base/errors.ts';
import { toAbsolutePath } from './options.ts';
import { flattenLines, print, printFailure, printLines, printWarning, type Lines } from './output.ts';

/** A command's result: `json` for scripts, `lines` for people, and anything that went wrong. */
export interface CommandOutput {
  readonly json: unknown;
  readonly lines: Lines;
  /** Printed if there are no lines. */
  readonly ifEmpty?: string;
  /** Printed on stderr. They do not fail the command. */
  readonly warnings?: Lines;
  /** Printed on stderr, and the command exits with 1. */
  readonly problems?: readonly Problem[];
  /** A constraint stops the action. This is the only cause of exit code 2. */
  readonly isStopped?: boolean;
  /** Exits with 1, for a failed check that `lines` already describe. */
  readonly hasFailed?: boolean;
}

/** The command that starts Steward. Prefers a link to this Node on the PATH, which still works after Node is upgraded. */
function getOwnCommandLine({ programFolders = [] }: LocalSystem): string[] {
  const nodeLink = programFolders
    .map((folder) => path.join(folder, 'node'))
    .find((node) => tryOrUndefined(() => fs.realpathSync(node)) === process.execPath);
  // A version manager may create such a link for one terminal only, and remove it afterwards.
  return [nodeLink && !/multishells|^\/(?:tmp|run)\//.test(nodeLink) ? nodeLink : process.execPath, __filename];
}

/** One run of a command: its global options, and its access to the core. */
export class Invocation {
  readonly wantsJson: boolean;
  readonly context: Context;
  /** The fleet's folder. */
  readonly root: string;
  readonly hasFleetOption: boolean;

  constructor(command: Command) {
    const { json = false, fleet } = command.optsWithGlobals<{ json?: boolean; fleet?: string }>();
    this.wantsJson = json;
    this.root = path.resolve(fleet ?? '.');
    this.hasFleetOption = fleet !== undefined;
    const system = readLocalSystem(process.env);
    this.context = {
      ...system,
      program: getOwnCommandLine(system),
      now: () => new Date(),
      progress: (message) => (!json && process.stderr.isTTY ? printWarning(message) : undefined),
    };
  }

  async call<Name extends CommandName>(name: Name, input: CommandInput<Name>): Promise<CommandResult<Name>> {
    const { dispatch } = await import('../../core/api/commands/table.ts');
    const reply = await dispatch(this.context, name, input);
    if ('error' in reply) throw StewardError.from(reply.error);
    return reply.result as CommandResult<Name>;
  }

  async report(work: () => Promise<CommandOutput | undefined>): Promise<void> {
    const output = await work().catch((error: unknown): CommandOutput => ({
      json: { error: explainError(error) },
      lines: [],
      problems: [explainError(error)],
    }));
    if (!output) return;
    if (this.wantsJson) print(`${JSON.stringify(output.json, null, 2)}\n`);
    else printLines(flattenLines(output.lines).length > 0 ? output.lines : output.ifEmpty);
    flattenLines(output.warnings).forEach(printWarning);
    output.problems?.forEach(printFailure);
    if (output.hasFailed) process.exitCode = 1;
    if (output.isStopped) process.exitCode = 2;
  }
}

/** Commander's command, with what all of Steward's commands have in common. */
export class CliCommand extends Command {
  override createCommand(name?: string): CliCommand {
    return new CliCommand(name);
  }

  /** Adds a subcommand that works on a fleet. */
  fleetCommand(name: string): CliCommand {
    return this.command(name).option('--fleet <dir>', 'the fleet’s folder (default: here)');
  }

  /** Adds a subcommand that runs on an agent's machine. */
  workspaceCommand(name: string): CliCommand {
    const option = new Option('--workspace <dir>', 'the agent’s workspace');
    return this.command(name).addOption(option.argParser(toAbsolutePath).default(process.cwd(), '"."'));
  }

  /** Adds a subcommand that only contains other subcommands. */
  parentCommand(name: string, description: string, example: string): CliCommand {
    return this.command(name).description(description).example(example);
  }

  example(line: string): this {
    return this.addHelpText('after', `\nExample:\n  ${line}`);
  }

  /** Sets what the command does. `work` gets the arguments and then the options, as commander parsed them. */
  handle<Args extends unknown[]>(work: (run: Invocation, ...args: Args) => Promise<CommandOutput | undefined>): void {
    this.option('--json', 'print one JSON document').action((...args: unknown[]) => {
      const run = new Invocation(this);
      return run.report(() => work(run, ...(args as Args)));
    });
  }
}

/** For commands that loop. Ctrl+C ends a pause at once, but lets the current round finish. */
export function listenForStop(): { stop: AbortSignal; sleep: (ms: number) => Promise<unknown> } {
  const stopping = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stopping.abort());
  return {
    stop: stopping.signal,
    sleep: (ms) => sleep(ms, undefined, { signal: stopping.signal }).catch(() => undefined),
  };
}

/** Stops once it has more than `limit` characters, so that the caller can refuse endless input. */
export async function readTextWithLimit(stream: Readable, limit: number): Promise<string> {
  let text = '';
  for await (const piece of stream.setEncoding('utf8')) if ((text += String(piece)).length > limit) break;
  return text;
}
