// Decides which of an agent's files and sections a standing rule can apply to.
import { memoize } from '../../../shared/base/memoize.ts';
import { isMarkdown } from '../../../shared/base/paths/file-kinds.ts';
import { getAgentFolder, SHARED_FOLDER } from '../../../shared/base/paths/fleet-layout.ts';
import { createReachLookup } from '../../../shared/preview/boot/reach.ts';
import { listRuleSections, type RuleSection } from '../../../shared/review/rules/match.ts';
import { stripHomePrefix } from '../../../shared/runtimes/common/boot/host.ts';
import { getHeadingKey, type StandingRule } from '../../../shared/sync/fleet/standing-rule.ts';
import type { AgentSyncState } from '../../../shared/sync/steward/next-deployment.ts';
import { getToday } from '../../platform/context.ts';
import type { Fleet } from '../repository/fleet.ts';

export interface RuleFiles {
  /** Why no rule can accept changes to this file, as a sentence. */
  findFileProblem(file: string): string | undefined;
  /** Why this rule can accept nothing, as a sentence. */
  findRuleProblem(rule: StandingRule): string | undefined;
  /** The approved file's sections, by the key of their heading. */
  getSections(file: string): Map<string, RuleSection>;
}

export function openRuleFiles(fleet: Fleet, syncState: AgentSyncState): RuleFiles {
  const { name, config } = syncState;
  const getReach = createReachLookup(syncState, fleet, getToday(fleet.context));
  const getText = (file: string): string | undefined => fleet.files[getAgentFolder(name) + file];
  const getSections = memoize((file: string) => listRuleSections(getText(file) ?? '', config.pins));

  function findFileProblem(file: string): string | undefined {
    if (getText(file) === undefined)
      return SHARED_FOLDER + stripHomePrefix(file) in fleet.files
        ? `${file} is shared with other agents, so its changes always ask.`
        : `${name} has no approved file called ${file}.`;
    if (!isMarkdown(file)) return `${file} is not markdown, so its changes always ask.`;
    const { policy, isNote } = getReach(file);
    if (policy === 'locked') return `${file} is locked, so its changes always ask.`;
    return isNote ? `${file} is a note, so it has no approved text to update.` : undefined;
  }

  function findSectionProblem({ file, heading }: StandingRule): string | undefined {
    const section = getSections(file).get(getHeadingKey(heading));
    if (!section) return `${file} has no heading “${heading}”.`;
    return section.lines.length === 0
      ? `Directly under “${heading}”, ${file} has no plain count or date. Pins, code, orders, limits and accounts always ask.`
      : undefined;
  }

  return {
    findFileProblem,
    findRuleProblem: (rule) => findFileProblem(rule.file) ?? findSectionProblem(rule),
    getSections,
  };
}
