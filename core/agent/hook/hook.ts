// Builds the reply to one event from a runtime's hook. It reads only Steward's own folder.
import path from 'node:path';
import { StewardError } from '../../../shared/base/errors.ts';
import { asRecord, type UnknownRecord } from '../../../shared/base/unknown-values.ts';
import type { BaseConstraint } from '../../../shared/documents/constraints/constraint.ts';
import type { PlannedAction } from '../../../shared/documents/preflight/action.ts';
import {
  explainVerdict,
  formatApprovalSteps,
  formatCheckFailure,
  formatLoopWarning,
} from '../../../shared/documents/preflight/messages.ts';
import { isStewardTool, quoteShellWord, toolCallToAction } from '../../../shared/documents/preflight/tools.ts';
import type { HookCall, HookProtocol } from '../../../shared/runtimes/common/connect/hook-protocol.ts';
import { tryOrUndefined } from '../../platform/disk/errors.ts';
import {
  consumeApproval,
  formatToolCall,
  getApprovalId,
  getApprovalRequestFile,
  SELF_APPROVAL_RULE,
} from './approvals.ts';
import { checkAction, describeAction, recordCheckFailure, recordVerdict } from './check.ts';
import { HookSession, MIN_LOOP_CALLS } from './session.ts';
import type { HookSpool } from './spool.ts';

export interface HookContext {
  readonly protocol: HookProtocol;
  /** Undefined outside a joined workspace. */
  readonly spool: HookSpool | undefined;
  /** Constraints to use instead of the deployed ones. */
  readonly rules?: readonly BaseConstraint[] | undefined;
  readonly workspace: string;
  readonly home: string;
  readonly now: Date;
}

export const createNotJoinedError = (workspace: string): StewardError =>
  new StewardError(
    'missing',
    `${workspace} has not joined a fleet on this machine, so it has no constraints.`,
    'Run this in a joined workspace, or pass --workspace DIR or --constraints FILE.',
  );

const MAX_ERROR_LENGTH = 8_000;

/** Records a failed call or a loop in the ledger. Returns a warning for the model if it is in a loop. */
function trackCall(
  spool: HookSpool,
  event: UnknownRecord,
  call: HookCall,
  action: PlannedAction,
  text: string,
  now: Date,
): string | undefined {
  const [session, isSteward] = [new HookSession(spool, event), isStewardTool(action.tool ?? '')];
  const times = call.isAfter
    ? session.getRepeatCount(text, now)
    : session.recordCall(text, now, isSteward ? asRecord(call.input).task : undefined);
  // Once the loop is recorded, further failures of the same call are not.
  if (call.error !== undefined && !isSteward && times <= MIN_LOOP_CALLS) {
    const [strategy, detail] = [describeAction(action), call.error.slice(0, MAX_ERROR_LENGTH)];
    spool.recordLedgerEvent(now, { kind: 'attempt', task: '', strategy, result: 'failed', detail });
  }
  if (times === MIN_LOOP_CALLS && !call.isAfter)
    spool.recordLedgerEvent(now, { kind: 'loop', action: describeAction(action), times });
  return times >= MIN_LOOP_CALLS ? formatLoopWarning(times) : undefined;
}

/** Returning undefined lets the tool run, if the runtime's own permissions allow it. */
export async function handleToolEvent(
  event: UnknownRecord,
  { protocol, spool, home, now, ...hook }: HookContext,
): Promise<UnknownRecord | undefined> {
  const call = protocol.parseCall(event);
  if (!call) return undefined;
  if (typeof call.tool !== 'string')
    throw new StewardError('invalid', 'The runtime’s event has no tool name.', 'Update Steward.');
  const ruleSet = hook.rules ? { rules: hook.rules, workspace: hook.workspace } : spool?.deployedRules;
  if (!ruleSet) throw createNotJoinedError(hook.workspace);
  tryOrUndefined(() => spool?.recordFired(now));

  const { workspace } = ruleSet;
  const action = toolCallToAction(call.tool, call.input);
  const text = formatToolCall(call.tool, call.input, action);
  const cwd = path.resolve(workspace, typeof event.cwd === 'string' ? event.cwd : '.');
  const loopWarning = spool && trackCall(spool, event, call, action, text, now);
  const warn = (reason?: string): UnknownRecord | undefined => {
    const warning = [reason, loopWarning].filter(Boolean).join('\n');
    return warning ? protocol.warn(warning, call) : undefined;
  };
  if (spool && !call.isAfter && isStewardTool(call.tool) && call.tool.endsWith('briefing')) {
    const isPrivate = protocol.isPrivateSession?.(event);
    const { ReasonQueue } = await import('./reason-queue.ts');
    if (isPrivate !== undefined) new ReasonQueue(spool, now).recordBriefingCaller(asRecord(call.input).task, isPrivate);
  }
  if (ruleSet.rules.length === 0 || isStewardTool(call.tool)) return warn();

  const result = await checkAction([...ruleSet.rules, SELF_APPROVAL_RULE], action, { cwd, workspace, home });
  const { verdict, matches } = result;
  if (verdict === 'allow') return warn();
  if (call.isAfter) return warn(verdict === 'warn' ? explainVerdict(result) : undefined);

  const id = getApprovalId(text, cwd);
  const isApproved = verdict === 'ask' && spool !== undefined && consumeApproval(spool, id, now);
  if (spool) recordVerdict(spool, action, result, isApproved ? 'approved' : verdict, now);
  if (isApproved) return undefined;
  if (verdict === 'warn') return warn(explainVerdict(result));
  if (verdict === 'block') return protocol.deny(explainVerdict(result));

  const rules = matches.map(({ constraint }) => constraint.title);
  tryOrUndefined(() => spool?.write(getApprovalRequestFile(id), { id, time: now, action: text, cwd, rules }));
  const approvalSteps = spool
    ? formatApprovalSteps(`steward agent approve ${id} --workspace ${quoteShellWord(workspace)}`)
    : 'Ask a person to review the action and run it for you.';
  // When a script runs the runtime, there is nobody to ask. The runtime then gives this text to the model.
  const reason = explainVerdict(result, `If nobody can approve it here, it will not run. ${approvalSteps}`);
  const question = protocol.ask({ title: rules[0] ?? '', action: text, reason }, event);
  return question ?? protocol.deny(explainVerdict(result, `It was not run. ${approvalSteps}`));
}

/** If the check crashes or times out, the action runs, unless `onFailure` is `deny`. The steward gets an alert in both cases. */
export function handleCheckFailure(
  error: unknown,
  { protocol, spool, now }: Pick<HookContext, 'protocol' | 'spool' | 'now'>,
): { reply: UnknownRecord | undefined; cause: string } {
  const { cause, denied } = recordCheckFailure(spool, error, now);
  return { reply: denied ? protocol.deny(formatCheckFailure(cause)) : undefined, cause };
}
