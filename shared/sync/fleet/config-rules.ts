// Edits the lists of standing rules in the text of steward.yaml.
import type { Edits } from '../../base/paths/files.ts';
import { CONFIG_FILE, getAgentFolder } from '../../base/paths/fleet-layout.ts';
import { withListItem } from './config-edit.ts';
import { getAgentConfig, parseConfig, type FleetConfig } from './config.ts';
import { getRuleKey, RULE_LISTS, type RuleList, type StandingRule } from './standing-rule.ts';

/** Puts a rule in one of an agent's lists, and takes it out of the other. */
export function withRuleInList(configText: string, agent: string, rule: StandingRule, target: RuleList): string {
  const config = getAgentConfig(parseConfig(configText), agent);
  let text = configText;
  for (const list of RULE_LISTS) {
    const [rules, path] = [config[list] ?? [], ['agents', agent, list]];
    const indexes = rules.flatMap((each, index) => (getRuleKey(each) === getRuleKey(rule) ? index : []));
    if (list !== target) for (const index of indexes.toReversed()) text = withListItem(text, path, index, undefined);
    else if (indexes.length === 0) text = withListItem(text, path, rules.length, rule);
  }
  return text;
}

/**
 * The edit that makes rules follow a renamed file. `from` and `to` are paths in the fleet. A pin searches for its text
 * instead, but a rule that searched for its heading could begin to accept changes in an unrelated file.
 */
export function getRuleRenameEdit(
  { config, configText }: { readonly config: FleetConfig; readonly configText: string },
  from: string,
  to: string,
): Edits {
  let text = configText;
  for (const [agent, settings] of Object.entries(config.agents)) {
    const folder = getAgentFolder(agent);
    if (!to.startsWith(folder)) continue;
    for (const list of RULE_LISTS)
      for (const [index, rule] of (settings[list] ?? []).entries())
        if (folder + rule.file === from)
          text = withListItem(text, ['agents', agent, list], index, { ...rule, file: to.slice(folder.length) });
  }
  return text === configText ? {} : { [CONFIG_FILE]: text };
}
