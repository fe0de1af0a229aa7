import picomatch from 'picomatch/posix.js';
import { z } from 'zod';
import { memoize } from '../../base/memoize.ts';
import { getFileKind, POLICIES, type Policy } from '../../base/paths/file-kinds.ts';
import { findPathProblem } from '../../base/paths/path-rules.ts';
import { stripHomePrefix } from '../../runtimes/common/boot/host.ts';

export const policySchema = z.enum(POLICIES);
/** The policies that the steward has set, by path or glob. */
export type Policies = Readonly<Record<string, Policy>>;

/** Cached, because every file of a workspace is matched against the same few globs. */
const compileGlob = memoize((glob: string) => picomatch(glob, { nocase: true }));

/** Ignores case, as most disks do: a lock on tools.md must also apply to TOOLS.md. */
export const createPolicyMatcher =
  (glob: string) =>
  (name: string): boolean =>
    [name, stripHomePrefix(name)].some((each) => each === glob || compileGlob(glob)(each));

/** The policy that the steward has set for a file. Without one, the file's reach decides. */
export const findChosenPolicy = (name: string, policies: Policies): Policy | undefined =>
  policies[name] ??
  policies[stripHomePrefix(name)] ??
  Object.entries(policies).findLast(([glob]) => createPolicyMatcher(glob)(name))?.[1];

/** Locks do not depend on reach, so a machine can enforce them by itself. */
export function isLocked(name: string, policies: Policies): boolean {
  const chosen = findChosenPolicy(name, policies);
  return chosen ? chosen === 'locked' : (getFileKind(stripHomePrefix(name))?.isLocked ?? false);
}

/** Whether a workspace's file syncs: because its kind does by default, or because the steward added its path. */
export function createSyncFilter(added: readonly string[], includeDefaults = true): (path: string) => boolean {
  const isAdded = picomatch([...added]);
  return (path) => !findPathProblem(path) && ((includeDefaults && getFileKind(path)?.syncsByDefault) || isAdded(path));
}

export const POLICY_LABELS: Record<Policy, { readonly label: string; readonly meaning: string }> = {
  locked: { label: 'Locked', meaning: 'An agent’s edit is undone at the next sync, and held in your inbox.' },
  review: { label: 'Review', meaning: 'An agent’s edit stays live until you decide.' },
  log: {
    label: 'Log',
    meaning: 'An agent’s edit is recorded as a note, without review. Only flagged lines and wipes go to your inbox.',
  },
};

export const LOCK_TIMING = 'A lock starts or ends with the next deployment.';

/** Whether a file is excluded from an agent's search. A folder covers its contents, and case is ignored. */
export function createUnsearchedFilter(globs: readonly string[] = []): (name: string) => boolean {
  const withContents = globs.flatMap((glob) => [glob, `${glob.replace(/\/$/, '')}/**`]);
  const matches = picomatch(withContents, { nocase: true });
  return (name) => matches(name) || matches(stripHomePrefix(name));
}
