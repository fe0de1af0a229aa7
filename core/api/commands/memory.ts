import { z } from 'zod';
import { StewardError } from '../../../shared/base/errors.ts';
import { CONSTRAINTS_FILE } from '../../../shared/base/paths/fleet-layout.ts';
import { collapseSpaces } from '../../../shared/base/text/format.ts';
import { appendLines } from '../../../shared/base/text/markdown.ts';
import { getPromptConstraints } from '../../../shared/documents/preflight/validate-constraints.ts';
import {
  buildBriefing,
  buildCompactionReminder,
  MAX_BRIEFING_BUDGET,
  MIN_BRIEFING_BUDGET,
} from '../../../shared/review/memory/briefing.ts';
import {
  buildWorkLog,
  containsDecision,
  findCheckpoint,
  formatAgentDecision,
} from '../../../shared/review/memory/work-log.ts';
import { getAgentConfig } from '../../../shared/sync/fleet/config.ts';
import { createUnsearchedFilter } from '../../../shared/sync/fleet/policies.ts';
import { AgentMemory } from '../../agent/memory/agent-memory.ts';
import { loadAgent, loadAgents } from '../../fleet/agents/agent.ts';
import {
  FLEET_DECISIONS_FILE,
  listAgentDecisions,
  type CheckedAgentDecision,
} from '../../fleet/memory/agent-decisions.ts';
import {
  buildSearchGroups,
  getAgentIndex,
  getNextMemoryView,
  readAgentWork,
  searchFleet,
} from '../../fleet/memory/indexes.ts';
import type { Fleet } from '../../fleet/repository/fleet.ts';
import { changeSetting } from '../../fleet/repository/settings.ts';
import { command } from './command.ts';
import { fleetEdit, fleetQuery } from './fleet-command.ts';

const agent = z.string();

async function listAllAgentDecisions(fleet: Fleet, name?: string): Promise<CheckedAgentDecision[]> {
  const decisions: CheckedAgentDecision[] = [];
  for (const each of name ? [await loadAgent(fleet, name)] : await loadAgents(fleet))
    decisions.push(...(await listAgentDecisions(fleet, each)));
  return decisions.sort((a, b) => b.time.localeCompare(a.time));
}

export const memoryCommands = {
  'memory.search': fleetQuery(
    { query: z.string().max(500), agent: agent.optional(), limit: z.number().int().min(1).max(200).default(20) },
    async (fleet, input) => ({ results: await searchFleet(fleet, input) }),
  ),

  'memory.briefing': fleetQuery(
    {
      agent,
      task: z.string().trim().min(1, 'The task is empty').max(1_000),
      budget: z
        .number('A budget is a number of characters, such as 4000')
        .int()
        .min(MIN_BRIEFING_BUDGET, `A budget is at least ${MIN_BRIEFING_BUDGET} characters`)
        .max(MAX_BRIEFING_BUDGET),
    },
    async (fleet, { task, budget, ...input }) => {
      const loaded = await loadAgent(fleet, input.agent);
      const work = await readAgentWork(fleet, loaded);
      const index = getAgentIndex(fleet, loaded, work, getNextMemoryView(fleet, loaded));
      const constraints = getPromptConstraints(fleet.files[CONSTRAINTS_FILE] ?? '', input.agent);
      return buildBriefing(task, budget, {
        constraints,
        work,
        now: fleet.context.now(),
        search: index.search.bind(index),
      });
    },
  ),

  /** Runs on the agent's machine after a compaction. Returns the text to put back into the session. */
  'memory.afterCompaction': command(
    z.object({ workspace: z.string(), task: z.string().optional(), isPrivate: z.boolean().default(true) }),
    async (context, { workspace, task, isPrivate }) => {
      const memory = AgentMemory.open(context, workspace);
      const { constraints } = await memory.loadSyncedState();
      const checkpoint = isPrivate && task !== undefined ? findCheckpoint(memory.work, task) : undefined;
      return { text: buildCompactionReminder(constraints, checkpoint) };
    },
  ),

  'memory.decisions': fleetQuery({ agent: agent.optional() }, async (fleet, input) => ({
    decisions: await listAllAgentDecisions(fleet, input.agent),
  })),

  'memory.shareDecision': fleetEdit({ id: z.string() }, async (fleet, { id }) => {
    const decision = (await listAllAgentDecisions(fleet)).find((each) => each.id === id);
    if (!decision)
      throw new StewardError('missing', `No decision has the id "${id}".`, '`steward decisions` lists them.');
    const { agent: by, task, time, isShared, supersedes } = decision;
    const remainingLines = (fleet.files[FLEET_DECISIONS_FILE] ?? '# Decisions\n')
      .split('\n')
      .filter((each) => !containsDecision(each, supersedes));
    const line = collapseSpaces(`- ${by} on “${task}”, ${time.slice(0, 10)}: ${formatAgentDecision(decision)}`);
    const edits = { [FLEET_DECISIONS_FILE]: appendLines(remainingLines.join('\n'), [line]) };
    if (!isShared) await fleet.commitUndoable(edits, `Share a decision of ${by}`);
    return { id, path: FLEET_DECISIONS_FILE };
  }),

  'memory.setSearched': fleetEdit(
    { agent, path: z.string().min(1), searched: z.boolean() },
    async (fleet, { path, searched, ...input }) => {
      const others = (getAgentConfig(fleet.config, input.agent).unsearched ?? []).filter((each) => each !== path);
      const unsearched = searched ? others : [...others, path];
      const subject = `${searched ? 'Let' : 'Do not let'} ${input.agent} search ${path}`;
      const value = unsearched.length > 0 ? unsearched : undefined;
      await changeSetting(fleet, ['agents', input.agent, 'unsearched'], value, subject);
      const names = buildSearchGroups(fleet, await loadAgent(fleet, input.agent), buildWorkLog([])).keys();
      return { agent: input.agent, unsearched, files: [...names].filter(createUnsearchedFilter([path])) };
    },
  ),
};
