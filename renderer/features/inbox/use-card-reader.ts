// What a card shows, and how much of it has been read.
import { useMemo, useState, type RefObject } from 'react';
import { groupBy } from '../../../shared/base/collections.ts';
import type { CardDiff } from '../../../shared/review/inbox/card-diff.ts';
import type { AnnotatedChange } from '../../../shared/sync/steward/change.ts';
import type { InboxCard } from '../../state/review.ts';
import { layOutCard, mapHeadingRows, type CardRow } from './card-rows.ts';
import type { CardEntries } from './use-card-entries.ts';
import { useCardScroll, type CardScroll } from './use-card-scroll.ts';

export interface CardReader extends CardScroll {
  readonly entries: CardEntries;
  readonly rows: readonly CardRow[];
  /** Until the file's text is loaded, the rows have only the changes' own lines. */
  readonly isLoaded: boolean;
  readonly showsCollapsed: boolean;
  readonly showsWholeFile: boolean;
  readonly toggleCollapsed: () => void;
  readonly toggleWholeFile: () => void;
  readonly openFold: (fold: CardRow) => void;
  /** Empty for a collapsed change that is folded away. */
  readonly getRows: (id: string) => readonly CardRow[];
  readonly listUnreadRows: (change: AnnotatedChange) => CardRow[];
  /** Whether all of the change has been on screen, with any new heading above it. */
  readonly isRead: (change: AnnotatedChange) => boolean;
}

export function useCardReader(
  { path, changes }: InboxCard,
  diff: CardDiff | undefined,
  entries: CardEntries,
  paneRef: RefObject<HTMLElement | null>,
): CardReader {
  const [showsCollapsed, setShowsCollapsed] = useState(false);
  const [showsWholeFile, setShowsWholeFile] = useState(false);
  const [openFolds, setOpenFolds] = useState<ReadonlySet<string>>(new Set());
  const scroll = useCardScroll(paneRef);

  // A string, so that a decision does not lay out the card again.
  const hiddenIds = entries.changes.flatMap((change) => (change.collapsed && !showsCollapsed ? change.id : [])).join();
  const rows = useMemo(() => {
    const isOpen = (key: string): boolean => showsWholeFile || openFolds.has(key);
    return layOutCard(diff?.parts ?? [], { path, changes, hidden: new Set(hiddenIds.split(',')), isOpen });
  }, [diff, path, changes, hiddenIds, showsWholeFile, openFolds]);
  const rowsByChange = useMemo(() => groupBy(rows, (row) => row.change), [rows]);
  const headingRows = useMemo(() => mapHeadingRows(rows), [rows]);

  const getRows = (id: string): readonly CardRow[] => rowsByChange.get(id) ?? [];
  const listUnreadRows = ({ id }: AnnotatedChange): CardRow[] =>
    [...(headingRows.get(id) ?? []), ...getRows(id)].filter(({ key }) => !scroll.seenRows.has(key));
  return {
    ...scroll,
    entries,
    rows,
    isLoaded: diff !== undefined,
    showsCollapsed,
    showsWholeFile,
    toggleCollapsed: () => setShowsCollapsed(!showsCollapsed),
    toggleWholeFile: () => setShowsWholeFile(!showsWholeFile),
    openFold: ({ key }) => setOpenFolds(new Set([...openFolds, key])),
    getRows,
    listUnreadRows,
    isRead: (change) => getRows(change.id).length > 0 && listUnreadRows(change).length === 0,
  };
}
