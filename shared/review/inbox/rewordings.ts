// The merge pairs only lines that are very alike, because a wrong pair there causes a conflict. In the inbox a wrong
// pair costs little, so a removal and an addition are also shown as one change if they are about the same thing.
import { stemmer } from 'stemmer';
import { groupBy } from '../../base/collections.ts';
import { assertDefined } from '../../base/errors.ts';
import { stripLineMarker } from '../../base/text/markdown.ts';
import { needsOwner } from '../../base/text/units.ts';
import { getWordSet } from '../../base/text/words.ts';
import { getRowUnit, type MergeRow, type TextMerge } from '../../sync/merge/rows.ts';

type Rows = readonly MergeRow[];

const MIN_SCORE_UNDER_SAME_OWNER = 0.5;
const MIN_SCORE_ELSEWHERE = 0.75;
/** More pairs than this would slow the inbox down. They come from a file that was rewritten, not reworded. */
const MAX_PAIRS = 20_000;
const MAX_SHORT_RULE_WORDS = 3;
const SUBJECT_TERMS = 4;

/** Words that say how strongly a rule holds, or nothing at all. What remains is the rule's subject. */
const IGNORED_WORDS = new Set(
  `a an the and or but if of to in on at by for from with without before after is are was were be been do does don t s it its
  this that you your i we me my they them always never not no only must should may can cannot will please avoid first any all
  не нет и в на с без всегда никогда нельзя можно нужно 항상 절대 절대로 반드시 꼭 안 못 금지 허용 말 것
  不 别 要 必 须 禁 止 允 许 可 以 的 了 请 总 是 永 远 绝 对 の を に は が で と す る し て な い く だ さ ま せ ん`.split(
    /\s+/,
  ),
);

/** Korean and Russian words change at their end. */
function getStem(word: string): string {
  if (/\p{sc=Hangul}/u.test(word)) return word.replace(/(?<=.)[은는이가을를에로도]$/, '').slice(0, 2);
  return /\p{sc=Cyrillic}/u.test(word) ? word.slice(0, 5) : stemmer(word);
}

interface Candidate {
  readonly rows: Rows;
  readonly text: string;
  readonly terms: ReadonlySet<string>;
  /** The label before a colon, or the first word of a very short rule: "Tone: formal", "Be brief". */
  readonly opening: string | undefined;
  /** The first terms of a longer text. A rule often keeps them while its conditions are rewritten. */
  readonly subject: string | undefined;
  readonly ownerId: number | undefined;
  readonly needsOwner: boolean;
}

function createCandidate({ lineIds }: TextMerge, rows: Rows): Candidate {
  const first = assertDefined(rows[0]);
  const unit = getRowUnit(first);
  const text = rows.map((row) => stripLineMarker(row.text)).join('\n');
  const words = [...getWordSet(text)];
  const label = /^[^:：\n\d]{1,30}[:：](?!\/)/.exec(text)?.[0];
  const isShortRule = words.length <= MAX_SHORT_RULE_WORDS && !/^(?:the|an?)$|^\d/.test(words[0] ?? '');
  const terms = words.filter((word) => !IGNORED_WORDS.has(word)).map(getStem);
  const subject = terms.slice(0, SUBJECT_TERMS).join(' ');
  return {
    rows,
    text,
    terms: new Set(terms),
    // Entries of a diary start with the same date.
    subject: terms.length > SUBJECT_TERMS && !/\d/.test(subject) ? subject : undefined,
    opening: label ? [...getWordSet(label)].join(' ') : isShortRule ? words[0] : undefined,
    ownerId: unit.owner && lineIds[first.approved ? 'approved' : 'work'][unit.owner.index],
    needsOwner: needsOwner(unit),
  };
}

/** It depends only on the two texts and their owners, so that deciding on other changes does not alter a pair. */
function scorePair(old: Candidate, next: Candidate): number {
  const isSameOwner = old.ownerId === next.ownerId;
  // The merge would have called the same text a move, unless it is a stock phrase that belongs to its heading.
  if (!isSameOwner && (old.needsOwner || next.needsOwner || old.text === next.text)) return 0;
  let shared = 0;
  for (const term of old.terms) if (next.terms.has(term)) shared++;
  const score = (2 * shared) / Math.max(1, old.terms.size + next.terms.size);
  if (!isSameOwner) return shared > 1 && score >= MIN_SCORE_ELSEWHERE ? score : 0;
  const startsAlike = (old.opening && old.opening === next.opening) || (old.subject && old.subject === next.subject);
  return score >= MIN_SCORE_UNDER_SAME_OWNER || startsAlike ? 1 + score : 0;
}

const isOnly = (kind: 'add' | 'remove', rows: Rows): boolean =>
  rows.every((row) => {
    const unitKind = getRowUnit(row).kind;
    return row.change === kind && !row.held && !row.replaces && ['item', 'text', 'row'].includes(unitKind);
  });

/** Joins each removal with the addition that says it in other words, or says the opposite. */
export function joinRewordings(merge: TextMerge, groups: readonly Rows[]): readonly Rows[] {
  const [removals, additions] = [
    groups.filter((rows) => isOnly('remove', rows)),
    groups.filter((rows) => isOnly('add', rows)),
  ];
  if (removals.length === 0 || additions.length === 0) return groups;
  const isSmall = removals.length * additions.length <= MAX_PAIRS;
  const split = (all: readonly Rows[]): Map<number | undefined, Candidate[]> =>
    groupBy(
      all.map((rows) => createCandidate(merge, rows)),
      ({ ownerId }) => (isSmall ? undefined : ownerId),
    );
  const added = split(additions);
  const pairs = [...split(removals)].flatMap(([key, olds]) => {
    const nexts = added.get(key) ?? [];
    if (olds.length * nexts.length > MAX_PAIRS) return [];
    return olds.flatMap((old) =>
      nexts.map((next) => ({ old, next, score: scorePair(old, next) })).filter(({ score }) => score > 0),
    );
  });

  const [joined, taken] = [new Map<Rows, Rows>(), new Set<Rows>()];
  for (const { old, next } of pairs.toSorted((a, b) => b.score - a.score)) {
    if (taken.has(old.rows) || joined.has(next.rows)) continue;
    taken.add(old.rows);
    joined.set(next.rows, [...old.rows, ...next.rows]);
  }
  return groups.filter((rows) => !taken.has(rows)).map((rows) => joined.get(rows) ?? rows);
}
