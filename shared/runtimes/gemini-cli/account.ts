// Describes what happened to each file when imports were expanded.
import { subtract } from '../../base/text/lines.ts';
import { count, listed } from '../../base/text/wording.ts';
import { unsent, type BootFile, type Removal } from '../common/boot/boot.ts';
import { leftOut, loaded } from '../common/coding/found.ts';
import { trimmed } from '../common/coding/trim.ts';
import { DEEPEST, type Import, type Visit } from './imports.ts';

/** Gemini CLI shortens such a run to two line breaks. */
export const BLANK_RUN = /\n\n\n+/g;

const NAMED_AT_MOST = 3;

function removalOf({ from, to, target, outcome }: Import): Removal[] {
  if (outcome === 'too-deep' || outcome === 'listed') return [];
  if (!('file' in target))
    return [
      { from, to, reason: `Taken for an import and replaced by an error, since ${target.why}. Backticks prevent that` },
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

function failuresIn({ imports }: Visit): string {
  const words = [...new Set(imports.flatMap(({ outcome, written }) => (outcome === 'failed' ? [`@${written}`] : [])))];
  if (words.length === 0) return '';
  const others = words.length > NAMED_AT_MOST ? [count(words.length - NAMED_AT_MOST, 'other')] : [];
  return `, but ${listed([...words.slice(0, NAMED_AT_MOST), ...others])} ${words.length === 1 ? 'arrives as an import error' : 'arrive as import errors'}`;
}

/** Gemini CLI never cuts a file, so the status is `whole` whatever the ranges are. */
export function arrived(
  visit: Visit,
  isTidied: boolean,
  told: Pick<BootFile, 'injected' | 'reason'> & Partial<BootFile>,
): BootFile {
  const { name, decoded } = visit.file;
  const removed = visit.imports.flatMap(removalOf);
  const spare = Array.from(isTidied ? decoded.matchAll(BLANK_RUN) : [], ({ index, 0: run }) => ({
    from: index + 2,
    to: index + run.length,
  }));
  return {
    ...loaded(name, decoded, { ...told, reason: told.reason + failuresIn(visit), written: decoded.length }),
    kept: subtract(trimmed(decoded, /\s/), [...removed, ...spare]),
    removed,
  };
}

/** The files that this one imports, but that are not loaded. */
export const unreached = ({ file, imports }: Visit): BootFile[] =>
  imports.flatMap(({ target, outcome }) => {
    if ('file' in target) {
      const reason = `${file.name} imports it, but imports end after ${DEEPEST} hops`;
      return outcome === 'too-deep' ? [leftOut('characters', target.file, reason)] : [];
    }
    const { refused, why } = target;
    return refused ? [unsent(refused.name, 'not-loaded', `${file.name} imports it, but ${why}`, refused.bytes)] : [];
  });
