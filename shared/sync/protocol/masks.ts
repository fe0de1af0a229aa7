// How sync handles masked lines. Only the agent's machine has their real text.
import { listAllPaths, pickByKey, withEdits, type Files } from '../../base/paths/files.ts';
import { splitLineTexts } from '../../base/text/lines.ts';
import { MASK, MASK_PATTERN, removeLinesInRanges } from '../../documents/secrets/secret.ts';
import { holdEdit } from '../merge/held-changes.ts';
import { findRequestedEdits } from './guard.ts';
import { withWantedFiles, type Snapshot } from './snapshot.ts';

type MaskTest = (mask: string) => boolean;

export const findMasks = (text: string | null | undefined): string[] => text?.match(MASK_PATTERN) ?? [];

const getMaskedLines = (text: string | null | undefined): string[] =>
  text?.includes(MASK) ? splitLineTexts(text).filter((line) => findMasks(line).length > 0) : [];

/** The path and text of each masked line that is on disk, but should not be. */
function findMaskedLinesToRemove(snapshot: Snapshot, blockFile: string): [path: string, line: string][] {
  const { files, found, foundBlock } = snapshot;
  const onDisk = [...Object.entries(found), [blockFile, foundBlock] as const].flatMap(([path, text]) =>
    getMaskedLines(text).map((line): [string, string] => [path, line]),
  );
  const wanted = new Set(onDisk.length > 0 ? Object.values(files).flatMap(getMaskedLines) : []);
  return onDisk.filter(([, line]) => !wanted.has(line));
}

/** The files in which `next` removes a masked line that `before` did not. The line's real text is in no history. */
export function findFilesLosingSecrets(before: Snapshot, next: Snapshot, blockFile: string): string[] {
  const known = new Set(findMaskedLinesToRemove(before, blockFile).map((entry) => entry.join('\n')));
  const newLines = findMaskedLinesToRemove(next, blockFile).filter((entry) => !known.has(entry.join('\n')));
  return [...new Set(newLines.map(([path]) => path))];
}

/**
 * A restored or replaced machine may have to write a secret that it does not have. The mask must not be written to disk
 * instead, so that line is held.
 */
export function holdLinesWithLostSecrets(snapshot: Snapshot, isLost: MaskTest, origin: string): Snapshot {
  const texts: Record<string, string> = {};
  for (const [path, text] of Object.entries(pickByKey(snapshot.files, (each) => each in snapshot.found))) {
    const lost = [...text.matchAll(MASK_PATTERN)].filter(
      ([mask]) => isLost(mask) && !snapshot.found[path]?.includes(mask),
    );
    const ranges = lost.map(({ index }) => ({ from: index, to: index + 1 }));
    if (ranges.length > 0) texts[path] = removeLinesInRanges(text, ranges);
  }
  if (Object.keys(texts).length === 0) return snapshot;
  const held = listAllPaths(texts).map((path) => holdEdit(origin, 'rejoined', path, texts[path], snapshot.files[path]));
  const next = withWantedFiles(snapshot, withEdits(snapshot.files, texts), held);
  return { ...next, owed: findRequestedEdits(next, (path) => snapshot.owed.includes(path)) };
}

/**
 * Mask ids depend on the machine's key. This maps each new mask to the lost mask that was in the same line before. A
 * machine that replaces another then reports no change, and rejections still apply.
 */
export function mapToFormerMasks(before: Files, now: Files, isLost: MaskTest, isNew: MaskTest): Map<string, string> {
  const former = new Map<string, string>();
  const withoutIds = (line: string): string => line.replace(MASK_PATTERN, MASK);
  for (const [path, text] of Object.entries(now)) {
    const old = getMaskedLines(before[path]).filter((line) => findMasks(line).some(isLost));
    for (const line of getMaskedLines(text).filter((each) => findMasks(each).some(isNew))) {
      const at = old.findIndex((each) => withoutIds(each) === withoutIds(line));
      const masks = at === -1 ? [] : findMasks(old.splice(at, 1)[0]);
      findMasks(line).forEach((mask, index) => {
        const oldMask = masks[index];
        if (oldMask && isLost(oldMask) && isNew(mask) && ![...former.values()].includes(oldMask))
          former.set(mask, oldMask);
      });
    }
  }
  return former;
}
