// Builds a briefing: what an agent should know before a task, within a budget of characters.
import { formatList, pluralize } from '../../base/text/format.ts';
import { getSeverity, MATCHERS, SEVERITIES, type BaseConstraint } from '../../documents/constraints/constraint.ts';
import { evaluateAction } from '../../documents/preflight/evaluate.ts';
import { EXAMPLE_LOCATION } from '../../documents/preflight/examples.ts';
import { stripHomePrefix } from '../../runtimes/common/boot/host.ts';
import { CONSTRAINTS, formatConstraintLine } from '../../sync/boot-block/block.ts';
import { MAX_MESSAGE_LENGTH } from '../../sync/boot-block/reason-message.ts';
import { DECISIONS_PSEUDO_PATH, type SearchEntry } from '../search/entry.ts';
import type { SearchHit } from '../search/search-index.ts';
import { getSearchTerms, getSynonyms } from '../search/terms.ts';
import { formatMemoryResult, toMemoryResult, type MemoryResult } from './search-result.ts';
import {
  findCheckpoint,
  findFailingSources,
  findTaskAttempts,
  formatAttempt,
  formatCheckpoint,
  getRecentAttempts,
  type Checkpoint,
  type WorkLog,
} from './work-log.ts';

/** A smaller budget has no room even for the note on what was left out. */
export const MIN_BRIEFING_BUDGET = 200;
export const MAX_BRIEFING_BUDGET = 100_000;

/** An entry that scores less than this fraction of the best score is not relevant. */
const MIN_RELATIVE_SCORE = 0.3;
const MAX_ENTRIES = 30;

const SECTIONS = {
  constraints: ['Constraints', 'constraint'],
  checkpoint: ['Last checkpoint', 'checkpoint line'],
  attempts: ['Already tried', 'attempt'],
  decisions: ['Decisions', 'decision'],
  knowledge: ['Knowledge', 'entry', 'entries'],
} as const;
type Section = keyof typeof SECTIONS;

interface BriefingItem {
  readonly part: Section;
  readonly line: string;
  /** A shorter form, for when the whole line does not fit. */
  readonly short?: string;
  readonly result?: MemoryResult;
}

export interface Briefing {
  readonly text: string;
  readonly entries: readonly MemoryResult[];
  readonly leftOut: Readonly<Partial<Record<Section, number>>>;
}

export interface BriefingSources {
  /** This agent's constraints. An invalid constraint has no matchers here. */
  readonly constraints: readonly BaseConstraint[];
  readonly work: WorkLog;
  readonly now: Date;
  search(query: string, limit: number): SearchHit<SearchEntry>[];
}

/** The constraints that the task's text breaks or mentions, most severe first. */
export function findRelevantConstraints(constraints: readonly BaseConstraint[], task: string): BaseConstraint[] {
  const broken = new Set(
    evaluateAction(constraints, { words: task, command: task }, EXAMPLE_LOCATION).matches.map(
      ({ constraint }) => constraint,
    ),
  );
  const terms = [...new Set(getSearchTerms(task))];
  const scoreRelevance = (constraint: BaseConstraint): number => {
    const targets = MATCHERS.flatMap((matcher) => (matcher === 'pattern' ? [] : constraint[matcher]));
    const titleTerms = new Set(getSearchTerms([constraint.title, ...targets].join(' ')));
    const reasonTerms = new Set(getSearchTerms(constraint.reason));
    const has = (own: Set<string>, term: string): boolean => [term, ...getSynonyms(term)].some((each) => own.has(each));
    return terms.reduce((sum, term) => sum + (has(titleTerms, term) ? 1 : has(reasonTerms, term) ? 0.5 : 0), 0);
  };
  return constraints
    .map((constraint) => ({ constraint, relevance: scoreRelevance(constraint) }))
    .filter(({ constraint, relevance }) => broken.has(constraint) || relevance >= 1)
    .toSorted(
      (a, b) =>
        Number(broken.has(b.constraint)) - Number(broken.has(a.constraint)) ||
        SEVERITIES.indexOf(getSeverity(b.constraint)) - SEVERITIES.indexOf(getSeverity(a.constraint)) ||
        b.relevance - a.relevance,
    )
    .map(({ constraint }) => constraint);
}

const toConstraintItems = (constraints: readonly BaseConstraint[]): BriefingItem[] =>
  constraints.map((each) => ({
    part: 'constraints',
    line: formatConstraintLine(each, true),
    short: formatConstraintLine(each),
  }));

const toCheckpointItems = (checkpoint: Checkpoint | undefined): BriefingItem[] =>
  (checkpoint ? formatCheckpoint(checkpoint) : []).map((line) => ({ part: 'checkpoint', line: `- ${line}` }));

function collectItems(task: string, sources: BriefingSources): BriefingItem[] {
  const { constraints, work, now } = sources;
  const own = findTaskAttempts(work, task, now).toReversed();
  // The hook does not know the task, so a failed tool call is included if it shares a word with the task.
  const terms = new Set(getSearchTerms(task));
  const calls = getRecentAttempts(work, now).filter(
    (each) => each.task === '' && getSearchTerms(each.strategy).some((term) => terms.has(term)),
  );
  const attempts = [
    ...own.filter(({ result }) => result === 'failed'),
    ...own.filter(({ result }) => result !== 'failed'),
    ...calls.slice(-5).toReversed(),
  ];

  const hits = sources
    .search(task, MAX_ENTRIES)
    .filter(({ entry }) => entry.status !== 'superseded' && stripHomePrefix(entry.path) !== CONSTRAINTS);
  const failureCounts = findFailingSources(work, now);
  const entries = hits
    .filter(({ score }) => score >= MIN_RELATIVE_SCORE * (hits[0]?.score ?? 0))
    .map(({ entry }) => toMemoryResult(entry, failureCounts))
    .map((result): BriefingItem => ({
      part: result.path === DECISIONS_PSEUDO_PATH ? 'decisions' : 'knowledge',
      line: `- ${formatMemoryResult(result)}`,
      result,
    }));
  return [
    ...toConstraintItems(findRelevantConstraints(constraints, task)),
    ...toCheckpointItems(findCheckpoint(work, task)),
    ...[...new Set(attempts.map(formatAttempt))].map((line): BriefingItem => ({ part: 'attempts', line: `- ${line}` })),
    ...entries.filter(({ part }) => part === 'decisions'),
    ...entries.filter(({ part }) => part === 'knowledge'),
  ];
}

function renderBriefing(all: readonly BriefingItem[], included: readonly BriefingItem[]): Briefing {
  const parts = Object.keys(SECTIONS) as Section[];
  const getLines = (items: readonly BriefingItem[], part: Section): string[] =>
    items.flatMap((item) => (item.part === part ? item.line : []));
  const missing = parts
    .map((part) => [part, getLines(all, part).length - getLines(included, part).length] as const)
    .filter(([, number]) => number > 0);
  const sections = parts.flatMap((part) =>
    getLines(included, part).length > 0 ? [`## ${SECTIONS[part][0]}`, ...getLines(included, part)].join('\n') : [],
  );
  const omittedReasons = included.filter((item) => !all.includes(item)).length;
  const counts = [
    ...missing.map(([part, number]) => pluralize(number, SECTIONS[part][1], SECTIONS[part].at(2))),
    ...(omittedReasons > 0 ? [pluralize(omittedReasons, 'reason')] : []),
  ];
  const note = `Left out to fit the budget: ${formatList(counts)}. A larger budget would show more.`;
  return {
    text: [...sections, ...(counts.length > 0 ? [note] : [])].join('\n\n') || 'Nothing is known about this task.',
    entries: included.flatMap(({ result }) => result ?? []),
    leftOut: Object.fromEntries(missing),
  };
}

/** Drops whole lines only. If a constraint or the checkpoint's state does not fit, stop: the rest would mislead. */
function fitToBudget(all: readonly BriefingItem[], budget: number): Briefing {
  const whole = renderBriefing(all, all);
  if (whole.text.length <= budget) return whole;
  const included: BriefingItem[] = [];
  const fits = (...more: BriefingItem[]): boolean => renderBriefing(all, [...included, ...more]).text.length <= budget;
  const hasRoomForReasons = fits(...all.filter(({ part }) => part === 'constraints'));
  for (const item of all) {
    const chosen = item.short && item.short !== item.line && !hasRoomForReasons ? { ...item, line: item.short } : item;
    if (fits(chosen)) included.push(chosen);
    else if (item.part === 'constraints' || item === all.find(({ part }) => part === 'checkpoint')) break;
  }
  return renderBriefing(all, included);
}

export const buildBriefing = (task: string, budget: number, sources: BriefingSources): Briefing =>
  fitToBudget(collectItems(task, sources), budget);

/** The steward's reasons get at most half of a briefing, and never the room that its constraints need. */
export function getRoomForReasons(constraints: readonly BaseConstraint[], task: string, budget: number): number {
  const items = toConstraintItems(findRelevantConstraints(constraints, task));
  const reserved = renderBriefing(items, items).text.length + MIN_BRIEFING_BUDGET;
  return Math.min(MAX_MESSAGE_LENGTH, budget / 2, budget - reserved);
}

/** Runtimes truncate a hook's output, or move it to a file, from about 10,000 characters. */
const COMPACTION_BUDGET = 8_000;

/** Repeats what a compaction may have lost. Constraints get only half of the room, as the boot block also has them. */
export function buildCompactionReminder(
  constraints: readonly BaseConstraint[],
  checkpoint: Checkpoint | undefined,
): string | undefined {
  const parts = [toConstraintItems(constraints), toCheckpointItems(checkpoint)].filter(({ length }) => length > 0);
  if (parts.length === 0) return undefined;
  const texts = parts.map((items) => fitToBudget(items, COMPACTION_BUDGET / parts.length).text);
  const intro = 'Your conversation was compacted. Here is a reminder from Steward. Its briefing tool has more.';
  return [intro, ...texts].join('\n\n');
}
