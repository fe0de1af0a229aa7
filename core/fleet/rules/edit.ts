// Adds standing rules to steward.yaml, and revokes or declines them.
import { StewardError } from '../../../shared/base/errors.ts';
import { listPathsInFolder } from '../../../shared/base/paths/files.ts';
import { CONFIG_FILE, getAgentFolder } from '../../../shared/base/paths/fleet-layout.ts';
import { stripHomePrefix } from '../../../shared/runtimes/common/boot/host.ts';
import { withRuleInList } from '../../../shared/sync/fleet/config-rules.ts';
import { resolveNameCase } from '../../../shared/sync/fleet/file-references.ts';
import {
  describeRule,
  getHeadingKey,
  RULE_LISTS,
  toRuleHeading,
  type RuleList,
  type StandingRule,
} from '../../../shared/sync/fleet/standing-rule.ts';
import { loadAgent } from '../agents/agent.ts';
import type { Fleet } from '../repository/fleet.ts';
import { openRuleFiles } from './files.ts';
import { listConfiguredRules, listOffers, toAgentRule, type AgentRule } from './list.ts';

const listOwnFiles = ({ files }: Fleet, agent: string): string[] =>
  listPathsInFolder(files, getAgentFolder(agent)).map((file) => file.slice(getAgentFolder(agent).length));

/** Finds a rule that is set, declined or on offer. */
export async function findRule(fleet: Fleet, id: string): Promise<AgentRule> {
  const hasId = (rule: AgentRule): boolean => rule.id === id;
  const rule =
    RULE_LISTS.flatMap((list) => listConfiguredRules(fleet.config, list)).find(hasId) ??
    (await listOffers(fleet)).find(hasId);
  if (rule) return rule;
  throw new StewardError(
    'missing',
    `No standing rule or offer has the id "${id}".`,
    'Run `steward rule list` to see the ids.',
  );
}

async function commitRule(
  fleet: Fleet,
  { agent, kind, file, heading }: Omit<AgentRule, 'id'>,
  list: RuleList,
  verb: string,
): Promise<AgentRule> {
  const rule = { kind, file, heading };
  const config = withRuleInList(fleet.configText, agent, rule, list);
  await fleet.commitUndoable(
    { [CONFIG_FILE]: config },
    `${verb} the standing rule of ${agent} for ${describeRule(rule)}`,
  );
  return toAgentRule(agent, rule);
}

/** Stores the file and the heading as the fleet spells them. Adding a rule twice changes nothing. */
export async function addRule(fleet: Fleet, { agent, ...given }: Omit<AgentRule, 'id'>): Promise<AgentRule> {
  const ruleFiles = openRuleFiles(fleet, (await loadAgent(fleet, agent)).syncState);
  const names = listOwnFiles(fleet, agent);
  const file =
    resolveNameCase(names, given.file) ?? names.find((name) => stripHomePrefix(name) === given.file) ?? given.file;
  const section = ruleFiles.getSections(file).get(getHeadingKey(given.heading));
  const rule = { kind: given.kind, file, heading: toRuleHeading(section?.heading ?? given.heading) };
  const problem = ruleFiles.findRuleProblem(rule);
  if (problem)
    throw new StewardError(
      'refused',
      problem,
      'Choose a heading in one of the agent’s own reviewed files. No rule was added.',
    );
  return commitRule(fleet, { agent, ...rule }, 'standingRules', 'Add');
}

/** Revokes a rule or declines an offer. Either way it is remembered, so that it is not offered again. */
export async function declineRule(fleet: Fleet, id: string): Promise<AgentRule> {
  const isSet = listConfiguredRules(fleet.config, 'standingRules').some((rule) => rule.id === id);
  return commitRule(fleet, await findRule(fleet, id), 'declinedRules', isSet ? 'Revoke' : 'Decline');
}

/** The rules that could be added for an agent: one for each section that has a number which a rule may update. */
export async function listPossibleRules(fleet: Fleet, agent: string): Promise<AgentRule[]> {
  const ruleFiles = openRuleFiles(fleet, (await loadAgent(fleet, agent)).syncState);
  const existing = new Set(listConfiguredRules(fleet.config, 'standingRules').map(({ id }) => id));
  return listOwnFiles(fleet, agent)
    .filter((file) => !ruleFiles.findFileProblem(file))
    .flatMap((file) =>
      [...ruleFiles.getSections(file).values()].map(({ heading }): StandingRule => ({
        kind: 'number-updates',
        file,
        heading: toRuleHeading(heading),
      })),
    )
    .map((rule) => toAgentRule(agent, rule))
    .filter((rule) => !existing.has(rule.id) && !ruleFiles.findRuleProblem(rule));
}
