// Accepts the changes that an agent's standing rules cover.
import { groupBy, uniqueBy } from '../../../shared/base/collections.ts';
import { getAgentFolder } from '../../../shared/base/paths/fleet-layout.ts';
import { pluralize } from '../../../shared/base/text/format.ts';
import { buildInbox, getUniqueChanges, type InboxItem } from '../../../shared/review/inbox/inbox.ts';
import { formatUpdate } from '../../../shared/review/rules/labels.ts';
import { isCoveredByRule } from '../../../shared/review/rules/match.ts';
import { summarizeUpdate, type NumberUpdate } from '../../../shared/review/rules/section-events.ts';
import { getAgentConfig } from '../../../shared/sync/fleet/config.ts';
import { describeHeading, getRuleKey, type StandingRule } from '../../../shared/sync/fleet/standing-rule.ts';
import { getChangeKeys } from '../../../shared/sync/steward/change-keys.ts';
import { loadAgent, type LoadedAgent } from '../agents/agent.ts';
import { listDecisionRecords } from '../agents/decisions.ts';
import { formatCommitMessage } from '../repository/actions.ts';
import type { Fleet } from '../repository/fleet.ts';
import { getWorkspaceTexts, writeDecision } from '../review/decide.ts';
import { annotateInboxItems } from '../review/inbox.ts';
import { openRuleFiles } from './files.ts';

/** What one rule accepted in one pull. */
export interface RuleResult extends StandingRule {
  readonly agent: string;
  /** The id that `undo` takes. */
  readonly action: string;
  readonly updates: readonly NumberUpdate[];
}

function selectItemsByRule(
  fleet: Fleet,
  agent: LoadedAgent,
  rules: readonly StandingRule[],
): Map<StandingRule, InboxItem[]> {
  const { syncState } = agent;
  const items = buildInbox(syncState, fleet);
  const returned = new Set(
    listDecisionRecords(fleet, syncState.name).flatMap(({ decision }) => decision.returned ?? []),
  );
  const wasUndone = ({ layer, rows }: InboxItem): boolean =>
    layer.merge !== undefined && getChangeKeys(layer.merge, rows).some((key) => returned.has(key));
  // Identical changes share an id and are decided together, so a rule must cover all of them.
  const covered = [...groupBy(items, ({ change }) => change.id)].flatMap(([id, copies]) => {
    const rule = rules.find((each) => copies.every((item) => isCoveredByRule(item, each) && !wasUndone(item)));
    return rule ? { id, rule, copies } : [];
  });
  if (covered.length === 0) return new Map();

  const ruleFiles = openRuleFiles(fleet, syncState);
  // All items are annotated, because several changes together can push out a pin.
  const changes = annotateInboxItems(fleet, [agent], items);
  const unflagged = new Set(changes.flatMap(({ id, flags, pinned }) => (flags.length > 0 || pinned ? [] : id)));
  const chosen = covered.filter(({ id, rule }) => unflagged.has(id) && !ruleFiles.findFileProblem(rule.file));
  return new Map(
    [...groupBy(chosen, ({ rule }) => rule)].map(([rule, own]) => [rule, own.flatMap(({ copies }) => copies)]),
  );
}

const MAX_LISTED_UPDATES = 3;

async function commitRuleDecision(
  fleet: Fleet,
  name: string,
  rule: StandingRule,
  items: readonly InboxItem[],
): Promise<RuleResult> {
  fleet.publishedTexts.push(...getWorkspaceTexts(items));
  writeDecision(fleet, await loadAgent(fleet, name), items, { action: 'accept' }, { isAutomatic: true, rule });
  const updates = getUniqueChanges(items).map(summarizeUpdate);
  const subject = `Accept ${pluralize(updates.length, 'update')} to ${name}/${rule.file} by the standing rule for ${describeHeading(rule.heading)}`;
  const detail = updates.slice(0, MAX_LISTED_UPDATES).map(formatUpdate);
  return { agent: name, ...rule, updates, action: await fleet.commit(formatCommitMessage(subject, 'rule', detail)) };
}

/** Each rule makes its own commit, so that the steward can undo one and keep the others. */
export async function applyStandingRules(
  fleet: Fleet,
  name: string,
  onResult: (result: RuleResult) => void,
): Promise<void> {
  const rules = uniqueBy(getAgentConfig(fleet.config, name).standingRules ?? [], getRuleKey);
  if (rules.length === 0) return;
  const agent = await loadAgent(fleet, name);
  if (agent.syncState.adopting) return;
  for (const [rule, items] of selectItemsByRule(fleet, agent, rules)) {
    // Edits made outside Steward get their own commit, so that an undo leaves them alone.
    await fleet.commit();
    // A decision record quotes the lines around its change, so it could leak a secret in the same file.
    if (!fleet.withheldSecrets.has(getAgentFolder(name) + rule.file))
      onResult(await commitRuleDecision(fleet, name, rule, items));
  }
}
