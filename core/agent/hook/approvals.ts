// If a runtime cannot ask for approval, a person approves one action from a terminal, and the agent tries it again.
import fs from 'node:fs';
import { shortHash } from '../../../shared/base/text/hash.ts';
import { HOUR_MS } from '../../../shared/base/text/time.ts';
import { asRecord } from '../../../shared/base/unknown-values.ts';
import { EMPTY_CONSTRAINT, type BaseConstraint } from '../../../shared/documents/constraints/constraint.ts';
import type { PlannedAction } from '../../../shared/documents/preflight/action.ts';
import { tryOrUndefined } from '../../platform/disk/errors.ts';
import type { HookSpool } from './spool.ts';

/** A refusal tells the model which command a person uses to approve, so the model is likely to try that command itself. */
export const SELF_APPROVAL_RULE: BaseConstraint = {
  ...EMPTY_CONSTRAINT,
  title: 'Only a person approves an action, allows evals or disconnects Steward',
  severity: 'block',
  command: ['steward', 'steward.cjs', 'node'].flatMap((program) =>
    ['approve', 'allow-evals', 'disconnect'].map((name) => `${program} agent ${name}`),
  ),
};

/** Arguments that only describe a shell call or set its timeout. They differ from one attempt to the next. */
const IGNORED_ARGUMENTS = /^(?:description|justification|timeout\w*|yield\w*|max_output_tokens)$/i;

/** Everything that affects what a call does. This is the text that a person approves. */
export function formatToolCall(tool: string, input: unknown, { command }: PlannedAction): string {
  if (command === undefined) return `${tool} ${JSON.stringify(input)}`;
  const otherArguments = Object.entries(asRecord(input)).filter(
    ([key, value]) => !IGNORED_ARGUMENTS.test(key) && value !== command,
  );
  return otherArguments.length > 0 ? `${command}  with ${JSON.stringify(Object.fromEntries(otherArguments))}` : command;
}

export const getApprovalId = (call: string, cwd: string): string => shortHash(cwd, call).slice(0, 8);

export const getApprovalRequestFile = (id: string): `approvals/${string}` => `approvals/${id}.json`;
export const getApprovalGrantFile = (id: string): `approvals/${string}` => `approvals/${id}.granted.json`;

/** Returns whether a valid approval existed. If two calls race, only one of them can delete the file. */
export function consumeApproval(spool: HookSpool, id: string, now: Date): boolean {
  const file = spool.getPath(getApprovalGrantFile(id));
  const isFresh = tryOrUndefined(() => {
    const { mtimeMs } = fs.statSync(file);
    fs.unlinkSync(file);
    return now.getTime() - mtimeMs < HOUR_MS;
  });
  return isFresh ?? false;
}
