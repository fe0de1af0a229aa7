// What the steward has rejected before, so that it is recognised if an agent writes it again.
import { uniqueBy } from '../../base/collections.ts';
import { once } from '../../base/memoize.ts';
import { getHeadingLevel, isComment } from '../../base/text/markdown.ts';
import { maskNumbers } from '../../documents/screening/numbers.ts';
import { StatementIndex } from '../../documents/screening/statement-index.ts';
import { parseTokens, weighTokens, type Token } from '../../documents/screening/statement.ts';
import type { Change } from '../../sync/steward/change.ts';
import { getUndoneNames, type DecidedChange, type Decision, type NamedDecisions } from '../../sync/steward/decision.ts';
import { getSearchEntries, hashFact, withoutOrigin } from '../search/entry.ts';

/** One rejected change, derived from its `Decision`. */
export interface PastRejection extends Pick<Decision, 'reason'> {
  readonly agent: string;
  readonly time: string;
  readonly path: string;
  readonly kind: 'add' | 'remove';
  readonly lines: readonly string[];
}

/** A heading only says where lines are, unless it is all there is. A label comment has another id each time. */
function getOwnLines(lines: readonly string[]): string[] {
  const visible = lines.filter((line) => !isComment(line));
  const body = visible.filter((line) => !getHeadingLevel(line));
  return body.length > 0 ? body : visible;
}

/** A change's added lines, or else its removed lines. */
function getChangeContent(change: Change | DecidedChange): Pick<PastRejection, 'path' | 'kind' | 'lines'> {
  const { path, added, removed } = change;
  const lines = getOwnLines(added.length > 0 ? added : removed);
  return { path, kind: added.length > 0 ? 'add' : 'remove', lines };
}

/** Rejected wipes and file deletions are left out, because they are not about any particular line. */
export function listPastRejections(agent: string, decisions: NamedDecisions): PastRejection[] {
  const undone = getUndoneNames(decisions);
  return decisions.flatMap(([name, { action, time, reason, changes }]) => {
    if (action !== 'reject' || time === undefined || undone.has(name)) return [];
    const edits = changes.filter(({ kind, isWipe }) => kind === 'edit' && !isWipe);
    return edits.map((change) => ({ ...getChangeContent(change), agent, time, reason }));
  });
}

/** Only decides which date and reason are shown. Rejections for different agents have no other common order. */
const byTime = (a: PastRejection, b: PastRejection): number => a.time.localeCompare(b.time);

export interface RejectionMatch extends PastRejection {
  /** How often this was rejected. The other fields are from the latest rejection, with the latest reason given. */
  readonly times: number;
}

const parseLines = (lines: readonly string[]): Token[] => parseTokens(lines.map(withoutOrigin));

/** The same for the same words, however they are spaced. */
const getContentKey = (kind: PastRejection['kind'], tokens: readonly Token[]): string =>
  `${kind} ${tokens.map(({ text }) => (/\d/.test(text) ? `(${text})` : text)).join('')}`;

const FIELD = /^\s*(?:[-*+] )?[*_]{0,2}[\p{L} _-]{1,30}[*_]{0,2}[:：]/u;
/** In words. A line of a longer entry has to say this much, and be this much of the entry, to be known by itself. */
const MIN_LINE_WEIGHT = 3;
const MIN_LINE_SHARE = 1 / 3;

/** The lines that carry an entry. The fields under its first line are a template that other entries have too. */
function listMainLines(lines: readonly string[], whole: readonly Token[]): { line: string; tokens: Token[] }[] {
  const minWeight = Math.max(MIN_LINE_WEIGHT, weighTokens(whole) * MIN_LINE_SHARE);
  return (lines.length > 1 ? lines : [])
    .filter((line, at) => at === 0 || !FIELD.test(line))
    .map((line) => ({ line, tokens: parseLines([line]) }))
    .filter(({ tokens }) => weighTokens(tokens) >= minWeight);
}

/** "Done" or "status: open" says something else in each file. */
const isTiedToFile = ({ lines }: PastRejection, tokens: readonly Token[]): boolean =>
  weighTokens(tokens) <= 1 || (weighTokens(tokens) < MIN_LINE_WEIGHT && lines.every((line) => FIELD.test(line)));

const MAX_TEMPLATE_WEIGHT = 4;
/** A short field, lead-in or question is part of many entries, so it is known only as a whole change. */
const isTemplate = ({ lines }: PastRejection, tokens: readonly Token[]): boolean =>
  weighTokens(tokens) < MAX_TEMPLATE_WEIGHT && lines.every((line) => FIELD.test(line) || /[?？]$/.test(line));

interface KnownText {
  readonly match: RejectionMatch;
  readonly tokens: readonly Token[];
}

function groupRejections(rejections: readonly PastRejection[]): Map<string, KnownText> {
  const known = new Map<string, KnownText>();
  for (const rejection of rejections.toSorted(byTime)) {
    const lines = getOwnLines(rejection.lines);
    const tokens = parseLines(lines);
    if (tokens.length === 0) continue;
    const key = getContentKey(rejection.kind, tokens) + (isTiedToFile(rejection, tokens) ? ` ${rejection.path}` : '');
    const last = known.get(key)?.match;
    const match = { ...rejection, lines, reason: rejection.reason ?? last?.reason, times: (last?.times ?? 0) + 1 };
    known.set(key, { match, tokens });
  }
  return known;
}

const indexAdditions = (known: Iterable<KnownText>): StatementIndex<RejectionMatch> =>
  new StatementIndex(
    [...known]
      .filter(({ match, tokens }) => match.kind === 'add' && !isTiedToFile(match, tokens) && !isTemplate(match, tokens))
      .flatMap(({ match, tokens }) => [
        { tokens, value: match },
        ...listMainLines(match.lines, tokens).map((main) => ({
          tokens: main.tokens,
          value: { ...match, lines: [main.line] },
        })),
      ]),
  );

/**
 * Finds an earlier rejection of a change, for any agent and in any file. Rejected text is also found with a few words,
 * a time or other scores added, and inside a longer entry. With a word or a number replaced, it is another statement.
 */
export function createRejectionLookup(
  rejections: readonly PastRejection[],
): (change: Change) => RejectionMatch | undefined {
  const getKnown = once(() => groupRejections(rejections));
  const getIndex = once(() => indexAdditions(getKnown().values()));

  function findSameText(change: Change): RejectionMatch | undefined {
    const { kind, lines, path } = getChangeContent(change);
    const key = getContentKey(kind, parseLines(lines));
    return (getKnown().get(key) ?? getKnown().get(`${key} ${path}`))?.match;
  }

  // Each line is also looked up alone, because a short statement has to be nearly all of its text.
  const findInLines = (lines: readonly string[]): RejectionMatch[] =>
    [lines, ...(lines.length > 1 ? lines.map((line) => [line]) : [])].flatMap((each) =>
      getIndex().find(parseLines(each)),
    );

  return (change) => {
    const { kind, added, removed, movedTo } = change;
    const isWritten = kind === 'edit' || kind === 'create' || movedTo !== undefined;
    if (rejections.length === 0 || !isWritten) return undefined;
    const same = findSameText(change);
    const found = same ? [] : findInLines(added);
    if (found.length === 0) return same;
    // The steward has already let this entry stand with the rejected text in it.
    const hasOnlyNewNumbers = kind === 'edit' && maskNumbers(removed.join('\n')) === maskNumbers(added.join('\n'));
    const kept = new Set(hasOnlyNewNumbers ? findInLines(removed) : []);
    return found
      .filter((match) => !kept.has(match))
      .toSorted(byTime)
      .at(-1);
  };
}

export type RejectedFact = { readonly fact: string } & Pick<PastRejection, 'time' | 'reason'>;

/** The rejected entries, each with its latest rejection. `fact` is the hash of the entry's text, as search uses it. */
export function listRejectedFacts(rejections: readonly PastRejection[]): RejectedFact[] {
  const additions = rejections.filter(({ kind }) => kind === 'add').toSorted(byTime);
  const facts = additions.flatMap(({ path, lines, time, reason }) => {
    const entries = getSearchEntries({ path, text: lines.join('\n'), approved: undefined });
    return entries.map(({ text }) => ({ fact: hashFact(text), time, reason }));
  });
  return uniqueBy(facts, ({ fact }) => fact);
}
