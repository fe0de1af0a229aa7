// What an agent should know before a task, in as many characters as it can spare.
import { count, listed } from '../../base/text/wording.ts';
import { MATCHERS, SEVERITIES, severityOf, type Rule } from '../../documents/constraints/constraint.ts';
import { EXAMPLE_PLACE } from '../../documents/preflight/examples.ts';
import { judge } from '../../documents/preflight/judge.ts';
import { plainName } from '../../runtimes/common/boot/host.ts';
import { CONSTRAINTS, ruleLine } from '../../sync/boot-block/block.ts';
import { DECISIONS, type Entry } from '../search/entry.ts';
import type { Hit } from '../search/index.ts';
import { synonymsOf, termsOf } from '../search/terms.ts';
import { foundLine, foundOf, type Found } from './found.ts';
import {
  attemptLine,
  attemptsOn,
  checkpointLines,
  checkpointOf,
  failingSources,
  recentAttempts,
  type Checkpoint,
  type Work,
} from './work.ts';

/** Below this there is no room even to say what was left out. */
export const LEAST_BUDGET = 200;
export const MOST_BUDGET = 100_000;

/** An entry that scores less than this share of the best is about something else. */
const RELEVANT = 0.3;
const MOST_ENTRIES = 30;

const PARTS = {
  constraints: ['Constraints', 'constraint'],
  checkpoint: ['Last checkpoint', 'checkpoint line'],
  attempts: ['Already tried', 'attempt'],
  decisions: ['Decisions', 'decision'],
  knowledge: ['Knowledge', 'entry', 'entries'],
} as const;
type Part = keyof typeof PARTS;

interface Item {
  readonly part: Part;
  readonly line: string;
  /** What it comes down to, where there is no room for all of it. */
  readonly short?: string;
  readonly found?: Found;
}

export interface Briefing {
  readonly text: string;
  readonly entries: readonly Found[];
  readonly leftOut: Readonly<Partial<Record<Part, number>>>;
}

export interface Sources {
  /** This agent's. One with a mistake in it has no matchers here. */
  readonly constraints: readonly Rule[];
  readonly work: Work;
  readonly now: Date;
  search(query: string, most: number): Hit<Entry>[];
}

/** Those that the task's words break or speak of, the gravest first. */
export function constraintsFor(constraints: readonly Rule[], task: string): Rule[] {
  const broken = new Set(
    judge(constraints, { words: task, command: task }, EXAMPLE_PLACE).matches.map(({ rule }) => rule),
  );
  const terms = [...new Set(termsOf(task))];
  const sharedWith = (rule: Rule): number => {
    const [named, reason] = [
      [rule.title, ...MATCHERS.flatMap((matcher) => (matcher === 'pattern' ? [] : rule[matcher]))],
      [rule.reason],
    ].map((texts) => new Set(termsOf(texts.join(' '))));
    const has = (own: Set<string> | undefined, term: string): boolean =>
      [term, ...synonymsOf(term)].some((each) => own?.has(each));
    return terms.reduce((sum, term) => sum + (has(named, term) ? 1 : has(reason, term) ? 0.5 : 0), 0);
  };
  return constraints
    .map((rule) => ({ rule, relevance: sharedWith(rule) }))
    .filter(({ rule, relevance }) => broken.has(rule) || relevance >= 1)
    .toSorted(
      (a, b) =>
        Number(broken.has(b.rule)) - Number(broken.has(a.rule)) ||
        SEVERITIES.indexOf(severityOf(b.rule)) - SEVERITIES.indexOf(severityOf(a.rule)) ||
        b.relevance - a.relevance,
    )
    .map(({ rule }) => rule);
}

const constraintItems = (constraints: readonly Rule[]): Item[] =>
  constraints.map((rule) => ({ part: 'constraints', line: ruleLine(rule, true), short: ruleLine(rule, false) }));

const checkpointItems = (checkpoint: Checkpoint | undefined): Item[] =>
  (checkpoint ? checkpointLines(checkpoint) : []).map((line) => ({ part: 'checkpoint', line: `- ${line}` }));

function itemsFor(task: string, sources: Sources): Item[] {
  const { constraints, work, now } = sources;
  const own = attemptsOn(work, task, now).toReversed();
  // A hook knows no task, so a failed tool call counts where it has the task's words.
  const terms = new Set(termsOf(task));
  const calls = recentAttempts(work, now).filter(
    (each) => each.task === '' && termsOf(each.strategy).some((term) => terms.has(term)),
  );
  const attempts = [
    ...own.filter(({ result }) => result === 'failed'),
    ...own.filter(({ result }) => result !== 'failed'),
    ...calls.slice(-5).toReversed(),
  ];

  const hits = sources
    .search(task, MOST_ENTRIES)
    .filter(({ entry }) => entry.status !== 'superseded' && plainName(entry.path) !== CONSTRAINTS);
  const failing = failingSources(work, now);
  const entries = hits
    .filter(({ score }) => score >= RELEVANT * (hits[0]?.score ?? 0))
    .map(({ entry }) => foundOf(entry, failing))
    .map((found): Item => ({
      part: found.path === DECISIONS ? 'decisions' : 'knowledge',
      line: `- ${foundLine(found)}`,
      found,
    }));
  return [
    ...constraintItems(constraintsFor(constraints, task)),
    ...checkpointItems(checkpointOf(work, task)),
    ...[...new Set(attempts.map(attemptLine))].map((line): Item => ({ part: 'attempts', line: `- ${line}` })),
    ...entries.filter(({ part }) => part === 'decisions'),
    ...entries.filter(({ part }) => part === 'knowledge'),
  ];
}

function briefingWith(all: readonly Item[], taken: readonly Item[]): Briefing {
  const parts = Object.keys(PARTS) as Part[];
  const linesOf = (items: readonly Item[], part: Part): string[] =>
    items.flatMap((item) => (item.part === part ? item.line : []));
  const missing = parts
    .map((part) => [part, linesOf(all, part).length - linesOf(taken, part).length] as const)
    .filter(([, number]) => number > 0);
  const sections = parts.flatMap((part) =>
    linesOf(taken, part).length > 0 ? [`## ${PARTS[part][0]}`, ...linesOf(taken, part)].join('\n') : [],
  );
  const reasons = taken.filter((item) => !all.includes(item)).length;
  const counts = [
    ...missing.map(([part, number]) => count(number, PARTS[part][1], PARTS[part].at(2))),
    ...(reasons > 0 ? [count(reasons, 'reason')] : []),
  ];
  const note = `Left out for room: ${listed(counts)}. A briefing with a larger budget has more.`;
  return {
    text: [...sections, ...(counts.length > 0 ? [note] : [])].join('\n\n') || 'Nothing is known about this task.',
    entries: taken.flatMap(({ found }) => found ?? []),
    leftOut: Object.fromEntries(missing),
  };
}

/** No line is cut short. Nothing takes the room of a constraint or of a checkpoint's state, since the rest would mislead without it. */
function fitted(all: readonly Item[], budget: number): Briefing {
  const whole = briefingWith(all, all);
  if (whole.text.length <= budget) return whole;
  const taken: Item[] = [];
  const fits = (...more: Item[]): boolean => briefingWith(all, [...taken, ...more]).text.length <= budget;
  const hasRoomForReasons = fits(...all.filter(({ part }) => part === 'constraints'));
  for (const item of all) {
    const told = item.short && item.short !== item.line && !hasRoomForReasons ? { ...item, line: item.short } : item;
    if (fits(told)) taken.push(told);
    else if (item.part === 'constraints' || item === all.find(({ part }) => part === 'checkpoint')) break;
  }
  return briefingWith(all, taken);
}

export const briefingFor = (task: string, budget: number, sources: Sources): Briefing =>
  fitted(itemsFor(task, sources), budget);

/** Runtimes cut a hook's words, or move them to a file, from about 10,000 characters. */
const HAND_BACK_BUDGET = 8_000;

/** What a compaction may have lost. Half the room is the checkpoint's, since the constraints are in the boot block too. */
export function handBack(constraints: readonly Rule[], checkpoint: Checkpoint | undefined): string | undefined {
  const parts = [constraintItems(constraints), checkpointItems(checkpoint)].filter(({ length }) => length > 0);
  if (parts.length === 0) return undefined;
  const texts = parts.map((items) => fitted(items, HAND_BACK_BUDGET / parts.length).text);
  return ['Your conversation was compacted. Steward hands this back, and its briefing tool has more.', ...texts].join(
    '\n\n',
  );
}
