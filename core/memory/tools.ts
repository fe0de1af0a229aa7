// The tools with which an agent looks things up, and writes back.
import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { StewardError } from '../../shared/errors.ts';
import { Kin } from '../../shared/flags/kin.ts';
import type { Cited, LedgerEvent } from '../../shared/ledger/event.ts';
import { briefingFor, constraintsFor, LEAST_BUDGET, MOST_BUDGET } from '../../shared/memory/briefing.ts';
import { citedOf, foundLine, foundOf, type Found } from '../../shared/memory/found.ts';
import { attemptLine, attemptsOn, decisionText, failingSources, workIn } from '../../shared/memory/work.ts';
import { DECISIONS, entriesIn, factOf, hasWords, idOf, noted, withoutNote } from '../../shared/search/entry.ts';
import { shortHash } from '../../shared/text/hash.ts';
import { appended } from '../../shared/text/markdown.ts';
import { HOUR_MS } from '../../shared/text/time.ts';
import { count, listed } from '../../shared/text/wording.ts';
import { todayOf } from '../context.ts';
import { placeIn, readText } from '../disk/folder.ts';
import { list, session, tool, words, type Conversation } from '../mcp/tool.ts';
import { preflight } from '../preflight/commands.ts';
import { secretsIn, withoutSecrets } from '../secrets/scan.ts';
import { locate } from '../sync/places.ts';

/** No runtime loads or guards a file of this name, and at a workspace's top it is reviewed, where memory/ is only logged. */
const REMEMBERED = 'remembered.md';
const MOST_GIVEN = 500;
const MOST_INFERRED = 10;
const MOST_ATTEMPTS = 20;

const task = words(300, 'The task, in the same few words each time');

const record = ({ context, library }: Conversation, event: LedgerEvent): Promise<void> =>
  library.membership.ledger.append(context.now(), event);

/** Nothing is told that has no receipt. */
async function recordRetrieval(
  conversation: Conversation,
  name: 'search' | 'briefing',
  query: string,
  found: readonly Found[],
): Promise<void> {
  const { given, context } = conversation;
  const entries: Cited[] = [];
  // Masked whole, before it is cut short. An id that was made from a secret could give that away.
  for (const entry of await withoutSecrets(found)) entries.push(citedOf({ ...entry, id: idOf(entry) }));
  await record(conversation, { kind: 'retrieval', tool: name, query, entries });
  // The best last, since a decision that names no evidence is taken to rest on the last few.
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
    // For the failures that the hook has noted since the last entry.
    await library.membership.ledger.append(context.now());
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

const check = tool(
  'Before a risky action: check it against your constraints. Give a command, a path that you would write, or the action in words.',
  {
    command: words(100_000, 'A shell command').optional(),
    path: words(4_000, 'A file').optional(),
    action: words(2_000, 'What you mean to do').optional(),
  },
  async ({ context, library }, { command, path: file, action }) => {
    if (!command && !file && !action)
      throw new StewardError('invalid', 'There is no action to check.', 'Give "command", "path" or "action".');
    const result = await preflight(context, {
      workspace: library.membership.workspace,
      command,
      action,
      paths: file ? [file] : [],
    });
    const lines = result.constraints.map(({ title, reason, severity }) => `- ${title} (${severity}). ${reason}`.trim());
    return [`Verdict: ${result.verdict}.`, ...lines, result.failure ?? ''].join('\n').trim();
  },
  true,
);

const remember = tool(
  'Keep one lasting fact. Your steward reviews it, and until then search finds it as unreviewed.',
  {
    text: words(2_000, 'The fact, so that it makes sense by itself').refine(hasWords, 'It has no words'),
    source: words(300, 'Where it is from').optional(),
    confidence: z.union([z.number().min(0).max(1), z.enum(['low', 'medium', 'high'])]).optional(),
    session,
  },
  async ({ context, library }, { text, source, confidence, session: kind }) => {
    const [secret] = await secretsIn(`${text}\n${source ?? ''}`);
    if (secret)
      throw new StewardError(
        'refused',
        `That holds what looks like ${secret.kind}.`,
        'Note where it is kept, and not the secret itself.',
      );
    const line = noted(text.replace(/^\s*[-*+]\s+/, ''), todayOf(context), [
      ...(source ? [`source: ${source}`] : []),
      ...(confidence === undefined ? [] : [`confidence: ${confidence}`]),
    ]);

    return library.membership.ledger.locked(async () => {
      const { rejected, profile, places } = await library.synced();
      const name = `${profile.rooted ? '@home/' : ''}${REMEMBERED}`;
      const [file, before = ''] = [placeIn(...locate(places, name)), readText(...locate(places, name))];
      const near = (await library.searcher(true))(text, 20)
        .map(({ entry }) => entry)
        .filter(({ status }) => status !== 'superseded');
      const twin = [...near, ...entriesIn({ path: name, text: before, approved: undefined, rejected })].find(
        (entry) => factOf(entry.text) === factOf(line),
      );
      const rejection = rejected.get(factOf(line));
      // A group is not told what private memory holds, or why the steward turned something down.
      if (kind !== 'private' && (twin ?? rejection)) return 'There is no need to note that.';
      if (twin?.status === 'approved') return `That is known already, in ${twin.path}: ${twin.text}`;
      if (twin) return `That is noted already, in ${twin.path}, and waits for review: ${twin.text}`;
      if (rejection) {
        const why = rejection.reason ? `The reason: ${rejection.reason}` : 'No reason was given.';
        return `Your steward rejected that on ${rejection.time.slice(0, 10)}, so it was not added. ${why}`;
      }
      fs.mkdirSync(path.dirname(file), { recursive: true });
      fs.appendFileSync(file, appended(before || '# Remembered\n', [`- ${line}`]).slice(before.length), {
        flush: true,
      });
      // The same words in another order can be a correction, so that is noted all the same.
      const like =
        kind === 'private' &&
        new Kin(near.map((entry) => ({ ...entry, text: withoutNote(entry.text) }))).duplicateOf(text);
      return `Noted in ${REMEMBERED}. It waits for your steward’s review.${like ? ` ${like.path} has something like it: ${like.text}` : ''}`;
    });
  },
);

const recordDecision = tool(
  'Once you have made a choice that matters: keep it with its reasons, so that it is not made over again.',
  {
    task,
    decision: words(1_000, 'What you decided'),
    reasoning: words(4_000, 'Why'),
    evidence: list('What it rests on: the ids of search results, or other sources in words'),
    constraints: list('The constraints that you checked'),
    supersedes: words(40, 'The id of the decision that this one replaces').optional(),
  },
  async (conversation, input) => {
    const { context, library, given } = conversation;
    // A search shows a decision's own id, and one for its text. Either will do.
    const supersedes = library.work.decisions.find((each) =>
      [each.id, idOf({ path: DECISIONS, text: decisionText(each) })].includes(input.supersedes ?? ''),
    )?.id;
    if (input.supersedes && !supersedes)
      throw new StewardError(
        'missing',
        `No decision has the id "${input.supersedes}".`,
        'Search for it: its id stands after the word "decision".',
      );
    const citedBy = (id: string): Cited | undefined => given.get(id)?.cited ?? library.retrieved(id);
    const named = input.evidence
      .flatMap((text) => text.match(/\b[0-9a-f]{8}\b/g) ?? [])
      .flatMap((id) => citedBy(id) ?? []);
    const unknown = input.evidence.filter((text) => /^[0-9a-f]{8}$/.test(text) && !citedBy(text));
    const lately = [...given.values()]
      .filter(({ time }) => context.now().getTime() - time < HOUR_MS)
      .slice(-MOST_INFERRED)
      .map(({ cited }) => cited)
      .toReversed();
    const applying = constraintsFor((await library.synced()).constraints, `${input.task} ${input.decision}`).map(
      ({ title }) => title,
    );
    const id = shortHash(context.now(), process.pid, input).slice(0, 8);
    await record(conversation, {
      kind: 'decision',
      id,
      ...input,
      supersedes,
      restsOn: named.length > 0 ? named.slice(0, 20) : lately,
      isInferred: named.length === 0,
    });
    const unchecked = applying.filter(
      (title) => !input.constraints.some((each) => each.toLowerCase().includes(title.toLowerCase())),
    );
    const note = unchecked.length > 0 ? ` These constraints may bear on it: ${unchecked.join('; ')}.` : '';
    return `Recorded as decision ${id}.${note}${unknown.length > 0 ? ` No search gave you ${listed(unknown, 'or')}, so that is kept as words.` : ''}`;
  },
);

const recordAttempt = tool(
  'After each try at a task, whether it failed or succeeded. It answers with what was tried before.',
  {
    task,
    strategy: words(1_000, 'What you tried'),
    result: z.enum(['failed', 'succeeded']),
    detail: words(2_000, 'What happened').optional(),
    source: words(300, 'The file, site or service that you relied on').optional(),
    session,
  },
  async (conversation, { session: kind, ...input }) => {
    const { library, context } = conversation;
    const earlier = attemptsOn(library.work, input.task, context.now()).slice(-MOST_ATTEMPTS);
    await record(conversation, { kind: 'attempt', ...input });
    if (kind !== 'private') return 'Recorded.';
    const isRepeat =
      input.result === 'failed' &&
      earlier.some(({ strategy, result }) => result === 'failed' && factOf(strategy) === factOf(input.strategy));
    const lines = [
      earlier.length > 0
        ? `Recorded. ${count(earlier.length, 'earlier attempt')} on this task:`
        : 'Recorded. Nothing else is known to have been tried on this task.',
      ...earlier.map((attempt) => `- ${attemptLine(attempt)}`),
      ...(isRepeat ? ['This very strategy has failed before. Try another, or ask for help.'] : []),
    ];
    return lines.join('\n');
  },
);

const checkpoint = tool(
  'At a milestone, and before you stop: keep where a task stands, so that a fresh start can resume it.',
  {
    task,
    state: words(4_000, 'Where it stands'),
    intent: words(1_000, 'What it is for').optional(),
    changes: list('What you have changed'),
    decisions: list('What you have decided'),
    next: list('The next steps'),
  },
  async (conversation, input) => {
    await record(conversation, { kind: 'checkpoint', ...input });
    return 'Saved. A briefing on this task starts from it.';
  },
);

export const memoryTools = {
  briefing,
  search,
  preflight: check,
  remember,
  record_decision: recordDecision,
  record_attempt: recordAttempt,
  checkpoint,
};
