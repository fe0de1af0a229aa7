// Checks an action on a machine: resolves links on its disk, enforces a time limit, and records what was stopped.
import fs from 'node:fs';
import path from 'node:path';
import vm from 'node:vm';
import { StewardError } from '../../../shared/base/errors.ts';
import { memoised } from '../../../shared/base/memoize.ts';
import { tableOf } from '../../../shared/base/table.ts';
import type { Rule } from '../../../shared/documents/constraints/constraint.ts';
import type { Action, Place } from '../../../shared/documents/preflight/action.ts';
import type { Stop } from '../../../shared/documents/preflight/enforcement.ts';
import { conclude, shortlist, type Verdict } from '../../../shared/documents/preflight/verdict.ts';
import { explain, orNothing } from '../../platform/disk/errors.ts';
import type { Desk } from './desk.ts';

/** The limit for each of the two steps. Their sum is well below the timeout that `connect` sets for the hook. */
const MOST_SECONDS = 4;
const LONGEST_NOTED = 8_000;

/** Uses `vm`, because nothing else can interrupt synchronous code. */
function inTime<T>(work: () => T): T {
  // A script's timeout also covers the functions that it calls. Creating a new context would take longer than the check.
  Object.assign(globalThis, { stewardTimedWork: work });
  try {
    return vm.runInThisContext('stewardTimedWork()', { timeout: MOST_SECONDS * 1_000 }) as T;
  } catch (error) {
    if (tableOf(error).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new StewardError('limit', `The check took more than ${MOST_SECONDS} seconds.`, 'Try a shorter action.');
  }
}

/** Resolves the links in the part of the path that exists. */
function realOf(file: string): string {
  const real = fs.existsSync(file) ? orNothing(() => fs.realpathSync.native(file)) : undefined;
  const folder = path.dirname(file);
  if (real !== undefined || folder === file || file.length > 1_000) return real ?? file;
  return path.join(realOf(folder), path.basename(file));
}

export async function check(rules: readonly Rule[], action: Action, place: Place): Promise<Verdict> {
  const candidates = inTime(() => shortlist(rules, action, { ...place, realOf: memoised(realOf) }));
  const engine =
    candidates.some(({ patterns }) => patterns.length > 0) &&
    (await import('../../../shared/documents/preflight/pattern.ts'));
  return engine ? inTime(() => conclude(candidates, engine.search)) : conclude(candidates, () => undefined);
}

export const actionWords = ({ command, tool, paths = [], words }: Action): string =>
  (command ?? [tool, ...paths, words].filter(Boolean).join(' ')).slice(0, LONGEST_NOTED);

/** Ignores write errors: a full disk must not change the verdict. */
export function noteStop(desk: Desk, action: Action, { matches }: Verdict, outcome: Stop['outcome'], time: Date): void {
  const stop = { outcome, action: actionWords(action), rules: matches.map(({ rule }) => rule.title) };
  const words = new Set(matches.flatMap(({ parts }) => parts.flatMap((part) => part.words)));
  orNothing(() => desk.add('stops', time, { ...stop, matched: [...words].filter(({ length }) => length < 200) }));
  desk.record(time, { kind: 'preflight', ...stop });
}

/** Records the failure for an alert. Returns its cause, and whether the steward chose to deny actions on failure. */
export function noteFailure(desk: Desk | undefined, error: unknown, time: Date): { cause: string; denied: boolean } {
  const failure = { cause: explain(error).message, denied: desk?.has('deny-on-failure') ?? false };
  orNothing(() => desk?.note('failure.json', { time, ...failure }));
  return failure;
}
