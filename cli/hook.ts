// `steward hook RUNTIME`. This runs before every tool call, so it loads only what a normal call needs.
import os from 'node:os';
import path from 'node:path';
import { Desk } from '../core/agent/hook/desk.ts';
import { replyTo, replyToFailure } from '../core/agent/hook/hook.ts';
import { SessionNote } from '../core/agent/hook/session.ts';
import type { CommandName } from '../core/api/commands/table.ts';
import { explain } from '../core/platform/disk/errors.ts';
import { stateFolderFrom } from '../core/platform/state-folder.ts';
import { StewardError } from '../shared/base/errors.ts';
import { inMegabytes, LIMITS } from '../shared/base/limits.ts';
import { tableOf, type Table } from '../shared/base/table.ts';
import { splitBom } from '../shared/base/text/lines.ts';
import { listed } from '../shared/base/text/wording.ts';
import { PROTOCOLS } from '../shared/runtimes/hooks.ts';
import type { Protocol } from '../shared/runtimes/common/connect/hook-protocol.ts';
import { read, STDERR, STDIN, STDOUT, write } from './stdio.ts';

export interface HookOptions {
  readonly workspace?: string | undefined;
  readonly state?: string | undefined;
  readonly constraints?: string | undefined;
}

function readEvent(): Table {
  const [pieces, piece] = [[] as Buffer[], Buffer.allocUnsafe(65_536)];
  for (let size = 0, length; (length = read(STDIN, piece)) > 0;) {
    if ((size += length) > LIMITS.requestBytes)
      throw new StewardError('limit', `The tool call is larger than ${inMegabytes(LIMITS.requestBytes)}.`, 'Split it.');
    pieces.push(Buffer.from(piece.subarray(0, length)));
  }
  try {
    return tableOf(JSON.parse(splitBom(Buffer.concat(pieces).toString())[1]));
  } catch {
    throw new StewardError('invalid', 'What came on stdin is not JSON.', 'Give it the runtime’s own event.');
  }
}

/** For events other than tool calls. They load the whole core, and they never stop an action. */
async function askCore(name: CommandName, input: Table, stateFolder: string): Promise<Table> {
  const [{ dispatch }, { machineFrom }] = await Promise.all([
    import('../core/api/commands/table.ts'),
    import('../core/platform/environment.ts'),
  ]);
  const context = { ...machineFrom(process.env), stateFolder, now: (): Date => new Date(), progress(): void {} };
  const reply = await dispatch(context, name, input);
  if ('error' in reply) throw StewardError.from(reply.error);
  return tableOf(reply.result);
}

async function answerStart(
  event: Table,
  protocol: Protocol,
  desk: Desk,
  stateFolder: string,
): Promise<Table | undefined> {
  const isCompaction = event.source === 'compact';
  desk.record(new Date(), { kind: 'boot', session: isCompaction ? 'after-compaction' : 'main' });
  if (!isCompaction) return undefined;
  const input = { workspace: desk.gate.workspace, task: new SessionNote(desk, event).task, isPrivate: event.isPrivate };
  const { text } = await askCore('memory.handBack', input, stateFolder);
  return typeof text === 'string' ? protocol.handBack?.(text) : undefined;
}

async function answer(runtime: string, { workspace: given, state, constraints }: HookOptions): Promise<unknown> {
  const protocol = PROTOCOLS.get(runtime.toLowerCase().replace(/@.*/, ''));
  if (!protocol)
    throw new StewardError(
      'invalid',
      `Steward has no hook for "${runtime}".`,
      `Use ${listed([...PROTOCOLS.keys()], 'or')}.`,
    );
  const [stateFolder, workspace] = [state ?? stateFolderFrom(process.env), path.resolve(given ?? '.')];
  let desk = Desk.around(stateFolder, workspace);
  const now = new Date();
  try {
    const event = readEvent();
    if (event.event === 'heartbeat') return askCore('tasks.heartbeat', { workspace }, stateFolder);
    if (event.event === 'llm_input' || event.event === 'before_prompt_build')
      return askCore(
        event.event === 'llm_input' ? 'receipts.take' : 'receipts.supply',
        { ...event, workspace },
        stateFolder,
      );
    if (given === undefined && typeof event.cwd === 'string') desk ??= Desk.around(stateFolder, event.cwd);
    if (event.hook_event_name === 'SessionStart') return desk && answerStart(event, protocol, desk, stateFolder);
    const rules =
      constraints === undefined
        ? undefined
        : (await import('../core/agent/hook/rules-file.ts')).rulesInFile(constraints, undefined);
    return await replyTo(event, {
      protocol,
      desk: rules ? undefined : desk,
      rules,
      workspace,
      home: os.homedir(),
      now,
    });
  } catch (error) {
    const { reply, cause } = replyToFailure(error, { protocol, desk, now });
    write(STDERR, `steward: the action was not checked. ${cause}\n`);
    return reply;
  }
}

/** A verdict is always printed as JSON with exit code 0, because all runtimes handle that form in the same way. */
export async function runHook(runtime: string, options: HookOptions): Promise<void> {
  try {
    const reply = await answer(runtime, options);
    if (reply) write(STDOUT, `${JSON.stringify(reply)}\n`);
  } catch (error) {
    const { message, next } = explain(error);
    write(STDERR, `steward: ${message}\n${next}\n`);
    process.exitCode = 1;
  }
}
