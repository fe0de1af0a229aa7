// Says who made a version and how it was decided. Git's author cannot tell an agent from a person, so only Steward's own
// records count.
import { groupBy } from '../../base/collections.ts';
import { formatList, formatNumber } from '../../base/text/format.ts';
import { describeRule } from '../../sync/fleet/standing-rule.ts';
import type { DecidedChange, Decision, DecisionMethod } from '../../sync/steward/decision.ts';

export interface AgentDecision {
  readonly agent: string;
  readonly decision: Decision;
}

const FIXED_LABELS = {
  steward: 'You, in Steward',
  folder: 'Edited in the fleet’s folder',
  import: 'Imported',
  template: 'Steward’s template',
  task: 'Steward',
  undo: 'You, with undo',
  merge: 'You, in a merge',
  uncommitted: 'Not committed yet',
  draft: 'You, in an unsaved draft',
};

/** What is known about the making of one version. `git` is a commit in a fleet, and `repository` one in any other folder. */
export type Origin =
  | { readonly kind: keyof typeof FIXED_LABELS }
  | { readonly kind: 'git' | 'repository'; readonly author: string }
  | { readonly kind: 'machine' | 'record' | 'reopen'; readonly agents: readonly string[] }
  | { readonly kind: 'decision'; readonly decisions: readonly AgentDecision[] };

/** Format 1 did not record the method, so there it is `unknown`. */
export type KnownMethod = DecisionMethod | 'unknown';

export interface VersionOrigin {
  readonly by: string;
  readonly agents: readonly string[];
  /** How its changes were decided, with each method once. Empty if it is not a decision. */
  readonly how: readonly KnownMethod[];
}

/** The part of a version that is being described. */
export interface OriginScope {
  /** Paths in the fleet. Without them, the whole version. */
  readonly files?: readonly string[];
  readonly line?: string;
  /** Whether all of those files are notes. */
  readonly isNote?: boolean;
}

/** A rejection in format 1 may have no list of changes. */
export interface ScopedChange extends AgentDecision {
  readonly change: DecidedChange | undefined;
}

/** Sharing an entry removes its indentation. */
export const findAddedLine = (change: DecidedChange | undefined, line: string): string | undefined =>
  change?.added.find((added) => added.trim() === line.trim());

/** Keeps the whole list if nothing passes, because a shared entry lands in another file and format 1 kept no lines. */
function narrow<Item>(items: readonly Item[], passes: (item: Item) => boolean): readonly Item[] {
  const passing = items.filter(passes);
  return passing.length > 0 ? passing : items;
}

export function selectChanges(decisions: readonly AgentDecision[], scope: OriginScope): readonly ScopedChange[] {
  const [files, { line }] = [new Set(scope.files), scope];
  const all = decisions.flatMap((each): ScopedChange[] => {
    const { changes } = each.decision;
    return (changes.length > 0 ? changes : [undefined]).map((change) => ({ ...each, change }));
  });
  const inFiles = narrow(all, ({ change }) => change !== undefined && files.has(change.source));
  return line === undefined ? inFiles : narrow(inFiles, ({ change }) => findAddedLine(change, line) !== undefined);
}

export const getMethod = ({ decision, change }: ScopedChange): KnownMethod => change?.how ?? decision.how ?? 'unknown';

function nameRules(changes: readonly ScopedChange[]): string {
  const rules = new Set(changes.flatMap(({ decision: { rule } }) => (rule ? describeRule(rule) : [])));
  return rules.size > 0 ? `your standing rule for ${formatList([...rules])}` : 'a standing rule';
}

/** Such as "read", "in bulk" or "2 read, 5 in bulk". */
export function describeMethods(changes: readonly ScopedChange[]): string {
  const labels: Record<KnownMethod, string> = {
    read: 'read',
    bulk: 'in bulk',
    rule: `by ${nameRules(changes)}`,
    unknown: 'read or not is unknown',
  };
  const groups = groupBy(changes, getMethod);
  return (['read', 'bulk', 'rule', 'unknown'] as const)
    .flatMap((method) => {
      const count = groups.get(method)?.length;
      return count ? `${groups.size > 1 ? `${formatNumber(count)} ` : ''}${labels[method]}` : [];
    })
    .join(', ');
}

const RECORDED = 'recorded as a note';

function describeDecision(changes: readonly ScopedChange[], how: readonly KnownMethod[], scope: OriginScope): string {
  const isAll = (action: Decision['action']): boolean => changes.every(({ decision }) => decision.action === action);
  const { line, isNote } = scope;
  const isAgentsWording = line !== undefined && changes.some(({ change }) => findAddedLine(change, line) !== undefined);
  if (isAll('edit') && !isAgentsWording && how[0] !== 'unknown') return 'reworded by you';
  const verb = isAll('reject') ? 'rejected' : isAll('share') ? 'shared' : isNote ? RECORDED : 'accepted';
  const methods = describeMethods(changes);
  if (how.length > 1) return `${verb} (${methods})`;
  if (how[0] === 'read') return verb === RECORDED ? `read by you and ${verb}` : `read and ${verb} by you`;
  if (how[0] === 'unknown') return verb === RECORDED ? verb : `${verb} (${methods})`;
  return `${verb} ${methods}`;
}

export function describeOrigin(origin: Origin, scope: OriginScope = {}): VersionOrigin {
  const byNoAgent = (by: string): VersionOrigin => ({ by, agents: [], how: [] });
  if (origin.kind === 'decision') {
    const changes = selectChanges(origin.decisions, scope);
    const [agents, how] = [[...new Set(changes.map(({ agent }) => agent))], [...new Set(changes.map(getMethod))]];
    return { by: `${formatList(agents)}, ${describeDecision(changes, how, scope)}`, agents, how };
  }
  if ('author' in origin) return byNoAgent(`Committed ${origin.kind === 'git' ? 'with git, ' : ''}as ${origin.author}`);
  if ('agents' in origin) {
    const names = formatList(origin.agents);
    if (origin.kind === 'record') return { by: `${names}, ${RECORDED}`, agents: origin.agents, how: [] };
    return byNoAgent(
      origin.kind === 'machine' ? `On the machine of ${names}` : `Steward, to have a note of ${names} reviewed`,
    );
  }
  return byNoAgent(origin.kind === 'import' && scope.isNote ? `Imported, ${RECORDED}` : FIXED_LABELS[origin.kind]);
}
