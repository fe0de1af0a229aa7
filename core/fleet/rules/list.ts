// Lists the standing rules, with what each has accepted, and the rules that are worth offering.
import { groupBy, uniqueBy } from '../../../shared/base/collections.ts';
import { once } from '../../../shared/base/memoize.ts';
import { CONFIG_FILE } from '../../../shared/base/paths/fleet-layout.ts';
import { shortHash } from '../../../shared/base/text/hash.ts';
import { listUnopposedAccepts, type NumberUpdate } from '../../../shared/review/rules/section-events.ts';
import { getAgentConfig, type FleetConfig } from '../../../shared/sync/fleet/config.ts';
import {
  getHeadingKey,
  getRuleKey,
  RULE_LISTS,
  toRuleHeading,
  type RuleList,
  type StandingRule,
} from '../../../shared/sync/fleet/standing-rule.ts';
import type { AgentSyncState } from '../../../shared/sync/steward/next-deployment.ts';
import { loadAgent } from '../agents/agent.ts';
import type { Fleet } from '../repository/fleet.ts';
import { openRuleFiles } from './files.ts';
import { readPastEvents, type PastEvent } from './history.ts';

const OCCASIONS_FOR_OFFER = 3;
const MAX_RECENT_DECISIONS = 10;

export interface AgentRule extends StandingRule {
  readonly id: string;
  readonly agent: string;
}

export interface ListedRule extends AgentRule {
  /** Why it can accept nothing now, for example because its heading is gone. */
  readonly problem: string | undefined;
  /** How many updates it has accepted in the history that was read, without those that were undone. */
  readonly taken: number;
  /** Its latest decisions, newest first. */
  readonly recent: readonly (Pick<PastEvent, 'action' | 'time' | 'updates'> & { readonly undone: boolean })[];
}

export interface RuleOffer extends AgentRule {
  readonly occasions: number;
  /** How many sections of the file have this heading. */
  readonly sections: number;
  /** The last update that the steward accepted there. */
  readonly example: NumberUpdate;
}

export const toAgentRule = (agent: string, rule: StandingRule): AgentRule => ({
  id: shortHash(agent, getRuleKey(rule)),
  agent,
  ...rule,
});

export const listConfiguredRules = ({ agents }: FleetConfig, list: RuleList): AgentRule[] =>
  Object.entries(agents).flatMap(([agent, config]) =>
    uniqueBy(config[list] ?? [], getRuleKey).map((rule) => toAgentRule(agent, rule)),
  );

export async function listRules(fleet: Fleet): Promise<ListedRule[]> {
  const listed: ListedRule[] = [];
  const byAgent = groupBy(listConfiguredRules(fleet.config, 'standingRules'), ({ agent }) => agent);
  const events = byAgent.size > 0 ? await readPastEvents(fleet) : [];
  const undone = new Set(events.map(({ undoes }) => undoes));
  for (const [agent, rules] of byAgent) {
    const ruleFiles = openRuleFiles(fleet, (await loadAgent(fleet, agent)).syncState);
    for (const rule of rules) {
      const key = getHeadingKey(rule.heading);
      const decisions = events
        .filter(
          (each) =>
            each.outcome === 'taken' && each.agent === agent && each.file === rule.file && each.headingKey === key,
        )
        .map(({ action, time, updates }) => ({ action, time, updates, undone: undone.has(action) }));
      listed.push({
        ...rule,
        problem: ruleFiles.findRuleProblem(rule),
        taken: decisions.flatMap((each) => (each.undone ? [] : each.updates)).length,
        recent: decisions.slice(0, MAX_RECENT_DECISIONS),
      });
    }
  }
  return listed;
}

const countOccasions = (accepts: readonly PastEvent[]): number => new Set(accepts.map(({ occasion }) => occasion)).size;

async function listAgentOffers(fleet: Fleet, agent: string, events: readonly PastEvent[]): Promise<RuleOffer[]> {
  const config = getAgentConfig(fleet.config, agent);
  const answered = new Set(
    RULE_LISTS.flatMap((list) => config[list] ?? []).map(({ file, heading }) => `${file}\n${getHeadingKey(heading)}`),
  );
  const runs = [...groupBy(events, ({ file, headingKey }) => `${file}\n${headingKey}`)]
    .flatMap(([section, own]) => (answered.has(section) ? [] : [listUnopposedAccepts(own)]))
    .filter((accepts) => countOccasions(accepts) >= OCCASIONS_FOR_OFFER);
  if (runs.length === 0) return [];

  const ruleFiles = openRuleFiles(fleet, (await loadAgent(fleet, agent)).syncState);
  return runs.flatMap((accepts) => {
    const [latest] = accepts;
    const section = latest && ruleFiles.getSections(latest.file).get(latest.headingKey);
    const example = latest?.updates[0];
    if (!latest || !section || !example) return [];
    const rule: StandingRule = { kind: 'number-updates', file: latest.file, heading: toRuleHeading(section.heading) };
    // A record does not show whether its lines were code or pinned. The file does, and also whether they are still there.
    const hashes = new Set(accepts.flatMap(({ lineHashes }) => lineHashes));
    if (ruleFiles.findRuleProblem(rule) || !section.lines.some((line) => hashes.has(shortHash(line)))) return [];
    return { ...toAgentRule(agent, rule), occasions: countOccasions(accepts), sections: section.count, example };
  });
}

/** The sections with the most occasions come first. */
export async function listOffers(fleet: Fleet): Promise<RuleOffer[]> {
  const offers: RuleOffer[] = [];
  for (const [agent, events] of groupBy(await readPastEvents(fleet), (event) => event.agent))
    if (Object.hasOwn(fleet.config.agents, agent)) offers.push(...(await listAgentOffers(fleet, agent, events)));
  return offers.toSorted((a, b) => b.occasions - a.occasions);
}

/** For `steward check`. A rule that accepts nothing does no harm, so these are only warnings. */
export function describeIdleRules(fleet: Fleet, syncState: AgentSyncState): string[] {
  const getRuleFiles = once(() => openRuleFiles(fleet, syncState));
  return (syncState.config.standingRules ?? []).flatMap((rule) => {
    const problem = getRuleFiles().findRuleProblem(rule);
    return problem ? `${CONFIG_FILE}: a standing rule of ${syncState.name} accepts nothing. ${problem}` : [];
  });
}
