// Builds the reply to one event from a runtime's hook. It reads only Steward's own folder.
import path from 'node:path';
import { StewardError } from '../../../shared/base/errors.ts';
import { tableOf, type Table } from '../../../shared/base/table.ts';
import type { Rule } from '../../../shared/documents/constraints/constraint.ts';
import type { Action } from '../../../shared/documents/preflight/action.ts';
import type { Call, Protocol } from '../../../shared/runtimes/common/connect/hook-protocol.ts';
import { brokenCheck, howToGetApproval, loopWarning, reasonFor } from '../../../shared/documents/preflight/reasons.ts';
import { actionOfCall, isOwnTool, shellWord } from '../../../shared/documents/preflight/tools.ts';
import { orNothing } from '../../platform/disk/errors.ts';
import { approvalId, askedName, callText, OWN_RULE, spendApproval } from './approvals.ts';
import { actionWords, check, noteFailure, noteStop } from './check.ts';
import type { Desk } from './desk.ts';
import { LOOP_CALLS, SessionNote } from './session.ts';

export interface Hook {
  readonly protocol: Protocol;
  /** Undefined outside a joined workspace. */
  readonly desk: Desk | undefined;
  /** Rules to use instead of the deployed ones. */
  readonly rules?: readonly Rule[] | undefined;
  readonly workspace: string;
  readonly home: string;
  readonly now: Date;
}

export const notJoined = (workspace: string): StewardError =>
  new StewardError(
    'missing',
    `${workspace} has not joined a fleet on this machine, so it has no constraints.`,
    'Run this in a workspace that has, or give --workspace DIR or --constraints FILE.',
  );

const LONGEST_ERROR = 8_000;

/** Records a failed call or a loop in the ledger. Returns a warning for the model if it is in a loop. */
function watch(desk: Desk, event: Table, call: Call, action: Action, text: string, now: Date): string | undefined {
  const [note, isOwn] = [new SessionNote(desk, event), isOwnTool(action.tool ?? '')];
  const times = call.isAfter
    ? note.timesOf(text, now)
    : note.count(text, now, isOwn ? tableOf(call.input).task : undefined);
  // Once the loop is recorded, further failures of the same call are not.
  if (call.error !== undefined && !isOwn && times <= LOOP_CALLS)
    desk.record(now, {
      kind: 'attempt',
      task: '',
      strategy: actionWords(action),
      result: 'failed',
      detail: call.error.slice(0, LONGEST_ERROR),
    });
  if (times === LOOP_CALLS && !call.isAfter) desk.record(now, { kind: 'loop', action: actionWords(action), times });
  return times >= LOOP_CALLS ? loopWarning(times) : undefined;
}

/** Returning undefined lets the tool run, if the runtime's own permissions allow it. */
export async function replyTo(event: Table, { protocol, desk, home, now, ...hook }: Hook): Promise<Table | undefined> {
  const call = protocol.callIn(event);
  if (!call) return undefined;
  if (typeof call.tool !== 'string') throw new StewardError('invalid', 'The runtime named no tool.', 'Update Steward.');
  const gate = hook.rules ? { rules: hook.rules, workspace: hook.workspace } : desk?.gate;
  if (!gate) throw notJoined(hook.workspace);
  orNothing(() => desk?.noteFired(now));

  const { workspace } = gate;
  const action = actionOfCall(call.tool, call.input);
  const [text, cwd] = [
    callText(call.tool, call.input, action),
    path.resolve(workspace, typeof event.cwd === 'string' ? event.cwd : '.'),
  ];
  const loop = desk && watch(desk, event, call, action, text, now);
  const warn = (reason?: string): Table | undefined =>
    (reason ?? loop) === undefined ? undefined : protocol.warn([reason, loop].filter(Boolean).join('\n'), call);
  if (gate.rules.length === 0 || isOwnTool(call.tool)) return warn();

  const found = await check([...gate.rules, OWN_RULE], action, { cwd, workspace, home });
  const { verdict, matches } = found;
  if (verdict === 'allow') return warn();
  if (call.isAfter) return warn(verdict === 'warn' ? reasonFor(found) : undefined);

  const id = approvalId(text, cwd);
  const isApproved = verdict === 'ask' && desk !== undefined && spendApproval(desk, id, now);
  if (desk) noteStop(desk, action, found, isApproved ? 'approved' : verdict, now);
  if (isApproved) return undefined;
  if (verdict === 'warn') return warn(reasonFor(found));
  if (verdict === 'block') return protocol.deny(reasonFor(found));

  orNothing(() =>
    desk?.note(askedName(id), {
      id,
      time: now,
      action: text,
      cwd,
      rules: matches.map(({ rule }) => rule.title),
    }),
  );
  const how = desk
    ? howToGetApproval(`steward agent approve ${id} --workspace ${shellWord(workspace)}`)
    : 'Ask a person to approve it, and to do it for you.';
  // A runtime that supports asking has nobody to ask when a script runs it. It then gives this text to the model.
  const reason = reasonFor(found, `If nobody can answer here, it is not run. ${how}`);
  const question = protocol.ask({ title: matches[0]?.rule.title ?? '', action: text, reason }, event);
  return question ?? protocol.deny(reasonFor(found, `It was not run. ${how}`));
}

/** If the check fails, the action runs, unless `onFailure` is `deny`. The steward gets an alert in both cases. */
export function replyToFailure(
  error: unknown,
  { protocol, desk, now }: Pick<Hook, 'protocol' | 'desk' | 'now'>,
): { reply: Table | undefined; cause: string } {
  const { cause, denied } = noteFailure(desk, error, now);
  return { reply: denied ? protocol.deny(brokenCheck(cause)) : undefined, cause };
}
