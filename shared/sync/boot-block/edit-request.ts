import { alignLines } from '../../base/text/align.ts';
import { parseDoc, type TextUnit } from '../../base/text/units.ts';

function formatSection(title: string, units: readonly TextUnit[]): string[] {
  if (units.length === 0) return [];
  const lines = units.flatMap((unit, at) => {
    const sameSection =
      unit.level > 0 || unit.under === '' || [units[at - 1]?.under, units[at - 1]?.text].includes(unit.under);
    return sameSection ? [unit.text] : [`(under ${unit.under})`, unit.text];
  });
  return ['', title, ...lines];
}

/** The instructions for a requested edit, as the agent reads them. */
export function formatEditRequest(path: string, current: string, wanted: string | undefined): string {
  const opening = `Your steward asks for this edit to ${path}. Make it with your own file tools, and change nothing else.`;
  if (wanted === undefined) return `${opening}\n\nDelete the file.\n`;
  const [before, after] = [parseDoc(current).units, parseDoc(wanted).units];
  const { to, from, moved } = alignLines(before, after);
  const removed = before.filter((unit) => to[unit.index] === -1);
  const added = after.filter((unit) => from[unit.index] === -1);
  const moves = after.filter((unit) => moved.has(from[unit.index] ?? -1));
  return [
    opening,
    ...formatSection('Remove these lines:', removed),
    ...formatSection('Add these lines:', added),
    ...(moves.length > 0 ? ['', 'Move these lines:'] : []),
    ...moves.flatMap((unit) => [
      unit.index === 0 ? '(to the top)' : `(to follow ${after[unit.index - 1]?.text})`,
      unit.text,
    ]),
    '',
  ].join('\n');
}
