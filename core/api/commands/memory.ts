import { z } from 'zod';
import { StewardError } from '../../../shared/base/errors.ts';
import { CONSTRAINTS_FILE } from '../../../shared/base/paths/fleet-layout.ts';
import { appended } from '../../../shared/base/text/markdown.ts';
import { squeeze } from '../../../shared/base/text/wording.ts';
import { toldRulesFor } from '../../../shared/documents/preflight/check-constraints.ts';
import { briefingFor, handBack, LEAST_BUDGET, MOST_BUDGET } from '../../../shared/review/memory/briefing.ts';
import { checkpointOf, decisionText, isSharedIn, workIn } from '../../../shared/review/memory/work.ts';
import { agentConfig } from '../../../shared/sync/fleet/config.ts';
import { leftOutBy } from '../../../shared/sync/fleet/policies.ts';
import { Library } from '../../agent/memory/library.ts';
import { loadAgent, loadAgents } from '../../fleet/agents/agent.ts';
import { DECISIONS_FILE, decisionsOf, type Reviewed } from '../../fleet/memory/decisions.ts';
import { groupsOf, indexFor, nextView, workOf } from '../../fleet/memory/entries.ts';
import { searchFleet } from '../../fleet/memory/search.ts';
import { labelled } from '../../fleet/repository/actions.ts';
import type { Fleet } from '../../fleet/repository/fleet.ts';
import { changeSetting } from '../../fleet/repository/settings.ts';
import { command } from './command.ts';
import { fleetEdit, fleetQuery } from './fleet-command.ts';

const agent = z.string();

async function allDecisions(fleet: Fleet, name?: string): Promise<Reviewed[]> {
  const decisions: Reviewed[] = [];
  for (const each of name ? [await loadAgent(fleet, name)] : await loadAgents(fleet))
    decisions.push(...(await decisionsOf(fleet, each)));
  return decisions.sort((a, b) => b.time.localeCompare(a.time));
}

export const memoryCommands = {
  'memory.search': fleetQuery(
    { query: z.string().max(500), agent: agent.optional(), most: z.number().int().min(1).max(200).default(20) },
    async (fleet, input) => ({ results: await searchFleet(fleet, input.query, input.most, input.agent) }),
  ),

  'memory.briefing': fleetQuery(
    {
      agent,
      task: z.string().trim().min(1, 'The task is empty').max(1_000),
      budget: z
        .number('A budget is a number of characters, such as 4000')
        .int()
        .min(LEAST_BUDGET, `A budget is at least ${LEAST_BUDGET} characters`)
        .max(MOST_BUDGET),
    },
    async (fleet, { task, budget, ...input }) => {
      const one = await loadAgent(fleet, input.agent);
      const work = await workOf(fleet, one);
      const index = indexFor(fleet, one, work, nextView(fleet, one));
      const constraints = toldRulesFor(fleet.files[CONSTRAINTS_FILE] ?? '', input.agent);
      return briefingFor(task, budget, {
        constraints,
        work,
        now: fleet.context.now(),
        search: (query, most) => index.search(query, most),
      });
    },
  ),

  /** Runs on the agent's machine after a compaction. Returns the text to put back into the session. */
  'memory.handBack': command(
    z.object({ workspace: z.string(), task: z.string().optional(), isPrivate: z.boolean().default(true) }),
    async (context, { workspace, task, isPrivate }) => {
      const library = Library.at(context, workspace);
      const { constraints } = await library.synced();
      return {
        text: handBack(constraints, isPrivate && task !== undefined ? checkpointOf(library.work, task) : undefined),
      };
    },
  ),

  'memory.decisions': fleetQuery({ agent: agent.optional() }, async (fleet, input) => ({
    decisions: await allDecisions(fleet, input.agent),
  })),

  'memory.shareDecision': fleetEdit({ id: z.string() }, async (fleet, { id }) => {
    const decision = (await allDecisions(fleet)).find((each) => each.id === id);
    if (!decision)
      throw new StewardError('missing', `No decision has the id "${id}".`, '`steward decisions` lists them.');
    const { agent: by, task, time, isShared, supersedes } = decision;
    const kept = (fleet.files[DECISIONS_FILE] ?? '# Decisions\n')
      .split('\n')
      .filter((each) => !isSharedIn(each, supersedes));
    const line = squeeze(`- ${by} on “${task}”, ${time.slice(0, 10)}: ${decisionText(decision)}`);
    if (!isShared)
      await fleet.change(
        { [DECISIONS_FILE]: appended(kept.join('\n'), [line]) },
        labelled(`Share a decision of ${by}`, 'edit'),
      );
    return { id, path: DECISIONS_FILE };
  }),

  'memory.setSearched': fleetEdit(
    { agent, path: z.string().min(1), searched: z.boolean() },
    async (fleet, { path, searched, ...input }) => {
      const others = (agentConfig(fleet.config, input.agent).unsearched ?? []).filter((each) => each !== path);
      const unsearched = searched ? others : [...others, path];
      await changeSetting(
        fleet,
        ['agents', input.agent, 'unsearched'],
        unsearched.length > 0 ? unsearched : undefined,
        `${searched ? 'Let' : 'Do not let'} ${input.agent} search ${path}`,
      );
      const names = groupsOf(fleet, await loadAgent(fleet, input.agent), workIn([])).keys();
      return { agent: input.agent, unsearched, files: [...names].filter(leftOutBy([path])) };
    },
  ),
};
