import fs from 'node:fs';
import path from 'node:path';
import type { Command } from 'commander';
import type { CommandName, InputOf, ResultOf } from '../core/api/commands/table.ts';
import type { Context, Machine } from '../core/platform/context.ts';
import { explain, orNothing } from '../core/platform/disk/errors.ts';
import { machineFrom } from '../core/platform/environment.ts';
import { StewardError, type Problem } from '../shared/base/errors.ts';
import { fail, print, say, warn } from './output.ts';

/** What a command has to tell: one value for scripts, lines for people, and whatever went wrong along the way. */
export interface Outcome {
  readonly json: unknown;
  readonly lines: readonly string[];
  /** Told on stderr, without failing the command. */
  readonly warnings?: readonly string[];
  readonly problems?: readonly Problem[];
  /** A constraint stops the action: the one cause of exit 2. */
  readonly isStopped?: boolean;
  /** A check found something, which `lines` tell of. */
  readonly hasFailed?: boolean;
}

/** Node by its name on the PATH where that is this one, since an upgrade moves what the name links to. */
function thisProgram({ programFolders = [] }: Machine): string[] {
  const named = programFolders
    .map((folder) => path.join(folder, 'node'))
    .find((node) => orNothing(() => fs.realpathSync(node)) === process.execPath);
  // A version manager can make such a link for one terminal, and remove it with that.
  return [named && !/multishells|^\/(?:tmp|run)\//.test(named) ? named : process.execPath, __filename];
}

export class Invocation {
  readonly wantsJson: boolean;
  readonly context: Context;
  /** The fleet's folder, and whether it was named. */
  readonly root: string;
  readonly namesFleet: boolean;

  constructor(command: Command) {
    const { json = false, fleet } = command.optsWithGlobals<{ json?: boolean; fleet?: string }>();
    this.wantsJson = json;
    this.root = path.resolve(fleet ?? '.');
    this.namesFleet = fleet !== undefined;
    const machine = machineFrom(process.env);
    this.context = {
      ...machine,
      program: thisProgram(machine),
      now: () => new Date(),
      progress: (message) => (!json && process.stderr.isTTY ? warn(message) : undefined),
    };
  }

  async call<Name extends CommandName>(name: Name, input: InputOf<Name>): Promise<ResultOf<Name>> {
    const { dispatch } = await import('../core/api/commands/table.ts');
    const reply = await dispatch(this.context, name, input);
    if ('error' in reply) throw StewardError.from(reply.error);
    return reply.result as ResultOf<Name>;
  }

  async report(work: () => Promise<Outcome | undefined>): Promise<void> {
    const outcome = await work().catch((error: unknown): Outcome => ({
      json: { error: explain(error) },
      lines: [],
      problems: [explain(error)],
    }));
    if (!outcome) return;
    if (this.wantsJson) print(`${JSON.stringify(outcome.json, null, 2)}\n`);
    else say(...outcome.lines);
    outcome.warnings?.forEach(warn);
    outcome.problems?.forEach(fail);
    if (outcome.hasFailed) process.exitCode = 1;
    if (outcome.isStopped) process.exitCode = 2;
  }
}

/** Gives a command its example and its work. `work` gets the command's arguments and options as commander parsed them. */
export function define<Args extends unknown[]>(
  command: Command,
  example: string,
  work: (run: Invocation, ...args: Args) => Promise<Outcome | undefined>,
): void {
  command
    .option('--json', 'print one JSON document')
    .addHelpText('after', `\nExample:\n  ${example}`)
    .action((...args: unknown[]) => {
      const run = new Invocation(command);
      return run.report(() => work(run, ...(args as Args)));
    });
}

export const inFleet = (command: Command): Command =>
  command.option('--fleet <dir>', 'the fleet’s folder (default: here)');

export const atWorkspace = (command: Command): Command =>
  command.option('--workspace <dir>', 'the agent’s workspace', '.');

export const resolved = (file: string | undefined): string | undefined =>
  file === undefined ? undefined : path.resolve(file);

/** For an option that may be given several times. */
export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];
