import { memoize } from '../../base/memoize.ts';
import type { TextRange } from '../../base/text/lines.ts';
import type { ParsedDoc, TextUnit } from '../../base/text/units.ts';
import { findPinPassages } from '../../preview/pins/locate.ts';
import { stripHomePrefix } from '../../runtimes/common/boot/host.ts';
import type { Pin } from '../../sync/fleet/pin.ts';
import { getOutgoingRows, type InboxItem } from './inbox.ts';

/** Returns a check for whether a change edits, moves or adds to a pinned line or section, even if the pin still passes. */
export function createPinnedCheck(pins: readonly Pin[]): (item: InboxItem) => boolean {
  const getPins = memoize((path: string) => pins.filter(({ file }) => [path, stripHomePrefix(path)].includes(file)));
  const getRanges = memoize((path: string) =>
    memoize((doc: ParsedDoc): TextRange[] => getPins(path).flatMap((pin) => findPinPassages(pin, doc.source).flat())),
  );
  return ({ change, layer: { merge }, rows }) => {
    const path = change.renamedFrom ?? change.path;
    if (getPins(path).length === 0) return false;
    if (change.kind === 'delete' || change.kind === 'rename') return true;
    const isPinned = (doc: ParsedDoc, unit: TextUnit | undefined): boolean =>
      unit !== undefined &&
      getRanges(path)(doc).some(({ from, to }) => from < unit.offset + unit.raw.length && unit.offset < to);
    return (
      merge !== undefined &&
      (getOutgoingRows(rows).some((row) => isPinned(merge.approved, row.approved)) ||
        rows.some((row) => !row.approved && isPinned(merge.work, row.work)))
    );
  };
}
