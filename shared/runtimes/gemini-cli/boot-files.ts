// Describes what happened to each file when imports were expanded.
import { formatList, pluralize } from '../../base/text/format.ts';
import { subtractFromRange } from '../../base/text/lines.ts';
import { createUnsentFile, type BootFile, type RemovedRange } from '../common/boot/boot.ts';
import { createExcludedFile, createLoadedFile } from '../common/coding/boot-files.ts';
import { trimRange } from '../common/coding/trim.ts';
import { MAX_IMPORT_DEPTH, type ResolvedImport, type VisitedFile } from './imports.ts';

/** Gemini CLI shortens such a run to two line breaks. */
export const BLANK_RUN = /\n\n\n+/g;

const MAX_NAMED_FAILURES = 3;

function getImportRemoval({ from, to, target, outcome }: ResolvedImport): RemovedRange[] {
  if (outcome === 'too-deep' || outcome === 'listed') return [];
  if (!('file' in target))
    return [
      {
        from,
        to,
        reason: `Treated as an import and replaced by an error, because ${target.why}. Put it in backticks to prevent that`,
      },
    ];
  const { name } = target.file;
  return [
    {
      from,
      to,
      reason: outcome === 'inlined' ? `Replaced by the text of ${name}` : `Replaced by a note: ${name} imports itself`,
    },
  ];
}

function describeFailedImports({ imports }: VisitedFile): string {
  const words = [...new Set(imports.flatMap(({ outcome, written }) => (outcome === 'failed' ? [`@${written}`] : [])))];
  if (words.length === 0) return '';
  const others = words.length > MAX_NAMED_FAILURES ? [pluralize(words.length - MAX_NAMED_FAILURES, 'other')] : [];
  return `, but ${formatList([...words.slice(0, MAX_NAMED_FAILURES), ...others])} ${words.length === 1 ? 'is replaced by an import error' : 'are replaced by import errors'}`;
}

/** Gemini CLI never cuts a file, so the status is `whole` whatever the ranges are. */
export function createExpandedFile(
  visit: VisitedFile,
  collapsesBlankLines: boolean,
  fields: Pick<BootFile, 'injected' | 'reason'> & Partial<BootFile>,
): BootFile {
  const { name, decoded } = visit.file;
  const removed = visit.imports.flatMap(getImportRemoval);
  const spare = Array.from(collapsesBlankLines ? decoded.matchAll(BLANK_RUN) : [], ({ index, 0: run }) => ({
    from: index + 2,
    to: index + run.length,
  }));
  return {
    ...createLoadedFile(name, decoded, {
      ...fields,
      reason: fields.reason + describeFailedImports(visit),
      written: decoded.length,
    }),
    kept: subtractFromRange(trimRange(decoded, /\s/), [...removed, ...spare]),
    removed,
  };
}

/** The files that this one imports, but that are not loaded. */
export const listUnloadedImports = ({ file, imports }: VisitedFile): BootFile[] =>
  imports.flatMap(({ target, outcome }) => {
    if ('file' in target) {
      const reason = `${file.name} imports it, but imports are followed only ${MAX_IMPORT_DEPTH} levels deep`;
      return outcome === 'too-deep' ? [createExcludedFile('characters', target.file, reason)] : [];
    }
    const { refused, why } = target;
    return refused
      ? [createUnsentFile(refused.name, 'not-loaded', `${file.name} imports it, but ${why}`, refused.bytes)]
      : [];
  });
