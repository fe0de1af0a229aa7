// One event from a runtime's hook, and the reply to it. It reads nothing but Steward's own folder.
import path from 'node:path';
import type { Rule } from '../../shared/constraints/constraint.ts';
import { StewardError } from '../../shared/errors.ts';
import type { Protocol } from '../../shared/preflight/protocols.ts';
import { brokenCheck, howToGetApproval, reasonFor } from '../../shared/preflight/reasons.ts';
import { actionOfCall, shellWord } from '../../shared/preflight/tools.ts';
import type { Table } from '../../shared/verify/data.ts';
import { orNothing } from '../disk/errors.ts';
import { approvalId, askedName, callText, OWN_RULE, spendApproval } from './approvals.ts';
import { check, noteFailure, noteStop } from './check.ts';
import type { Desk } from './desk.ts';

export interface Hook {
  readonly protocol: Protocol;
  /** Undefined outside a joined workspace. */
  readonly desk: Desk | undefined;
  /** In place of the deployment's. */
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

/** Undefined lets the tool run, as the runtime's own permissions allow. */
export async function replyTo(event: Table, { protocol, desk, home, now, ...hook }: Hook): Promise<Table | undefined> {
  const call = protocol.callIn(event);
  if (!call) return undefined;
  if (typeof call.tool !== 'string') throw new StewardError('invalid', 'The runtime named no tool.', 'Update Steward.');
  const gate = hook.rules ? { rules: hook.rules, workspace: hook.workspace } : desk?.gate;
  if (!gate) throw notJoined(hook.workspace);
  orNothing(() => desk?.noteFired(now));
  if (gate.rules.length === 0) return undefined;

  const { workspace } = gate;
  const [action, cwd] = [
    actionOfCall(call.tool, call.input),
    path.resolve(workspace, typeof event.cwd === 'string' ? event.cwd : '.'),
  ];
  const found = await check([...gate.rules, OWN_RULE], action, { cwd, workspace, home });
  const { verdict, matches } = found;
  if (verdict === 'allow') return undefined;
  if (call.isAfter) return verdict === 'warn' ? protocol.warn(reasonFor(found), call) : undefined;

  const text = callText(call.tool, call.input, action);
  const id = approvalId(text, cwd);
  const isApproved = verdict === 'ask' && desk !== undefined && spendApproval(desk, id, now);
  if (desk) noteStop(desk, action, found, isApproved ? 'approved' : verdict, now);
  if (isApproved) return undefined;
  if (verdict === 'warn') return protocol.warn(reasonFor(found), call);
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
  // A runtime that can ask still has nobody to ask in a run from a script, and then tells the model these words.
  const reason = reasonFor(found, `If nobody can answer here, it is not run. ${how}`);
  const question = protocol.ask({ title: matches[0]?.rule.title ?? '', action: text, reason }, event);
  return question ?? protocol.deny(reasonFor(found, `It was not run. ${how}`));
}

/** A check that breaks lets the action through, unless the steward chose otherwise. Either way the steward hears of it. */
export function replyToFailure(
  error: unknown,
  { protocol, desk, now }: Pick<Hook, 'protocol' | 'desk' | 'now'>,
): { reply: Table | undefined; cause: string } {
  const { cause, denied } = noteFailure(desk, error, now);
  return { reply: denied ? protocol.deny(brokenCheck(cause)) : undefined, cause };
}
