// Chooses the changes that a card counts instead of showing. When in doubt, a change is shown.
import { groupBy } from '../../base/collections.ts';
import { assertDefined } from '../../base/errors.ts';
import { memoize, memoizeWeak, once } from '../../base/memoize.ts';
import { isMarkdown } from '../../base/paths/file-kinds.ts';
import { LIST_MARKER, stripLineMarker } from '../../base/text/markdown.ts';
import { hasBareCommand, hasNegation, parseProse } from '../../base/text/prose.ts';
import { getOwners, type ParsedDoc, type TextUnit } from '../../base/text/units.ts';
import { getWordSet } from '../../base/text/words.ts';
import type { AgentBootInput } from '../../preview/boot/input.ts';
import { createReachLookup, type ReachLookup } from '../../preview/boot/reach.ts';
import { getChangedUnit, type MergeRow } from '../../sync/merge/rows.ts';
import type { AnnotatedChange } from '../../sync/steward/change.ts';
import { compareBoots } from './cost.ts';
import { classifyDifference, getItemNumber, isCodeBlock } from './differences.ts';
import { getIncomingRows, getOutgoingRows, type EditLayer, type InboxItem } from './inbox.ts';
import { changesSurroundings, getLeadIns } from './surroundings.ts';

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

/** Words that make the lines of a list a sequence, or that point to a neighbouring line. */
const SEQUENCE_WORD =
  /^[*_]{0,2}(?:(?:first|second|then|next|finally|last(?:ly)?|afterwards?|otherwise|step \d+)\b|首先|然后|最后|否则|第.步|步骤|まず|次に|最後に|먼저|그다음|마지막으로|сначала|затем|потом|иначе)|\b(?:(?:the|see|as) (?:\w{1,12} )?(?:above|below)|(?:next|previous|following) (?:one|line|item|step|rule)s?)\b|上述|上記|下記|上一条|下一条/i;

/** The headings and items whose lines must stay in order. */
const getOrderedOwners = memoizeWeak(
  ({ units }: ParsedDoc) =>
    new Set(units.filter(({ text }) => SEQUENCE_WORD.test(stripLineMarker(text))).map(({ owner }) => owner)),
);

function isHarmlessReordering({ layer, rows }: InboxItem): boolean {
  const { base, work } = assertDefined(layer.merge);
  const units = new Set(rows.map(getChangedUnit));
  return rows.every((row) => {
    const [unit, doc] = [getChangedUnit(row), row.approved ? base : work];
    if (isCodeLine(unit)) return false;
    // A whole section keeps the order of its own lines.
    if (unit.owner && units.has(unit.owner)) return true;
    return (
      getItemNumber(unit.text) === undefined && !getOrderedOwners(doc).has(unit.owner) && !isSentencePart(doc, unit)
    );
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

/** Words in a heading or a file's name that say whether the text under it holds. */
const STATUS_WORD =
  /\b(?:allow|permit|approv|forbid|prohibit|bann?|block|den[yi]|reject|restrict|requir|must|always|only|dont|avoid|deprecat|obsolete|wrong|bad|done|todo|pending)|允许|必须|完成|待办|废弃|許可|必須|完了|허용|필수|완료|разреш|запре/i;
const hasStatusWord = (text: string): boolean => STATUS_WORD.test(text) || hasNegation(parseProse(text));

/** The lines outside a move that its text depends on. Of those, a title only names the file. */
function listGoverningTexts({ layer, rows }: InboxItem): { titles: Set<string>; others: Set<string> } {
  const { base, work } = assertDefined(layer.merge);
  const own = new Set(rows.map(getChangedUnit));
  const [titles, others] = [new Set<string>(), new Set<string>()];
  for (const row of rows) {
    const unit = getChangedUnit(row);
    const leadIn = getLeadIns(row.approved ? base : work)[unit.index];
    for (const each of [...getOwners(unit), ...(leadIn ? [leadIn] : [])])
      if (!own.has(each)) (each.level === 1 && each.index === 0 ? titles : others).add(stripLineMarker(each.text));
  }
  return { titles, others };
}

/** Whether text that moved to another file means there what it meant here, and comes with no new words. */
function keepsSense(source: InboxItem, destination: InboxItem): boolean {
  const [old, next] = [listGoverningTexts(source), listGoverningTexts(destination)];
  const [before, after] = [new Set([...old.titles, ...old.others]), new Set([...next.titles, ...next.others])];
  const unshared = [...before, ...after].filter((text) => before.has(text) !== after.has(text));
  const paths = [source.layer.path, destination.layer.path];
  if ([...next.others].some((text) => !before.has(text)) || [...unshared, ...paths].some(hasStatusWord)) return false;

  // With several headings, each line must have kept its own.
  const getPlace = (row: MergeRow): string => `${stripLineMarker(getChangedUnit(row).under)}\n${row.text}`;
  const places = new Set(source.rows.map(getPlace));
  const isMisplaced = (row: MergeRow): boolean =>
    !places.has(getPlace(row)) && next.others.has(stripLineMarker(getChangedUnit(row).under)) && old.others.size > 1;
  if (destination.rows.some(isMisplaced)) return false;

  const removed = new Set(source.change.removed);
  const known = getWordSet([...before, destination.layer.path].join('\n'));
  return destination.change.added.every(
    (line) => removed.has(line) || [...getWordSet(line)].every((word) => known.has(word)),
  );
}

function isHarmlessFileMove(source: InboxItem, getReach: ReachLookup): boolean {
  const { destination, deletesFile, change } = source;
  if (!destination || deletesFile || change.shared) return false;
  const [from, to] = [getReach(source.layer.path), getReach(destination.layer.path)];
  // Nobody has read a note, so its text is new wherever it would count as approved.
  if (to.reach === 'boots' || (from.isNote && to.policy !== 'log')) return false;
  const isPlainText = ({ layer, rows }: InboxItem): boolean =>
    isMarkdown(layer.path) &&
    rows.every((row) => !isCodeLine(getChangedUnit(row)) && !changesSurroundings(assertDefined(layer.merge), row));
  return isPlainText(source) && isPlainText(destination) && keepsSense(source, destination);
}

/** Whether a new indent puts a line under another item. */
function changesNesting({ rows }: InboxItem): boolean {
  const getDepths = (side: readonly MergeRow[]): string =>
    side
      .map(getChangedUnit)
      .flatMap((unit, at) => (at === 0 || unit.kind === 'item' ? getOwners(unit).length : []))
      .join();
  return getDepths(getOutgoingRows(rows)) !== getDepths(getIncomingRows(rows));
}

type Facts = Pick<AnnotatedChange, 'difference' | 'flags' | 'pinned'>;

/** `items` are all of one agent's items. */
export function createCollapseCheck(
  input: AgentBootInput,
  items: readonly InboxItem[],
): (item: InboxItem, facts: Facts) => boolean {
  const getReach = createReachLookup(input.syncState, input.fleet, input.today);
  const getItemsByLayer = once(() => groupBy(items, ({ layer }) => layer));
  const getMovesAcrossCut = memoize((layer: EditLayer) => {
    const own = getItemsByLayer().get(layer) ?? [];
    const moves = own.filter((item) => !item.change.held && classifyDifference(item).difference === 'order');
    return findMovesAcrossCut(input, moves);
  });
  return (item, { difference, flags, pinned }) => {
    const { change, layer, rows } = item;
    if (difference === 'words' || difference === 'numbers' || flags.length > 0 || pinned || change.held) return false;
    if (difference === 'file') return isHarmlessFileMove(item, getReach);
    if (!isMarkdown(layer.path) || rows.some((row) => changesSurroundings(assertDefined(layer.merge), row)))
      return false;
    if (difference !== 'order') return !changesNesting(item);
    if (!isHarmlessReordering(item)) return false;
    return getReach(layer.path).reach !== 'boots' || !getMovesAcrossCut(layer).has(item);
  };
}
