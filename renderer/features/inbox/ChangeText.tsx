import type { ReactNode } from 'react';
import type { Change, ContextLine } from '../../../shared/sync/steward/change.ts';
import { Excerpt } from '../../ui/Excerpt.tsx';

/** Whether the change has two competing texts that the user must choose between. */
export const hasTwoSides = ({ held, heldBecause, added, removed, kind }: Change): boolean =>
  held && heldBecause !== 'block' && kind === 'edit' && added.length > 0 && removed.length > 0;

/** A blank line is kept or dropped together with the line below it. */
const linesWithout = (lines: readonly ContextLine[], without: ContextLine['mark']): ContextLine[] =>
  lines.filter(
    (line, at) => (line.mark === 'same' && line.spans.length === 0 ? lines[at + 1] : line)?.mark !== without,
  );

/** Each side scrolls separately, and starts at its first changed line. */
function scrollToDifference(side: HTMLElement | null): void {
  const [excerpt, line] = [side?.querySelector('.excerpt'), side?.querySelector('.added, .removed')];
  if (excerpt && line) excerpt.scrollTop += line.getBoundingClientRect().top - excerpt.getBoundingClientRect().top - 88;
}

/** A change with two sides is either held or a wipe. */
function getSideTitles({ agent, held, heldBecause }: Change): [leftTitle: string, rightTitle: string] {
  if (heldBecause === 'dispute') return ['The current decision', 'The other decision'];
  return [held ? 'Your text' : 'The old text', `${agent}’s text`];
}

interface Props {
  readonly change: Change;
  readonly lines: readonly ContextLine[];
  readonly isSideBySide: boolean;
}

export function ChangeText({ change, lines, isSideBySide }: Props): ReactNode {
  if (!isSideBySide) return <Excerpt label="The change" lines={lines} />;
  const side = (title: string, without: ContextLine['mark']): ReactNode => (
    <div key={`${title} ${lines.length}`} ref={scrollToDifference} className="stack">
      <h2>{title}</h2>
      <Excerpt label={title} lines={linesWithout(lines, without)} />
    </div>
  );
  const [leftTitle, rightTitle] = getSideTitles(change);
  return (
    <div className="sides">
      {side(leftTitle, 'added')}
      {side(rightTitle, 'removed')}
    </div>
  );
}
