import { z } from 'zod';
import { withEdits, type Files, type FileText } from '../../base/paths/files.ts';
import { getOwners, getUnitTexts, parseDoc } from '../../base/text/units.ts';
import { rebase } from './rebase.ts';
import { renderKeepingBoth } from './render-rows.ts';

/** One edit to a file, with enough context to find its place. Null means that the file does not exist. */
export const patchSchema = z.object({
  path: z.string(),
  /** The headings, and the item or table, that the excerpts `before` and `after` start under. */
  heading: z.string(),
  before: z.string().nullable(),
  after: z.string().nullable(),
});
export type FilePatch = z.infer<typeof patchSchema>;

/** Repeats an edit in a text that may have changed since. */
export function replayEdit(before: FileText, after: FileText, text: FileText): FileText {
  if (text === before || text === after) return after;
  if (before === after) return text;
  const merged = renderKeepingBoth(rebase(before ?? '', after ?? '', text ?? ''));
  return (after === undefined || text === undefined) && getUnitTexts(merged).length === 0 ? undefined : merged;
}

function findUniqueOffset(excerpt: string, text: string): number | undefined {
  const at = text.indexOf(excerpt);
  if (excerpt === '' || at === -1 || text.includes(excerpt, at + 1)) return undefined;
  const wholeLines =
    (at === 0 || /[\r\n]/.test(text.charAt(at - 1))) &&
    (/[\r\n]$/.test(excerpt) || at + excerpt.length === text.length);
  return wholeLines ? at : undefined;
}

export function createFilePatch(path: string, before: FileText, after: FileText): FilePatch {
  if (before === undefined || after === undefined)
    return { path, heading: '', before: before ?? null, after: after ?? null };
  const shortest = Math.min(before.length, after.length);
  let head = 0;
  let tail = 0;
  while (head < shortest && before[head] === after[head]) head++;
  while (tail < shortest - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;

  const { units } = parseDoc(before);
  const first = units.findLastIndex((unit) => unit.offset <= head);
  const last = units.findLastIndex((unit) => unit.offset <= before.length - tail);
  for (let context = 2; ; context *= 4) {
    let at = first - context;
    // Out of context, the middle of a paragraph could parse as an underlined heading, and `---` as front matter.
    while (units[at]?.kind === 'text' && (units[at]?.gap === '' || units[at]?.text === '---')) at--;
    const start = at > 0 ? units[at] : undefined;
    const from = start?.offset ?? 0;
    const fromEnd = before.length - (units[last + context]?.offset ?? before.length);
    const [old, next] = [before.slice(from, before.length - fromEnd), after.slice(from, after.length - fromEnd)];
    const isUnique = findUniqueOffset(old, before) !== undefined && findUniqueOffset(next, after) !== undefined;
    if (!isUnique && from + fromEnd > 0) continue;
    const owners = start ? getOwners(start).toReversed() : [];
    return { path, heading: owners.map(({ text }) => `${text}\n\n`).join(''), before: old, after: next };
  }
}

export const reversePatch = (patch: FilePatch): FilePatch => ({ ...patch, before: patch.after, after: patch.before });

/** The two excerpts with their headings, so that they can be merged like whole files. */
export function getPatchTexts({ heading, before, after }: FilePatch): [before: FileText, after: FileText] {
  return [before === null ? undefined : heading + before, after === null ? undefined : heading + after];
}

export function applyFilePatch(patch: FilePatch, text: FileText): FileText {
  const { before, after } = patch;
  if (text !== undefined && before !== null && after !== null) {
    const at = findUniqueOffset(before, text);
    if (at !== undefined) return text.slice(0, at) + after + text.slice(at + before.length);
  }
  return replayEdit(...getPatchTexts(patch), text);
}

export function withPatches(files: Files, patches: readonly FilePatch[]): Files {
  const edits: Record<string, string | null> = {};
  for (const patch of patches) {
    const text = patch.path in edits ? edits[patch.path] : files[patch.path];
    edits[patch.path] = applyFilePatch(patch, text ?? undefined) ?? null;
  }
  return withEdits(files, edits);
}
