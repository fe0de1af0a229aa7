import picomatch from 'picomatch/posix.js';
import { z } from 'zod';
import { getFileKind, POLICIES, type Policy } from '../../base/paths/file-kinds.ts';
import { findPathProblem } from '../../base/paths/path-rules.ts';
import { stripHomePrefix } from '../../runtimes/common/boot/host.ts';

export const policySchema = z.enum(POLICIES);
/** The policies that the steward has set, by path or glob. */
export type Policies = Readonly<Record<string, Policy>>;

/** Ignores case, as most disks do: a lock on tools.md must also apply to TOOLS.md. */
export const createPolicyMatcher =
  (glob: string) =>
  (name: string): boolean =>
    [name, stripHomePrefix(name)].some((each) => each === glob || picomatch.isMatch(each, glob, { nocase: true }));

/** A shared file is never a log, because one agent's text would then reach the others without review. */
export function getPolicy(name: string, policies: Policies, shared = false): Policy {
  const path = stripHomePrefix(name);
  const matching = Object.entries(policies).findLast(([glob]) => createPolicyMatcher(glob)(name));
  const chosen = policies[name] ?? policies[path] ?? matching?.[1];
  const policy = chosen ?? getFileKind(path)?.defaultPolicy ?? 'review';
  return shared && policy === 'log' ? 'review' : policy;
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
    meaning: 'What the agent adds is accepted automatically, unless it is flagged. Other edits go to your inbox.',
  },
};

/** Whether a file is excluded from an agent's search. A folder covers its contents, and case is ignored. */
export function createUnsearchedFilter(globs: readonly string[] = []): (name: string) => boolean {
  const withContents = globs.flatMap((glob) => [glob, `${glob.replace(/\/$/, '')}/**`]);
  const matches = picomatch(withContents, { nocase: true });
  return (name) => matches(name) || matches(stripHomePrefix(name));
}
