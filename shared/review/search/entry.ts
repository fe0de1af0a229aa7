// Splits files into the entries that a search returns.
import { getDocEntries } from '../../base/text/entries.ts';
import { collapseSpaces } from '../../base/text/format.ts';
import { shortHash } from '../../base/text/hash.ts';
import { getHeadingTitle, isComment, stripLineMarker } from '../../base/text/markdown.ts';
import { replaceRawBytes } from '../../base/text/raw-bytes.ts';
import { encloses, parseDoc } from '../../base/text/units.ts';
import { appliesToAgent } from '../../documents/constraints/constraint.ts';
import { parseConstraints } from '../../documents/constraints/parse.ts';
import { normalizeLine } from '../../documents/flags/normalize.ts';
import { stripHomePrefix } from '../../runtimes/common/boot/host.ts';
import { CONSTRAINTS } from '../../sync/boot-block/block.ts';

/**
 * `note`: recorded in the fleet without review. `superseded`: approved text that the agent has replaced or removed,
 * or a decision that a later one replaced.
 */
export type EntryStatus = 'approved' | 'note' | 'unreviewed' | 'superseded';

export interface SearchEntry {
  readonly path: string;
  readonly heading: string;
  readonly text: string;
  readonly line: number;
  /** As YYYY-MM-DD. */
  readonly date: string | undefined;
  readonly status: EntryStatus;
  /** Set for an unreviewed entry of a note. It becomes a `note` when the steward's computer has screened it. */
  readonly isInNote?: true;
}

/** The path under which agent decisions are listed. No real file has this name. */
export const DECISIONS_PSEUDO_PATH = 'decisions';

/** The id changes with the entry's text, so it identifies one version of the entry. */
export const getEntryId = ({ path, text }: Pick<SearchEntry, 'path' | 'text'>): string =>
  shortHash(stripHomePrefix(path), text).slice(0, 8);

/** What the `remember` tool writes after a fact: the day, the source and the confidence. */
const ORIGIN_SUFFIX = / \(noted \d{4}-\d\d-\d\d(?:; [^]{0,600})?\)$/;

export const withOrigin = (text: string, today: string, about: readonly string[]): string =>
  `${collapseSpaces(text)} (${[`noted ${today}`, ...about.map(collapseSpaces)].join('; ')})`;

export const withoutOrigin = (text: string): string => text.replace(ORIGIN_SUFFIX, '');

/** The same hash for texts with the same words, whatever date they were noted on. */
export const hashFact = (text: string): string =>
  shortHash(normalizeLine(withoutOrigin(text)), withoutOrigin(text).match(/[<>≤≥≠]/g));

const findDate = (text: string): string | undefined => /\b\d{4}-[01]\d-[0-3]\d\b/.exec(text)?.[0];

type ParsedEntry = Pick<SearchEntry, 'heading' | 'text' | 'line'>;

export const hasWords = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);

/** Splits a long paragraph at line breaks or spaces, so that a result shows the part that matched. */
const PIECE = /[^]{1,2400}$|[^]{600,1500}\n|[^]{600,1500}\s|[^]{1,1500}/gu;
const splitLongText = (text: string): string[] =>
  text.length <= 2_400 ? [text] : (text.match(PIECE) ?? []).map((piece) => piece.trim());

function parseEntries(
  path: string,
  source: string,
  agent: string | undefined,
  isLeftOut?: (line: string) => boolean,
): ParsedEntry[] {
  const text = replaceRawBytes(source).replace(/\r(?!\n)/g, '\n');
  if (stripHomePrefix(path) === CONSTRAINTS) {
    return parseConstraints(text)
      .filter((each) => agent === undefined || appliesToAgent(each, agent))
      .map(({ title, reason, line }) => ({
        heading: 'Constraints',
        text: collapseSpaces(reason ? `${title}: ${reason}` : title),
        line,
      }));
  }
  const doc = parseDoc(text);
  return [...new Set(getDocEntries(doc))].flatMap(({ units }) => {
    const [first, ...rest] = units.filter((unit) => !isComment(unit.text) && !isLeftOut?.(unit.text));
    if (!first || !hasWords(first.text)) return [];
    // A heading is an entry only if nothing is under it. A file's title never is.
    const next = doc.units[first.index + 1];
    if (first.level && (first.level === 1 || (next && encloses(first, next)))) return [];
    const whole = [stripLineMarker(first.text), ...rest.map((unit) => unit.text.trim())].join('\n');
    const heading = getHeadingTitle(first.under);
    return splitLongText(whole).map((piece) => ({ heading, text: piece, line: first.line }));
  });
}

export interface SearchableFile {
  readonly path: string;
  /** The agent's current text, and the fleet's text. */
  readonly text: string | undefined;
  readonly approved: string | undefined;
  /** Whether the file is a note, which nobody has approved. */
  readonly isNote?: boolean;
  /** The date for entries that have none of their own. */
  readonly changedOn?: string | undefined;
  /** Include only this agent's constraints. If unset, include all. */
  readonly agent?: string | undefined;
  /** The hashes of the facts that were rejected. */
  readonly rejected?: { readonly size: number; has(hash: string): boolean };
}

export function getSearchEntries(file: SearchableFile): SearchEntry[] {
  const { path, text = '', approved = '', isNote, changedOn, agent, rejected } = file;
  // A rejected line may come back as a part of an approved paragraph.
  const isRejected = (line: string): boolean =>
    Boolean(rejected?.size && rejected.has(hashFact(stripLineMarker(line))) && !approved.includes(line));
  const own = parseEntries(path, text, agent, approved === text ? undefined : isRejected);
  const approvedEntries = approved === text ? own : parseEntries(path, approved, agent);
  const ownTexts = new Set(own.map((entry) => entry.text));
  const approvedTexts = new Set(approvedEntries.map((entry) => entry.text));
  // Nobody chose a note's old wording, so it has no claim against the new one.
  const replaced = isNote ? [] : approvedEntries.filter((entry) => !ownTexts.has(entry.text));
  const toEntry = (status: EntryStatus, entry: ParsedEntry): SearchEntry => ({
    path,
    ...entry,
    status,
    date: findDate(ORIGIN_SUFFIX.exec(entry.text)?.[0] ?? '') ?? findDate(entry.heading) ?? findDate(path) ?? changedOn,
  });
  return [
    ...own.flatMap((entry) => {
      if (approvedTexts.has(entry.text)) return toEntry(isNote ? 'note' : 'approved', entry);
      if (rejected?.has(hashFact(entry.text))) return [];
      return { ...toEntry('unreviewed', entry), ...(isNote && { isInNote: true as const }) };
    }),
    ...replaced.map((entry) => toEntry('superseded', entry)),
  ];
}
