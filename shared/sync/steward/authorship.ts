// Tracks which of an agent's files the steward has written in, and which have text that nobody reviewed.
// Each deployment carries both facts forward. Deployments are signed and in one order, so two computers need no merge.
import { groupByEach } from '../../base/collections.ts';
import type { Files } from '../../base/paths/files.ts';
import { splitBom, toLf } from '../../base/text/lines.ts';
import { findChosenPolicy, type Policies } from '../fleet/policies.ts';
import { findRenames } from '../merge/renames.ts';
import { listNotes, type Deployment } from '../protocol/deployment.ts';
import { getUndoneNames, type Decision, type NamedDecisions } from './decision.ts';

/** Both lists have workspace paths, and include what is not deployed yet. */
export interface Authorship {
  readonly written: readonly string[];
  readonly unreviewed: readonly string[];
}

export interface AuthorshipInput {
  /** The newest deployment, and the decisions since. */
  readonly deployed: Pick<Deployment, 'approved' | 'imported' | 'reviewed' | 'written' | 'machine'> | undefined;
  readonly pending: NamedDecisions;
  /** The agent's base, and the fleet as it is rendered for the agent. They differ by the steward's own edits. */
  readonly base: Files;
  readonly files: Files;
  readonly policies: Policies;
}

const listLines = (text = ''): string[] =>
  toLf(splitBom(text)[1])
    .split('\n')
    .flatMap((line) => line.trim() || []);

/** The lines that `after` has and `before` lacks, without the space around them. */
export function listNewLines(before: string | undefined, after: string | undefined): string[] {
  const known = new Set(listLines(before));
  return listLines(after).filter((line) => !known.has(line));
}

/** Leaves out each decision that is undone before it is deployed, and its undo. */
function listStandingDecisions(pending: NamedDecisions): Decision[] {
  const [undone, names] = [getUndoneNames(pending), new Set(pending.map(([name]) => name))];
  return pending.flatMap(([name, decision]) => (undone.has(name) || names.has(decision.undoes ?? '') ? [] : decision));
}

/** Removing lines is not writing. Nor is putting the agent's own lines into the fleet, as restoring a note does. */
function listNewlyWritten({ pending, base, files }: AuthorshipInput, renames: Map<string, string>): string[] {
  const oldPaths = new Map([...renames].map(([from, to]) => [to, from]));
  const changes = pending.flatMap(([, decision]) => decision.changes);
  const decided = groupByEach(changes, ({ path }) => [path]);
  return Object.keys(files).filter((path) => {
    if (files[path] === base[path]) return false;
    const agentLines = (decided.get(path) ?? []).flatMap(({ added }) => added);
    return listNewLines([base[oldPaths.get(path) ?? path], ...agentLines].join('\n'), files[path]).length > 0;
  });
}

export function trackAuthorship(input: AuthorshipInput): Authorship {
  const { deployed, pending, base, files, policies } = input;
  const renames = findRenames(base, files);
  const written = new Set([...(deployed?.written ?? []), ...listNewlyWritten(input, renames)]);
  // The steward vouched for what `add --from` copied. That holds for a note until a machine has reported what it
  // really loads, and for a note that the steward has taken on since.
  const isVouchedFor = (path: string): boolean =>
    deployed?.approved[path] === deployed?.imported[path] &&
    (!deployed?.machine || written.has(path) || findChosenPolicy(path, policies) !== undefined);
  const unreviewed = new Set(deployed ? listNotes(deployed).filter((path) => !isVouchedFor(path)) : []);
  const followRename = (from: string, to: string): void => {
    for (const paths of [written, unreviewed]) if (paths.has(from)) paths.add(to);
  };

  for (const { action, changes, effects } of listStandingDecisions(pending)) {
    for (const { path, renamedFrom } of action === 'reject' ? [] : changes)
      if (renamedFrom) followRename(renamedFrom, path);
    for (const { path } of action === 'record' ? changes : []) unreviewed.add(path);
    for (const { path } of action === 'reopen' && effects?.base.length ? changes : []) unreviewed.delete(path);
    // A file that has left the base starts afresh.
    const isGone = new Map(effects?.base.map(({ path, after }) => [path, after === null]));
    for (const [path, gone] of isGone) if (gone) unreviewed.delete(path);
  }
  for (const [from, to] of renames) followRename(from, to);
  return { written: [...written].toSorted(), unreviewed: [...unreviewed].filter((path) => path in files) };
}
