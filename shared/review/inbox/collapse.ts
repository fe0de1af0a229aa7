// Chooses the changes that a card counts instead of showing. When in doubt, a change is shown.
import { groupBy } from '../../base/collections.ts';
import { assertDefined } from '../../base/errors.ts';
import { memoize, once } from '../../base/memoize.ts';
import { isMarkdown } from '../../base/paths/file-kinds.ts';
import { LIST_MARKER } from '../../base/text/markdown.ts';
import { hasBareCommand } from '../../base/text/prose.ts';
import type { ParsedDoc, TextUnit } from '../../base/text/units.ts';
import type { AgentBootInput } from '../../preview/boot/input.ts';
import { getChangedUnit } from '../../sync/merge/rows.ts';
import type { AnnotatedChange } from '../../sync/steward/change.ts';
import { compareBoots } from './cost.ts';
import { classifyDifference, getItemNumber, isCodeBlock } from './differences.ts';
import type { InboxItem } from './inbox.ts';
import { changesSurroundings } from './surroundings.ts';

/** A block or a whole line of code, or a comment's marker. The place of such a line matters. */
const isCodeLine = (unit: TextUnit): boolean =>
  isCodeBlock(unit) ||
  hasBareCommand(unit.text) ||
  /^`[^`]*`$/.test(unit.text.replace(LIST_MARKER, '').trim()) ||
  unit.text.includes('<!--') !== unit.text.includes('-->');

/** A line of a wrapped paragraph that starts or ends in the middle of a sentence. */
function isSentencePart({ units }: ParsedDoc, unit: TextUnit): boolean {
  const continuesIn = (line: TextUnit | undefined, next: TextUnit | undefined): boolean =>
    next?.kind === 'text' && !next.gap && line?.level === 0 && !/[.!?。！？]$/.test(line.text.trimEnd().slice(-1));
  return continuesIn(units[unit.index - 1], unit) || continuesIn(unit, units[unit.index + 1]);
}

function isHarmlessReordering({ layer, rows }: InboxItem): boolean {
  const { base, work } = assertDefined(layer.merge);
  const units = new Set(rows.map(getChangedUnit));
  return rows.every((row) => {
    const [unit, doc] = [getChangedUnit(row), row.approved ? base : work];
    if (isCodeLine(unit)) return false;
    // A whole section keeps the order of its own lines.
    if (unit.owner && units.has(unit.owner)) return true;
    return getItemNumber(unit.text) === undefined && !isSentencePart(doc, unit);
  });
}

/** Those of one file's reorderings that take a line into the prompt or out of it. */
function findMovesAcrossCut(input: AgentBootInput, moves: readonly InboxItem[]): Set<InboxItem> {
  const { pushedOut, broughtBack } = compareBoots(input, moves).cost;
  const crossing = new Set([...pushedOut, ...broughtBack].map(({ text }) => text));
  const found = moves.filter(({ change }) => [...change.removed, ...change.added].some((line) => crossing.has(line)));
  // If only lines that stayed in place cross the cut, any of the moves may have pushed them.
  return new Set(found.length === 0 && crossing.size > 0 ? moves : found);
}

type Facts = Pick<AnnotatedChange, 'difference' | 'flags' | 'size'>;

/** `items` are all of one agent's items. */
export function createCollapseCheck(
  input: AgentBootInput,
  items: readonly InboxItem[],
): (item: InboxItem, facts: Facts) => boolean {
  const getByLayer = once(() => groupBy(items, ({ layer }) => layer));
  const getMovesAcrossCut = memoize((layer: InboxItem['layer']) => {
    const moves = getByLayer().get(layer) ?? [];
    return findMovesAcrossCut(
      input,
      moves.filter((item) => !item.change.held && classifyDifference(item).difference === 'order'),
    );
  });
  return (item, { difference, flags, size }) => {
    const { change, layer, rows } = item;
    const { merge } = layer;
    if (difference === 'words' || difference === 'numbers' || flags.length > 0 || change.held) return false;
    if (!merge || rows.length === 0 || !isMarkdown(layer.path)) return false;
    if (difference === 'file') return false;
    if (rows.some((row) => changesSurroundings(merge, row))) return false;
    if (difference !== 'order') return true;
    return isHarmlessReordering(item) && !(size.loads && getMovesAcrossCut(layer).has(item));
  };
}
