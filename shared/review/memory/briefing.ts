// Builds a briefing: what an agent should know before a task, within a budget of characters.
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

/** A smaller budget has no room even for the note on what was left out. */
export const LEAST_BUDGET = 200;
export const MOST_BUDGET = 100_000;

/** An entry that scores less than this fraction of the best score is not relevant. */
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
  /** A shorter form, for when the whole line does not fit. */
  readonly short?: string;
  readonly found?: Found;
}

export interface Briefing {
  readonly text: string;
  readonly entries: readonly Found[];
  readonly leftOut: Readonly<Partial<Record<Part, number>>>;
}

export interface Sources {
  /** This agent's constraints. An invalid constraint has no matchers here. */
  readonly constraints: readonly Rule[];
  readonly work: Work;
  readonly now: Date;
  search(query: string, most: number): Hit<Entry>[];
}

/** The constraints that the task's text breaks or mentions, most severe first. */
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
  // The hook does not know the task, so a failed tool call is included if it shares a word with the task.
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

/** Drops whole lines only. If a constraint or the checkpoint's state does not fit, stop: the rest would mislead. */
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

/** Runtimes truncate a hook's output, or move it to a file, from about 10,000 characters. */
const HAND_BACK_BUDGET = 8_000;

/** Repeats what a compaction may have lost. The checkpoint gets half, since the boot block also has the constraints. */
export function handBack(constraints: readonly Rule[], checkpoint: Checkpoint | undefined): string | undefined {
  const parts = [constraintItems(constraints), checkpointItems(checkpoint)].filter(({ length }) => length > 0);
  if (parts.length === 0) return undefined;
  const texts = parts.map((items) => fitted(items, HAND_BACK_BUDGET / parts.length).text);
  return ['Your conversation was compacted. Steward hands this back, and its briefing tool has more.', ...texts].join(
    '\n\n',
  );
}
