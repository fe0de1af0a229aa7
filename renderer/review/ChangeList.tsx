import { Fragment, useState, type ReactNode } from 'react';
import type { Change } from '../../shared/review/change.ts';
import { LIST_MARKER } from '../../shared/text/markdown.ts';
import { count } from '../../shared/text/wording.ts';
import { Badge } from '../ui/Badge.tsx';
import { VisibleText } from '../ui/Excerpt.tsx';

const PAGE = 300;

function summaryOf({ kind, added, removed, renamedFrom }: Change): string {
  const gist = (lines: readonly string[]): string =>
    (lines.find((line) => !line.startsWith('<!--')) ?? lines[0] ?? '').replace(LIST_MARKER, '').slice(0, 200);
  if (kind === 'rename') return `Renamed from ${renamedFrom}`;
  if (kind === 'delete') return `Deleted, with its ${count(removed.length, 'line')}`;
  if (kind === 'create') return `A file of ${count(added.length, 'line')}`;
  if (kind === 'move') return `Moved: ${gist(added)}`;
  if (added.length === 0) return `− ${gist(removed)}`;
  return removed.length === 0 ? `+ ${gist(added)}` : `→ ${gist(added)}`;
}

const groupOf = (change: Change): string =>
  change.held || change.kind === 'delete' || (change.kind === 'edit' && change.removed.length > 0)
    ? 'Look first'
    : 'Routine';

const keepInView = (element: HTMLElement | null): void => element?.scrollIntoView({ block: 'nearest' });

export function ChangeList({
  changes,
  current,
  onSelect,
}: {
  changes: readonly Change[];
  current: Change | undefined;
  onSelect: (change: Change) => void;
}): ReactNode {
  const [pages, setPages] = useState(1);
  const shown = changes.slice(0, Math.max(pages * PAGE, current ? changes.indexOf(current) + 10 : 0));
  return (
    <nav className="changes" aria-label="Changes">
      {shown.map((change, index) => {
        const above = shown[index - 1];
        return (
          <Fragment key={change.id}>
            {(!above || groupOf(above) !== groupOf(change)) && <h2 className="label">{groupOf(change)}</h2>}
            <button
              type="button"
              className="row change"
              ref={change === current ? keepInView : undefined}
              aria-current={change === current ? 'true' : undefined}
              onClick={() => onSelect(change)}
            >
              <span className="cluster">
                <strong>{change.agent}</strong>
                <span className="muted grow clipped">{change.path}</span>
                {change.shared && <Badge tone="grey">Shared</Badge>}
                {change.held && <Badge tone="grey">Held</Badge>}
              </span>
              <span className="clipped">
                <VisibleText text={summaryOf(change)} />
              </span>
            </button>
          </Fragment>
        );
      })}
      {changes.length > shown.length && (
        <button type="button" className="row link" onClick={() => setPages(pages * 3)}>
          Show more
        </button>
      )}
    </nav>
  );
}
