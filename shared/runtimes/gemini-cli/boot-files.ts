// Describes what happened to each file when imports were expanded.
import { formatList, pluralize } from '../../base/text/format.ts';
import { subtractFromRange } from '../../base/text/lines.ts';
import { createUnsentFile, type BootFile } from '../common/boot/boot.ts';
import { createLoadedFile, type LoadedFields } from '../common/coding/boot-files.ts';
import { trimRange } from '../common/coding/trim.ts';
import { MAX_IMPORT_DEPTH, type ResolvedImport, type VisitedFile } from './imports.ts';

/** Three or more line breaks in a row, which Gemini CLI shortens to two. */
export const BLANK_RUN = /\n\n\n+/g;

const MAX_NAMED_FAILURES = 3;

function explainReplacement({ target, outcome }: ResolvedImport): string {
  if (!('file' in target))
    return `Treated as an import and replaced by an error, because ${target.why}. Put it in backticks to prevent that`;
  const { name } = target.file;
  return outcome === 'inlined' ? `Replaced by the text of ${name}` : `Replaced by a note: ${name} imports itself`;
}

function describeFailedImports({ imports }: VisitedFile): string {
  const words = [
    ...new Set(imports.flatMap(({ outcome, specifier }) => (outcome === 'failed' ? [`@${specifier}`] : []))),
  ];
  if (words.length === 0) return '';
  const others = words.length > MAX_NAMED_FAILURES ? [pluralize(words.length - MAX_NAMED_FAILURES, 'other')] : [];
  return `, but ${formatList([...words.slice(0, MAX_NAMED_FAILURES), ...others])} ${words.length === 1 ? 'is replaced by an import error' : 'are replaced by import errors'}`;
}

/** Gemini CLI never cuts a file, so the status is `whole` whatever the ranges are. */
export function createExpandedFile(visit: VisitedFile, isCollapsed: boolean, fields: LoadedFields): BootFile {
  const { name, decoded } = visit.file;
  const removed = visit.imports
    .filter(({ outcome }) => outcome !== 'too-deep' && outcome !== 'listed')
    .map((each) => ({ from: each.from, to: each.to, reason: explainReplacement(each) }));
  const extraLineBreaks = Array.from(isCollapsed ? decoded.matchAll(BLANK_RUN) : [], ({ index, 0: run }) => ({
    from: index + 2,
    to: index + run.length,
  }));
  const reason = fields.reason + describeFailedImports(visit);
  const kept = subtractFromRange(trimRange(decoded, /\s/), [...removed, ...extraLineBreaks]);
  return { ...createLoadedFile(name, decoded, { ...fields, reason }), kept, removed };
}

/** The files that this one imports, but that are not loaded. */
export const listUnloadedImports = ({ file, imports }: VisitedFile): BootFile[] =>
  imports.flatMap(({ target, outcome }) => {
    const skip = (name: string, size: number, why: string): BootFile =>
      createUnsentFile(name, 'not-loaded', `${file.name} imports it, but ${why}`, size);
    if (!('file' in target)) return target.refused ? skip(target.refused.name, target.refused.bytes, target.why) : [];
    const tooDeep = `imports are followed only ${MAX_IMPORT_DEPTH} levels deep`;
    return outcome === 'too-deep' ? skip(target.file.name, target.file.decoded.length, tooDeep) : [];
  });
