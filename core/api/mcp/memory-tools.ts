// The tools with which an agent looks things up.
import { z } from 'zod';
import type { CitedEntry } from '../../../shared/documents/ledger/event.ts';
import {
  buildBriefing,
  getRoomForReasons,
  MAX_BRIEFING_BUDGET,
  MIN_BRIEFING_BUDGET,
} from '../../../shared/review/memory/briefing.ts';
import {
  formatMemoryResult,
  toCitation,
  toMemoryResult,
  type MemoryResult,
} from '../../../shared/review/memory/search-result.ts';
import { buildWorkLog, findFailingSources } from '../../../shared/review/memory/work-log.ts';
import { getEntryId } from '../../../shared/review/search/entry.ts';
import { ReasonQueue } from '../../agent/hook/reason-queue.ts';
import { maskSecrets } from '../../platform/secrets/scan.ts';
import { defineTool, session, textArgument, type McpConversation } from './tool.ts';

const MAX_RETRIEVED_ENTRIES = 500;

async function recordRetrieval(
  conversation: McpConversation,
  name: 'search' | 'briefing',
  query: string,
  results: readonly MemoryResult[],
): Promise<void> {
  const { retrieved, context, memory } = conversation;
  const entries: CitedEntry[] = [];
  // Mask secrets before the text is shortened, and compute the id afterwards: an id made from a secret could reveal it.
  for (const entry of await maskSecrets(results)) entries.push(toCitation({ ...entry, id: getEntryId(entry) }));
  await memory.workspaceState.ledger.appendWhenPossible(context.now(), {
    kind: 'retrieval',
    tool: name,
    query,
    entries,
  });
  // Store the best result last, because a decision that names no evidence is assumed to be based on the last few.
  for (const [at, cited] of [...entries.entries()].toReversed()) {
    const id = results[at]?.id ?? '';
    retrieved.delete(id);
    retrieved.set(id, { cited, time: context.now().getTime() });
  }
  for (const id of [...retrieved.keys()].slice(0, -MAX_RETRIEVED_ENTRIES)) retrieved.delete(id);
}

const searchTool = defineTool(
  'Search your memory files, the shared files and past decisions, including text that did not fit into your prompt.',
  {
    query: textArgument(500, 'A question, or a few words'),
    limit: z.number().int().min(1).max(20).default(8),
    session,
  },
  async (conversation, { query, limit, session: kind }) => {
    const { memory, context } = conversation;
    const hits = (await memory.createSearcher(kind === 'private'))(query, limit);
    const failingSources = findFailingSources(memory.work, context.now());
    const results = hits.map(({ entry }) => toMemoryResult(entry, kind === 'private' ? failingSources : new Map()));
    await recordRetrieval(conversation, 'search', query, results);
    return results.map((each) => `- ${formatMemoryResult(each)}`).join('\n') || 'Nothing was found. Try other words.';
  },
  true,
);

const briefingTool = defineTool(
  'Call this before you start or resume a task. It returns constraints, your last checkpoint, attempts, decisions and knowledge.',
  {
    task: textArgument(1_000, 'A short name for the task. Use the same name each time'),
    budget: z
      .number()
      .int()
      .min(MIN_BRIEFING_BUDGET)
      .max(MAX_BRIEFING_BUDGET)
      .describe('The maximum length of the answer in characters, such as 4000'),
    session: session
      .unwrap()
      .optional()
      .describe('"private" in your main session with your owner. "group" if anyone else can read the answer'),
  },
  async (conversation, { task, budget, session: statedKind }) => {
    const kind = statedKind ?? 'private';
    const { memory, context } = conversation;
    const { constraints } = await memory.loadSyncedState();
    // This adds the failures that the hook has recorded since the last ledger entry.
    await memory.workspaceState.ledger.appendWhenPossible(context.now());
    const work = kind === 'private' ? memory.work : buildWorkLog([]);
    const search = await memory.createSearcher(kind === 'private');
    const queue = new ReasonQueue(memory.workspaceState.spool, context.now());
    // A reason is given only once, so the session must be known to be private, not only assumed to be.
    const isKnownPrivate = kind === 'private' && (queue.isBriefingCallerPrivate(task) ?? statedKind === 'private');
    const reasons = isKnownPrivate ? queue.claim('briefing', getRoomForReasons(constraints, task, budget)) : undefined;
    const opening = reasons ? `${reasons.text}\n\n` : '';
    const { text, entries } = buildBriefing(task, budget - opening.length, {
      constraints,
      work,
      now: context.now(),
      search,
    });
    await recordRetrieval(conversation, 'briefing', task, entries);
    queue.confirm(reasons?.ids ?? [], 'briefing');
    return opening + text;
  },
  true,
);

export const memoryTools = { briefing: briefingTool, search: searchTool };
