// Tells whether a file's changes are a wipe. The answer must not depend on the order of the steward's decisions.
import { getUnitTexts, measureUnits, parseDoc, type TextUnit } from '../../base/text/units.ts';
import { detectWipe, isMostlyIntact, keepsSize, type Wipe } from '../../sync/merge/detect-wipe.ts';
import { renderAccepted } from '../../sync/merge/render-rows.ts';
import type { MergeRow } from '../../sync/merge/rows.ts';
import { listNewLines } from '../../sync/steward/authorship.ts';
import type { EditLayer } from './inbox.ts';

/** The agent replaced the deployed text with as much new text, some of which the steward may have decided on. */
function isRewritten({ deployed, live }: EditLayer, removed: readonly MergeRow[]): boolean {
  if (deployed === undefined || !keepsSize(deployed, live?.texts.work ?? '')) return false;
  const old = new Set(getUnitTexts(deployed));
  return removed.every(({ text }) => old.has(text));
}

/** The size of the text that has moved to other files since the last deployment, and was accepted there. */
const measureMovedText = ({ approved, deployed, isNewElsewhere }: EditLayer): number =>
  listNewLines(approved, deployed).filter(isNewElsewhere).join('').length;

/** Text that moved to another file counts as still there, before and after the move is accepted. It is not in `rows`. */
export function detectLayerWipe(layer: EditLayer, rows: readonly MergeRow[]): Wipe | undefined {
  const { merge, groups, approved } = layer;
  const removed = rows.filter((row) => row.change === 'remove');
  if (!merge || !groups || removed.length === 0 || isRewritten(layer, removed)) return undefined;
  const wipe = detectWipe(approved, renderAccepted(merge, groups.withHeadings(rows)).text);
  return wipe && !isMostlyIntact(wipe, measureMovedText(layer)) ? wipe : undefined;
}

/** Counts the lost undecided lines and the lost approved lines as one wipe. */
export function withLostLines(wipe: Wipe | undefined, layer: EditLayer, lost: readonly TextUnit[]): Wipe | undefined {
  if (lost.length === 0) return wipe;
  const before = measureUnits(parseDoc(layer.approved ?? '').units);
  const after = measureUnits(parseDoc(layer.live?.text ?? '').units);
  return { before: before + measureUnits(lost), after, lost: (wipe?.lost ?? 0) + measureUnits(lost) };
}
