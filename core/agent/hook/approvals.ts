// Where a runtime cannot ask, a person approves one action from a terminal, and the agent tries it again.
import fs from 'node:fs';
import { tableOf } from '../../../shared/base/table.ts';
import { shortHash } from '../../../shared/base/text/hash.ts';
import { HOUR_MS } from '../../../shared/base/text/time.ts';
import { BLANK, type Rule } from '../../../shared/documents/constraints/constraint.ts';
import type { Action } from '../../../shared/documents/preflight/action.ts';
import { orNothing } from '../../platform/disk/errors.ts';
import type { Desk } from './desk.ts';

/** Told how a person approves, a model is likely to try that itself. */
export const OWN_RULE: Rule = {
  ...BLANK,
  title: 'Only a person approves an action, allows evals or disconnects Steward',
  severity: 'block',
  command: ['steward', 'steward.cjs', 'node'].flatMap((program) =>
    ['approve', 'allow-evals', 'disconnect'].map((name) => `${program} agent ${name}`),
  ),
};

/** What only describes a shell call, or says how long to wait for it, changes from one try to the next. */
const INCIDENTAL = /^(?:description|justification|timeout\w*|yield\w*|max_output_tokens)$/i;

/** All of a call that decides what it does, as a person is shown it. */
export function callText(tool: string, input: unknown, { command }: Action): string {
  if (command === undefined) return `${tool} ${JSON.stringify(input)}`;
  const others = Object.entries(tableOf(input)).filter(([key, value]) => !INCIDENTAL.test(key) && value !== command);
  return others.length > 0 ? `${command}  with ${JSON.stringify(Object.fromEntries(others))}` : command;
}

export const approvalId = (call: string, cwd: string): string => shortHash(cwd, call).slice(0, 8);

export const askedName = (id: string): `approvals/${string}` => `approvals/${id}.json`;
export const grantedName = (id: string): `approvals/${string}` => `approvals/${id}.granted.json`;

/** Whether there was one. Of two calls that race, only one can delete it. */
export function spendApproval(desk: Desk, id: string, now: Date): boolean {
  const file = desk.file(grantedName(id));
  return (
    orNothing(() => {
      const { mtimeMs } = fs.statSync(file);
      fs.unlinkSync(file);
      return now.getTime() - mtimeMs < HOUR_MS;
    }) ?? false
  );
}
