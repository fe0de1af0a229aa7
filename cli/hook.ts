// `steward hook RUNTIME`. This runs before every tool call, so it loads only what a normal call needs.
import os from 'node:os';
import path from 'node:path';
import { handleCheckFailure, handleToolEvent } from '../core/agent/hook/hook.ts';
import { HookSession } from '../core/agent/hook/session.ts';
import { HookSpool } from '../core/agent/hook/spool.ts';
import type { CommandName } from '../core/api/commands/table.ts';
import { explainError } from '../core/platform/disk/errors.ts';
import { getStateFolder } from '../core/platform/state-folder.ts';
import { StewardError } from '../shared/base/errors.ts';
import { formatMegabytes, LIMITS } from '../shared/base/limits.ts';
import { formatList } from '../shared/base/text/format.ts';
import { splitBom } from '../shared/base/text/lines.ts';
import { asRecord, type UnknownRecord } from '../shared/base/unknown-values.ts';
import type { HookProtocol } from '../shared/runtimes/common/connect/hook-protocol.ts';
import { HOOK_PROTOCOLS } from '../shared/runtimes/hooks.ts';
import { readBlocking, STDERR, STDIN, STDOUT, writeBlocking } from './common/stdio.ts';

export interface HookOptions {
  readonly workspace?: string | undefined;
  readonly state?: string | undefined;
  readonly constraints?: string | undefined;
}

function readHookEvent(): UnknownRecord {
  const [chunks, buffer] = [[] as Buffer[], Buffer.allocUnsafe(65_536)];
  for (let size = 0, length; (length = readBlocking(STDIN, buffer)) > 0;) {
    if ((size += length) > LIMITS.requestBytes)
      throw new StewardError(
        'limit',
        `The tool call is larger than ${formatMegabytes(LIMITS.requestBytes)}.`,
        'Split it into smaller calls.',
      );
    chunks.push(Buffer.from(buffer.subarray(0, length)));
  }
  try {
    return asRecord(JSON.parse(splitBom(Buffer.concat(chunks).toString())[1]));
  } catch {
    throw new StewardError('invalid', 'The input on stdin is not JSON.', 'Pass the runtime’s hook event on stdin.');
  }
}

/** For events other than tool calls. They load the whole core, and they never stop an action. */
async function runCoreCommand(name: CommandName, input: UnknownRecord, stateFolder: string): Promise<UnknownRecord> {
  const [{ dispatch }, { readLocalSystem: createMachine }] = await Promise.all([
    import('../core/api/commands/table.ts'),
    import('../core/platform/environment.ts'),
  ]);
  const context = { ...createMachine(process.env), stateFolder, now: (): Date => new Date(), progress(): void {} };
  const reply = await dispatch(context, name, input);
  if ('error' in reply) throw StewardError.from(reply.error);
  return asRecord(reply.result);
}

function writeReply(reply: unknown): void {
  if (reply) writeBlocking(STDOUT, `${JSON.stringify(reply)}\n`);
}

/** Writes its own reply, because a reason counts as delivered only after that. */
async function handleSessionStart(
  event: UnknownRecord,
  protocol: HookProtocol,
  spool: HookSpool,
  stateFolder: string,
): Promise<void> {
  const [isCompaction, now] = [event.source === 'compact', new Date()];
  spool.recordLedgerEvent(now, { kind: 'boot', session: isCompaction ? 'after-compaction' : 'main' });
  if (isCompaction) {
    const [{ workspace }, { task }] = [spool.deployedRules, new HookSession(spool, event)];
    const input = { workspace, task, isPrivate: event.isPrivate };
    const { text } = await runCoreCommand('memory.afterCompaction', input, stateFolder);
    if (typeof text === 'string') writeReply(protocol.addContext?.(text));
  } else if (spool.has('reasons.json') && protocol.addContext && protocol.isPrivateSession?.(event)) {
    const queue = new (await import('../core/agent/hook/reason-queue.ts')).ReasonQueue(spool, now);
    const message = queue.claim('session');
    if (!message) return;
    writeReply(protocol.addContext(message.text));
    queue.confirm(message.ids, 'session');
  }
}

async function handleHookEvent(runtime: string, options: HookOptions): Promise<unknown> {
  const protocol = HOOK_PROTOCOLS.get(runtime.toLowerCase().replace(/@.*/, ''));
  if (!protocol)
    throw new StewardError(
      'invalid',
      `Steward has no hook for "${runtime}".`,
      `Use ${formatList([...HOOK_PROTOCOLS.keys()], 'or')}.`,
    );
  const stateFolder = options.state ?? getStateFolder(process.env);
  const workspace = path.resolve(options.workspace ?? '.');
  let spool = HookSpool.find(stateFolder, workspace);
  const now = new Date();
  try {
    const event = readHookEvent();
    if (event.event === 'heartbeat') return runCoreCommand('tasks.heartbeat', { workspace }, stateFolder);
    if (event.event === 'llm_input') return runCoreCommand('receipts.record', { ...event, workspace }, stateFolder);
    if (event.event === 'before_prompt_build')
      return runCoreCommand('receipts.approvedCopies', { ...event, workspace }, stateFolder);
    if (options.workspace === undefined && typeof event.cwd === 'string')
      spool ??= HookSpool.find(stateFolder, event.cwd);
    if (event.hook_event_name === 'SessionStart')
      return spool && handleSessionStart(event, protocol, spool, stateFolder);
    const rules =
      options.constraints === undefined
        ? undefined
        : (await import('../core/agent/hook/rules-file.ts')).readRulesFile(options.constraints, undefined);
    const context = { protocol, spool: rules ? undefined : spool, rules, workspace, home: os.homedir(), now };
    return await handleToolEvent(event, context);
  } catch (error) {
    const { reply, cause } = handleCheckFailure(error, { protocol, spool, now });
    writeBlocking(STDERR, `steward: the action was not checked. ${cause}\n`);
    return reply;
  }
}

/** A verdict is always printed as JSON with exit code 0, because all runtimes handle that form in the same way. */
export async function runHook(runtime: string, options: HookOptions): Promise<void> {
  try {
    writeReply(await handleHookEvent(runtime, options));
  } catch (error) {
    const { message, next } = explainError(error);
    writeBlocking(STDERR, `steward: ${message}\n${next}\n`);
    process.exitCode = 1;
  }
}
