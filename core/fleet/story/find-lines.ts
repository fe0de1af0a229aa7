// Finds the lines that have a phrase: in an agent's files, in its inbox, and among its rejections.
import { uniqueBy } from '../../../shared/base/collections.ts';
import { getLineNumber } from '../../../shared/base/text/lines.ts';
import { stripLineMarker } from '../../../shared/base/text/markdown.ts';
import { findPhrase, normalizePhrase } from '../../../shared/preview/trace/find.ts';
import { getLines } from '../../../shared/review/history/blame.ts';
import type { LineMatch, LineState } from '../../../shared/review/history/story.ts';
import { getIncomingRows, type InboxItem } from '../../../shared/review/inbox/inbox.ts';
import type { StoryAgent } from './agent.ts';

export interface FoundLine extends LineMatch {
  /** The file's path in the fleet. */
  readonly source: string;
  /** The whole text that `line` counts in. */
  readonly fileText?: string | undefined;
  readonly item?: InboxItem;
}

/** A phrase that runs over the end of a line matches the line that it starts in. */
function findMatchingLines(file: string, phrase: string): { line: number; text: string }[] {
  const needle = normalizePhrase(phrase);
  if (!normalizePhrase(file).includes(needle)) return [];
  const lines = getLines(file).map((text, at) => ({ line: at + 1, text }));
  const whole = lines.filter(({ text }) => normalizePhrase(text).includes(needle));
  if (whole.length > 0) return whole;
  const start = getLineNumber(file, findPhrase(file, phrase)[0]?.from ?? 0);
  return lines.slice(start - 1, start);
}

function findInFleet({ fleet, sources, isNote }: StoryAgent, phrase: string): FoundLine[] {
  return Object.entries(sources).flatMap(([path, source]) => {
    const fileText = fleet.files[source] ?? '';
    return findMatchingLines(fileText, phrase).map((match): FoundLine => {
      return { ...match, path, source, fileText, state: isNote(source) ? 'note' : 'approved' };
    });
  });
}

/** A line that only moved within its file is in the fleet already, and is found there. */
const findInInbox = ({ inbox }: StoryAgent, phrase: string): FoundLine[] =>
  inbox.flatMap((item) => {
    const { change, layer, rows } = item;
    return findMatchingLines(change.added.join('\n'), phrase).flatMap(({ text }): FoundLine | [] => {
      const row = getIncomingRows(rows).find((each) => getLines(each.text).includes(text));
      if (!row || row.change === 'move') return [];
      const place = { path: layer.path, source: layer.source, text, item };
      if (change.held) return { ...place, state: 'held' };
      const line = row.work && row.work.line + getLines(row.text).indexOf(text);
      return { ...place, state: 'undecided', line, fileText: layer.merge?.work.source };
    });
  });

const findInRejections = ({ rejections }: StoryAgent, phrase: string): FoundLine[] =>
  rejections.flatMap(({ decision }) =>
    decision.changes.flatMap(({ path, source, added, removed }) =>
      findMatchingLines(added.join('\n'), phrase).flatMap(({ text }): FoundLine | [] =>
        removed.includes(text) ? [] : { path, source, text, state: 'rejected' },
      ),
    ),
  );

const findInReadOnlyFiles = ({ loaded }: StoryAgent, phrase: string): FoundLine[] =>
  Object.entries(loaded.syncState.expected.machine?.readOnly ?? {}).flatMap(([path, fileText]) =>
    findMatchingLines(fileText ?? '', phrase).map((match): FoundLine => {
      return { ...match, path, source: path, fileText: fileText ?? '', state: 'unmanaged' };
    }),
  );

const STATE_ORDER: readonly LineState[] = ['approved', 'undecided', 'held', 'unmanaged', 'rejected', 'note'];

/** Lines that are the whole phrase come first, and notes last. */
export function findLines(agent: StoryAgent, phrase: string): FoundLine[] {
  const present = [findInFleet, findInInbox, findInReadOnlyFiles].flatMap((find) => find(agent, phrase));
  const getKey = ({ path, text }: FoundLine): string => `${path}\n${text.trim()}`;
  const known = new Set(present.map(getKey));
  const rejected = uniqueBy(findInRejections(agent, phrase), getKey).filter((line) => !known.has(getKey(line)));
  const whole = normalizePhrase(stripLineMarker(phrase));
  const getRank = ({ text, state }: FoundLine): number =>
    STATE_ORDER.indexOf(state) + (normalizePhrase(stripLineMarker(text)) === whole ? 0 : STATE_ORDER.length);
  return [...present, ...rejected]
    .map((line) => ({ line, rank: getRank(line) }))
    .toSorted((a, b) => a.rank - b.rank)
    .map(({ line }) => line);
}
