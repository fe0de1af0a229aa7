import { z } from 'zod';
import { StewardError } from '../../../shared/base/errors.ts';
import { CONFIG_FILE, CONSTRAINTS_FILE } from '../../../shared/base/paths/fleet-layout.ts';
import { appended } from '../../../shared/base/text/markdown.ts';
import { squeeze } from '../../../shared/base/text/wording.ts';
import { toldRulesFor } from '../../../shared/documents/preflight/check-constraints.ts';
import { briefingFor, handBack, LEAST_BUDGET, MOST_BUDGET } from '../../../shared/review/memory/briefing.ts';
import { foundOf } from '../../../shared/review/memory/found.ts';
import { checkpointOf, decisionText, failingSources, isSharedIn, workIn } from '../../../shared/review/memory/work.ts';
import { withSetting } from '../../../shared/sync/fleet/config-edit.ts';
import { agentConfig } from '../../../shared/sync/fleet/config.ts';
import { leftOutBy } from '../../../shared/sync/fleet/unsearched.ts';
import { Library } from '../../agent/memory/library.ts';
import { loadAgent, loadAgents } from '../../fleet/agents/agent.ts';
import { DECISIONS_FILE, decisionsOf, type Reviewed } from '../../fleet/memory/decisions.ts';
import {
  currentView,
  fleetIndex,
  groupsOf,
  indexFor,
  nextView,
  workOf,
  type FleetEntry,
} from '../../fleet/memory/entries.ts';
import { labelled } from '../../fleet/repository/actions.ts';
import { Fleet } from '../../fleet/repository/fleet.ts';
import { command } from './command.ts';

const root = z.string();
const agent = z.string();

async function allDecisions(fleet: Fleet, name?: string): Promise<Reviewed[]> {
  const decisions: Reviewed[] = [];
  for (const each of name ? [await loadAgent(fleet, name)] : await loadAgents(fleet))
    decisions.push(...(await decisionsOf(fleet, each)));
  return decisions.sort((a, b) => b.time.localeCompare(a.time));
}

export const memoryCommands = {
  /** With an agent, just what its own search finds now. */
  'memory.search': command(
    z.object({
      root,
      query: z.string().max(500),
      agent: agent.optional(),
      most: z.number().int().min(1).max(200).default(20),
    }),
    async (context, { query, most, ...input }) => {
      const fleet = Fleet.read(context, input.root);
      if (input.agent !== undefined) {
        const one = await loadAgent(fleet, input.agent);
        const work = await workOf(fleet, one);
        const failing = failingSources(work, context.now());
        return {
          results: indexFor(fleet, one, work, await currentView(fleet, one))
            .search(query, most)
            .map(({ entry }) => foundOf(entry, failing)),
        };
      }
      // A shared file is indexed with each agent that gets it.
      const seen = new Set<string>();
      const isFirst = ({ agent: owner, source, line, text }: FleetEntry): boolean =>
        owner !== undefined || seen.size < seen.add(`${source} ${line} ${text}`).size;
      const hits = (await fleetIndex(fleet, await loadAgents(fleet))).search(query, most, isFirst);
      return { results: hits.map(({ entry }) => foundOf(entry, new Map())) };
    },
  ),

  'memory.briefing': command(
    z.object({
      root,
      agent,
      task: z.string().trim().min(1, 'The task is empty').max(1_000),
      budget: z
        .number('A budget is a number of characters, such as 4000')
        .int()
        .min(LEAST_BUDGET, `A budget is at least ${LEAST_BUDGET} characters`)
        .max(MOST_BUDGET),
    }),
    async (context, { task, budget, ...input }) => {
      const fleet = Fleet.read(context, input.root);
      const one = await loadAgent(fleet, input.agent);
      const work = await workOf(fleet, one);
      const index = indexFor(fleet, one, work, nextView(fleet, one));
      const constraints = toldRulesFor(fleet.files[CONSTRAINTS_FILE] ?? '', input.agent);
      return briefingFor(task, budget, {
        constraints,
        work,
        now: context.now(),
        search: (query, most) => index.search(query, most),
      });
    },
  ),

  /** On the agent's machine, after a compaction. */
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

  'memory.decisions': command(z.object({ root, agent: agent.optional() }), async (context, input) => ({
    decisions: await allDecisions(Fleet.read(context, input.root), input.agent),
  })),

  'memory.shareDecision': command(z.object({ root, id: z.string() }), (context, { id, ...input }) =>
    Fleet.edit(context, input.root, async (fleet) => {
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
  ),

  'memory.setSearched': command(
    z.object({ root, agent, path: z.string().min(1), searched: z.boolean() }),
    (context, { path, searched, ...input }) =>
      Fleet.edit(context, input.root, async (fleet) => {
        const others = (agentConfig(fleet.config, input.agent).unsearched ?? []).filter((each) => each !== path);
        const unsearched = searched ? others : [...others, path];
        const config = withSetting(
          fleet.files[CONFIG_FILE] ?? '',
          ['agents', input.agent, 'unsearched'],
          unsearched.length > 0 ? unsearched : undefined,
        );
        await fleet.change(
          { [CONFIG_FILE]: config },
          labelled(`${searched ? 'Let' : 'Do not let'} ${input.agent} search ${path}`, 'edit'),
        );
        const names = groupsOf(fleet, await loadAgent(fleet, input.agent), workIn([])).keys();
        return { agent: input.agent, unsearched, files: [...names].filter(leftOutBy([path])) };
      }),
  ),
};
