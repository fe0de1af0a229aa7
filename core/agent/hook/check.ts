// Checks an action on a machine: resolves links on its disk, enforces a time limit, and records what was stopped.
import fs from 'node:fs';
import path from 'node:path';
import vm from 'node:vm';
import { StewardError } from '../../../shared/base/errors.ts';
import { memoize } from '../../../shared/base/memoize.ts';
import { asRecord } from '../../../shared/base/unknown-values.ts';
import type { BaseConstraint } from '../../../shared/documents/constraints/constraint.ts';
import type { ActionLocation, PlannedAction } from '../../../shared/documents/preflight/action.ts';
import type { HookStop } from '../../../shared/documents/preflight/hook-report.ts';
import { decideVerdict, findCandidateMatches, type Verdict } from '../../../shared/documents/preflight/verdict.ts';
import { explainError, tryOrUndefined } from '../../platform/disk/errors.ts';
import type { HookSpool } from './spool.ts';

/** The limit for each of the check's two steps. Their sum is well below the timeout that `connect` sets for the hook. */
const MAX_STEP_SECONDS = 4;
const MAX_ACTION_LENGTH = 8_000;

/** Uses `vm`, because nothing else can interrupt synchronous code. */
function runWithTimeout<T>(work: () => T): T {
  // A script's timeout also covers the functions that it calls. Creating a new context would take longer than the check.
  Object.assign(globalThis, { stewardTimedWork: work });
  try {
    return vm.runInThisContext('stewardTimedWork()', { timeout: MAX_STEP_SECONDS * 1_000 }) as T;
  } catch (error) {
    if (asRecord(error).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new StewardError('limit', `The check took more than ${MAX_STEP_SECONDS} seconds.`, 'Try a shorter action.');
  }
}

/** Resolves the links in the part of the path that exists. */
function resolveLinks(file: string): string {
  const real = fs.existsSync(file) ? tryOrUndefined(() => fs.realpathSync.native(file)) : undefined;
  const folder = path.dirname(file);
  if (real !== undefined || folder === file || file.length > 1_000) return real ?? file;
  return path.join(resolveLinks(folder), path.basename(file));
}

export async function checkAction(
  rules: readonly BaseConstraint[],
  action: PlannedAction,
  location: ActionLocation,
): Promise<Verdict> {
  const candidates = runWithTimeout(() =>
    findCandidateMatches(rules, action, { ...location, resolveLinks: memoize(resolveLinks) }),
  );
  if (candidates.every(({ patterns }) => patterns.length === 0)) return decideVerdict(candidates, () => undefined);
  const { matchPattern } = await import('../../../shared/documents/preflight/match-pattern.ts');
  return runWithTimeout(() => decideVerdict(candidates, matchPattern));
}

export const describeAction = ({ command, tool, paths = [], words }: PlannedAction): string =>
  (command ?? [tool, ...paths, words].filter(Boolean).join(' ')).slice(0, MAX_ACTION_LENGTH);

/** An allowed action goes only to the ledger. Write errors are ignored: a full disk must not change the verdict. */
export function recordVerdict(
  spool: HookSpool,
  action: PlannedAction,
  { matches }: Verdict,
  outcome: HookStop['outcome'] | 'allow',
  time: Date,
): void {
  const stop = { outcome, action: describeAction(action), rules: matches.map(({ constraint }) => constraint.title) };
  const words = new Set(matches.flatMap(({ values: parts }) => parts.flatMap((part) => part.words)));
  const matched = [...words].filter(({ length }) => length < 200);
  if (outcome !== 'allow') tryOrUndefined(() => spool.enqueue('stops', time, { ...stop, matched }));
  spool.recordLedgerEvent(time, { kind: 'preflight', ...stop });
}

/** Records the failure for an alert. Returns its cause, and whether the steward chose to deny actions on failure. */
export function recordCheckFailure(
  spool: HookSpool | undefined,
  error: unknown,
  time: Date,
): { cause: string; denied: boolean } {
  const failure = { cause: explainError(error).message, denied: spool?.has('deny-on-failure') ?? false };
  tryOrUndefined(() => spool?.write('failure.json', { time, ...failure }));
  return failure;
}
