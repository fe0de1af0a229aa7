// The tools with which an agent looks things up.
import { z } from 'zod';
import type { Cited } from '../../../shared/documents/ledger/event.ts';
import { briefingFor, LEAST_BUDGET, MOST_BUDGET } from '../../../shared/review/memory/briefing.ts';
import { citedOf, foundLine, foundOf, type Found } from '../../../shared/review/memory/found.ts';
import { failingSources, workIn } from '../../../shared/review/memory/work.ts';
import { idOf } from '../../../shared/review/search/entry.ts';
import { withoutSecrets } from '../../platform/secrets/scan.ts';
import { session, tool, words, type Conversation } from './tool.ts';

const MOST_GIVEN = 500;

async function recordRetrieval(
  conversation: Conversation,
  name: 'search' | 'briefing',
  query: string,
  found: readonly Found[],
): Promise<void> {
  const { given, context, library } = conversation;
  const entries: Cited[] = [];
  // Mask secrets before the text is shortened, and compute the id afterwards: an id made from a secret could reveal it.
  for (const entry of await withoutSecrets(found)) entries.push(citedOf({ ...entry, id: idOf(entry) }));
  await library.membership.ledger.appendWhenPossible(context.now(), { kind: 'retrieval', tool: name, query, entries });
  // Store the best result last, because a decision that names no evidence is assumed to be based on the last few.
  for (const [at, cited] of [...entries.entries()].toReversed()) {
    const id = found[at]?.id ?? '';
    given.delete(id);
    given.set(id, { cited, time: context.now().getTime() });
  }
  for (const id of [...given.keys()].slice(0, -MOST_GIVEN)) given.delete(id);
}

const search = tool(
  'Look something up in your memory files, the shared files and past decisions, also what did not fit into your prompt.',
  { query: words(500, 'A question, or a few words'), limit: z.number().int().min(1).max(20).default(8), session },
  async (conversation, { query, limit, session: kind }) => {
    const { library, context } = conversation;
    const hits = (await library.searcher(kind === 'private'))(query, limit);
    const failing = failingSources(library.work, context.now());
    const found = hits.map(({ entry }) => foundOf(entry, kind === 'private' ? failing : new Map()));
    await recordRetrieval(conversation, 'search', query, found);
    return found.map((each) => `- ${foundLine(each)}`).join('\n') || 'Nothing was found. Try other words.';
  },
  true,
);

const briefing = tool(
  'Before you start or resume a task: its constraints, your last checkpoint, what was tried, decisions and knowledge.',
  {
    task: words(1_000, 'The task, in the same few words each time'),
    budget: z
      .number()
      .int()
      .min(LEAST_BUDGET)
      .max(MOST_BUDGET)
      .describe('The most characters to answer with, such as 4000'),
    session,
  },
  async (conversation, { task: given, budget, session: kind }) => {
    const { library, context } = conversation;
    const { constraints } = await library.synced();
    // This adds the failures that the hook has recorded since the last ledger entry.
    await library.membership.ledger.appendWhenPossible(context.now());
    const work = kind === 'private' ? library.work : workIn([]);
    const { text, entries } = briefingFor(given, budget, {
      constraints,
      work,
      now: context.now(),
      search: await library.searcher(kind === 'private'),
    });
    await recordRetrieval(conversation, 'briefing', given, entries);
    return text;
  },
  true,
);

export const memoryTools = { briefing, search };
