// Choosing some of a merge's rows can leave a line under the wrong heading or item, for example when a section's move
// is accepted and a removal inside it is not. This moves each such line back under its owner.
import { assertDefined } from '../../base/errors.ts';
import { getChildren } from '../../base/text/match.ts';
import { encloses, type TextUnit } from '../../base/text/units.ts';
import { getRowUnit, type MergeRow, type TextMerge } from './rows.ts';

type Side = keyof TextMerge['lineIds'];
/** The id of the file itself, which owns the lines above its first heading. */
const ROOT_ID = -1;

interface TreeNode {
  readonly row?: MergeRow;
  readonly id: number;
  readonly children: TreeNode[];
  parent?: TreeNode;
}

const getLevel = ({ row }: TreeNode): number => (row ? getRowUnit(row).level : 0);
const isStewardLine = (row: MergeRow | undefined): boolean => row?.approved?.level === 0 && !row.work;

export function moveUnderOwners(merge: TextMerge, rows: readonly MergeRow[]): MergeRow[] {
  const getId = (side: Side, unit: TextUnit | undefined): number => merge.lineIds[side][unit?.index ?? -1] ?? ROOT_ID;

  /** The lines that show where a row belongs. A rewording in place goes where the steward has put the old line. */
  function getPositions(row: MergeRow): (readonly [Side, TextUnit])[] {
    const { approved, work, replaces, change, held, isElsewhere } = row;
    const old = approved ?? (change === 'add' && (held || !isElsewhere) ? replaces?.approved : undefined);
    return [...(old ? [['approved', old] as const] : []), ...(work ? [['work', work] as const] : [])];
  }

  const root: TreeNode = { id: ROOT_ID, children: [] };
  const nodes = rows.map((row): TreeNode => ({
    row,
    id: getId(row.approved ? 'approved' : 'work', getRowUnit(row)),
    children: [],
  }));
  const byId = new Map([root, ...nodes].map((node) => [node.id, node]));

  /** The nearest earlier sibling that is already under `owner`. */
  function findSibling(owner: TreeNode, side: Side, unit: TextUnit): TreeNode | undefined {
    const siblings = getChildren(merge[side], unit.owner);
    for (let at = siblings.indexOf(unit) - 1; at >= 0; at--) {
      const sibling = byId.get(getId(side, siblings[at]));
      if (sibling?.parent === owner) return sibling;
    }
    return undefined;
  }

  function hasRightOwner(row: MergeRow, above: TreeNode): boolean {
    const owners = getPositions(row).map(([side, unit]) => getId(side, unit.owner));
    if (owners.includes(above.id) || !owners.some((id) => byId.has(id))) return true;
    // If the other side added a title over the whole file, its sections belong under that title.
    if (getRowUnit(row).level && owners.includes(ROOT_ID)) return true;
    // Under a heading that the agent removed, the agent's line stays after the line that it followed.
    return Boolean(row.work && above.row?.base && !above.row.work && findSibling(above, 'work', row.work));
  }

  const misplaced: TreeNode[] = [];
  const open = [root];
  for (const node of nodes) {
    const row = assertDefined(node.row);
    const depth = open.findLastIndex((each) => !each.row || encloses(getRowUnit(each.row), getRowUnit(row)));
    const above = assertDefined(open[depth]);
    if (hasRightOwner(row, above)) {
      above.children.push(node);
      node.parent = above;
    } else misplaced.push(node);
    // A misplaced heading or item takes its own lines along, and does not become the owner of any others.
    open.splice(node.parent ? depth + 1 : open.length, Infinity, ...(node.parent ? [node] : []));
  }
  if (misplaced.length === 0) return [...rows];

  const isWithin = (node: TreeNode | undefined, other: TreeNode): boolean =>
    node !== undefined && (node === other || isWithin(node.parent, other));
  for (const node of misplaced) {
    const positions = getPositions(assertDefined(node.row));
    const [side, unit] = assertDefined(positions.find(([each, { owner }]) => byId.has(getId(each, owner))));
    const wanted = assertDefined(byId.get(getId(side, unit.owner)));
    // Avoid a cycle: each side may have put one of two headings under the other.
    const owner = isWithin(wanted, node) ? root : wanted;
    const { children } = owner;
    const sibling = findSibling(owner, side, unit);
    let at = sibling ? children.indexOf(sibling) + 1 : 0;
    // In the same place, the steward's lines come first. An owner's own lines come before its subsections.
    while (side === 'work' && isStewardLine(children[at]?.row)) at++;
    const firstSection = children.findIndex(getLevel);
    const lines = firstSection === -1 ? children.length : firstSection;
    children.splice(unit.level ? Math.max(at, lines) : Math.min(at, lines), 0, node);
    node.parent = owner;
  }
  const flatten = ({ row, children }: TreeNode): MergeRow[] => [...(row ? [row] : []), ...children.flatMap(flatten)];
  return flatten(root);
}
