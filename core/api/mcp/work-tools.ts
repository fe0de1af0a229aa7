// The tools with which an agent records its decisions, attempts and checkpoints.
import { z } from 'zod';
import { StewardError } from '../../../shared/base/errors.ts';
import { formatList, pluralize } from '../../../shared/base/text/format.ts';
import { shortHash } from '../../../shared/base/text/hash.ts';
import { HOUR_MS } from '../../../shared/base/text/time.ts';
import type { CitedEntry } from '../../../shared/documents/ledger/event.ts';
import { findRelevantConstraints } from '../../../shared/review/memory/briefing.ts';
import { findTaskAttempts, formatAgentDecision, formatAttempt } from '../../../shared/review/memory/work-log.ts';
import { DECISIONS_PSEUDO_PATH, getEntryId, hashFact } from '../../../shared/review/search/entry.ts';
import { appendToLedger, defineTool, listArgument, session, textArgument } from './tool.ts';

const MAX_INFERRED_EVIDENCE = 10;
const MAX_ATTEMPTS_SHOWN = 20;

const task = textArgument(300, 'A short name for the task. Use the same name each time');

const recordDecision = defineTool(
  'Record an important choice with its reasons, so that it does not have to be made again.',
  {
    task,
    decision: textArgument(1_000, 'What you decided'),
    reasoning: textArgument(4_000, 'Why'),
    evidence: listArgument('What it is based on: the ids of search results, or descriptions of other sources'),
    constraints: listArgument('The constraints that you checked'),
    supersedes: textArgument(40, 'The id of the decision that this one replaces').optional(),
  },
  async (conversation, input) => {
    const { context, memory, retrieved } = conversation;
    // A search result shows two ids for a decision: its own, and that of its text. Accept either.
    const supersedes = memory.work.decisions.find((each) => {
      const textId = getEntryId({ path: DECISIONS_PSEUDO_PATH, text: formatAgentDecision(each) });
      return input.supersedes === each.id || input.supersedes === textId;
    })?.id;
    if (input.supersedes && !supersedes)
      throw new StewardError(
        'missing',
        `No decision has the id "${input.supersedes}".`,
        'Search for it: its id comes after the word "decision".',
      );
    const findCitation = (id: string): CitedEntry | undefined => retrieved.get(id)?.cited ?? memory.findRetrieved(id);
    const citations = input.evidence
      .flatMap((text) => text.match(/\b[0-9a-f]{8}\b/g) ?? [])
      .flatMap((id) => findCitation(id) ?? []);
    const unknownIds = input.evidence.filter((text) => /^[0-9a-f]{8}$/.test(text) && !findCitation(text));
    const recent = [...retrieved.values()]
      .filter(({ time }) => context.now().getTime() - time < HOUR_MS)
      .slice(-MAX_INFERRED_EVIDENCE)
      .map(({ cited }) => cited)
      .toReversed();
    const { constraints } = await memory.loadSyncedState();
    const titles = findRelevantConstraints(constraints, `${input.task} ${input.decision}`).map(({ title }) => title);
    const id = shortHash(context.now(), process.pid, input).slice(0, 8);
    await appendToLedger(conversation, {
      kind: 'decision',
      id,
      ...input,
      supersedes,
      restsOn: citations.length > 0 ? citations.slice(0, 20) : recent,
      isInferred: citations.length === 0,
    });
    const uncheckedTitles = titles.filter(
      (title) => !input.constraints.some((each) => each.toLowerCase().includes(title.toLowerCase())),
    );
    const note = uncheckedTitles.length > 0 ? ` These constraints may apply to it: ${uncheckedTitles.join('; ')}.` : '';
    return `Recorded as decision ${id}.${note}${unknownIds.length > 0 ? ` No search returned ${formatList(unknownIds, 'or')}, so that is stored as plain text.` : ''}`;
  },
);

const recordAttempt = defineTool(
  'Record each attempt at a task, whether it failed or succeeded. It returns the earlier attempts.',
  {
    task,
    strategy: textArgument(1_000, 'What you tried'),
    result: z.enum(['failed', 'succeeded']),
    detail: textArgument(2_000, 'What happened').optional(),
    source: textArgument(300, 'The file, site or service that you relied on').optional(),
    session,
  },
  async (conversation, { session: kind, ...input }) => {
    const { memory, context } = conversation;
    const earlier = findTaskAttempts(memory.work, input.task, context.now()).slice(-MAX_ATTEMPTS_SHOWN);
    await appendToLedger(conversation, { kind: 'attempt', ...input });
    if (kind !== 'private') return 'Recorded.';
    const isRepeat =
      input.result === 'failed' &&
      earlier.some(({ strategy, result }) => result === 'failed' && hashFact(strategy) === hashFact(input.strategy));
    const lines = [
      earlier.length > 0
        ? `Recorded. ${pluralize(earlier.length, 'earlier attempt')} on this task:`
        : 'Recorded. There are no earlier attempts on this task.',
      ...earlier.map((attempt) => `- ${formatAttempt(attempt)}`),
      ...(isRepeat ? ['The same strategy has failed before. Try another, or ask for help.'] : []),
    ];
    return lines.join('\n');
  },
);

const checkpoint = defineTool(
  'Save your progress on a task at each milestone and before you stop, so that a new session can resume it.',
  {
    task,
    state: textArgument(4_000, 'Your progress so far'),
    intent: textArgument(1_000, 'The goal of the task').optional(),
    changes: listArgument('What you have changed'),
    decisions: listArgument('What you have decided'),
    next: listArgument('The next steps'),
  },
  async (conversation, input) => {
    await appendToLedger(conversation, { kind: 'checkpoint', ...input });
    return 'Saved. A briefing on this task starts from it.';
  },
);

export const workTools = { record_decision: recordDecision, record_attempt: recordAttempt, checkpoint };
