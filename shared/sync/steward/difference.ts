import { structuredPatch } from 'diff';
import { splitBom, toLf } from '../../base/text/lines.ts';
import { markChangedWords, type MarkedSpan } from '../../base/text/words.ts';

export interface ContextLine {
  /** `gap` marks omitted lines. */
  readonly mark: 'same' | 'added' | 'removed' | 'gap';
  readonly spans: readonly MarkedSpan[];
  /** Its number in the new text. */
  readonly line?: number;
}

export interface FileDifference {
  readonly path: string;
  readonly kind: 'create' | 'edit' | 'delete';
  readonly added: number;
  readonly removed: number;
  /** Whether this is a requested edit, which the agent makes instead of sync. */
  readonly isRequested: boolean;
  readonly lines: readonly ContextLine[];
}

const MAX_LINES = 400;

/** Pairs each run of removed lines with an equally long run of added lines, and marks the words that differ. */
function withWordMarks(lines: readonly ContextLine[]): ContextLine[] {
  const marked = [...lines];
  const countRun = (at: number, mark: ContextLine['mark']): number =>
    lines[at]?.mark === mark ? 1 + countRun(at + 1, mark) : 0;
  for (let at = 0; at < lines.length;) {
    const run = countRun(at, 'removed');
    for (let step = 0; run === countRun(at + run, 'added') && step < run; step++) {
      const [old, next] = [lines[at + step], lines[at + run + step]];
      if (!old || !next) break;
      const [before, after] = markChangedWords(old.spans[0]?.text ?? '', next.spans[0]?.text ?? '');
      marked[at + step] = { ...old, spans: before };
      marked[at + run + step] = { ...next, spans: after };
    }
    at += run + 1;
  }
  return marked;
}

export function buildFileDifference(
  path: string,
  before: string | undefined,
  after: string | undefined,
  isRequested: boolean,
  maxLines = MAX_LINES,
): FileDifference {
  const toPlainText = (text = ''): string => toLf(splitBom(text)[1]);
  const [old, next] = [toPlainText(before), toPlainText(after)];
  const patch = structuredPatch(path, path, old, next, '', '', { context: 2, maxEditLength: 5_000 });
  const prefixLines = (sign: string, text = ''): string[] => (text ? text.split('\n').map((line) => sign + line) : []);
  const hunks = patch?.hunks ?? [{ newStart: 1, lines: [...prefixLines('-', old), ...prefixLines('+', next)] }];
  const lines = hunks.flatMap((hunk, index): ContextLine[] => {
    let line = hunk.newStart;
    const own = hunk.lines.flatMap((text): ContextLine[] => {
      const mark = text[0] === '+' ? 'added' : text[0] === '-' ? 'removed' : 'same';
      return text[0] === '\\'
        ? []
        : [{ mark, spans: [{ text: text.slice(1), marked: false }], line: mark === 'removed' ? undefined : line++ }];
    });
    return index > 0 ? [{ mark: 'gap', spans: [] }, ...own] : own;
  });
  const countLines = (mark: ContextLine['mark']): number => lines.filter((each) => each.mark === mark).length;
  return {
    path,
    kind: before === undefined ? 'create' : after === undefined ? 'delete' : 'edit',
    added: countLines('added'),
    removed: countLines('removed'),
    isRequested,
    lines: [
      ...withWordMarks(lines.slice(0, MAX_LINES)),
      ...lines.slice(MAX_LINES, maxLines),
      ...(lines.length > maxLines ? [{ mark: 'gap' as const, spans: [] }] : []),
    ],
  };
}
