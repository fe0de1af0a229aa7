// Where a runtime cannot ask, a person approves one action from a terminal, and the agent tries it again.
import fs from 'node:fs';
import { BLANK, type Rule } from '../../shared/constraints/constraint.ts';
import type { Action } from '../../shared/preflight/action.ts';
import { shortHash } from '../../shared/text/hash.ts';
import { orNothing } from '../disk/errors.ts';
import { HOUR_MS, type Desk } from './desk.ts';

/** Told how a person approves, a model is likely to try that itself. */
export const OWN_RULE: Rule = {
  ...BLANK,
  title: 'Only a person approves an action or disconnects Steward',
  severity: 'block',
  command: ['steward', 'steward.cjs', 'node'].flatMap((program) =>
    ['approve', 'disconnect'].map((name) => `${program} agent ${name}`),
  ),
};

/** A command's time limit and description change from one try to the next, and do not make it another action. */
export const approvalId = ({ command, cwd, tool, texts }: Action, from: string): string =>
  shortHash(from, ...(command === undefined ? [tool, texts] : [command, cwd])).slice(0, 8);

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
