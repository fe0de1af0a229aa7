// Tracks which rows of a card have been on screen whole, and which sheets are near enough to be in the page.
import { useEffect, useEffectEvent, useLayoutEffect, useRef, useState, type RefObject } from 'react';
import { mergeRanges, type TextRange } from '../../../shared/base/text/lines.ts';
import type { CardRow } from './card-rows.ts';

/** How far beyond the pane the sheets are put in the page, in pixels. */
const LOOKAHEAD = 900;
/** What stays in view above a row that is brought up. */
const TOP_MARGIN = 80;
/** Scroll positions are rounded, so the edge of a row may never come quite into view. */
const TOLERANCE = 2;

export interface CardScroll {
  /** The keys of the rows that have been on screen whole, at once or piece by piece. */
  readonly seenRows: ReadonlySet<string>;
  readonly nearSheets: ReadonlySet<string>;
  /** Scrolls to a row. `unread` brings up its first part that has not been on screen. */
  readonly scrollTo: (row: CardRow, part: 'start' | 'unread') => void;
  /** The id of the first change that is on screen or below it. */
  readonly findChangeInView: () => string | undefined;
}

const withAll = (set: ReadonlySet<string>, items: readonly string[]): ReadonlySet<string> =>
  items.every((item) => set.has(item)) ? set : new Set([...set, ...items]);

/**
 * The pane's sheets have `data-sheet`, and their entries' rows `data-row`. They are measured before each paint and on
 * each scroll. An IntersectionObserver would report a frame late, and never reports a row taller than the pane as whole.
 */
export function useCardScroll(paneRef: RefObject<HTMLElement | null>): CardScroll {
  const [seenRows, setSeenRows] = useState<ReadonlySet<string>>(new Set());
  const [nearSheets, setNearSheets] = useState<ReadonlySet<string>>(new Set());
  const [target, setTarget] = useState<{ row: CardRow; part: 'start' | 'unread' }>();
  /** For each row, the parts of its height that have been on screen. */
  const seenParts = useRef(new Map<string, TextRange[]>());
  const reachedTarget = useRef(target);

  function getSeenHeight(key: string): number {
    const [first] = seenParts.current.get(key) ?? [];
    return first && first.from <= TOLERANCE ? first.to : 0;
  }

  const measure = useEffectEvent((): void => {
    const pane = paneRef.current;
    if (!pane) return;
    const box = pane.getBoundingClientRect();
    const [top, bottom] = [Math.max(0, box.top), Math.min(innerHeight, box.bottom)];
    const sheets = [...pane.querySelectorAll<HTMLElement>('[data-sheet]')].filter((sheet) => {
      const area = sheet.getBoundingClientRect();
      return area.bottom >= top - LOOKAHEAD && area.top <= bottom + LOOKAHEAD;
    });
    const near = withAll(
      nearSheets,
      sheets.map(({ dataset }) => dataset.sheet ?? ''),
    );
    // Rows move when a sheet takes the place of its estimated height, so they count only after that.
    if (near !== nearSheets) return setNearSheets(near);

    const seen = sheets
      .flatMap((sheet) => [...sheet.querySelectorAll<HTMLElement>('[data-row]')])
      .flatMap((element) => {
        const [key = '', row] = [element.dataset.row, element.getBoundingClientRect()];
        const visible = { from: Math.max(0, top - row.top), to: Math.min(row.height, bottom - row.top) };
        if (visible.to <= visible.from) return [];
        seenParts.current.set(key, mergeRanges([...(seenParts.current.get(key) ?? []), visible]));
        return getSeenHeight(key) >= row.height - TOLERANCE ? key : [];
      });
    setSeenRows((old) => withAll(old, seen));
  });

  const reachTarget = useEffectEvent((): void => {
    const pane = paneRef.current;
    if (!pane || !target || target === reachedTarget.current) return;
    reachedTarget.current = target;
    const row = pane.querySelector(`[data-row="${target.row.key}"]`)?.getBoundingClientRect();
    const box = pane.getBoundingClientRect();
    if (!row || (target.part === 'start' && row.top >= box.top && row.bottom <= box.bottom)) return;
    const skipped = target.part === 'unread' ? getSeenHeight(target.row.key) : 0;
    const margin = Math.min(TOP_MARGIN, box.height / 4);
    pane.scrollTop += row.top + skipped - box.top - margin;
  });

  useLayoutEffect(() => {
    reachTarget();
    // oxlint-disable-next-line react/set-state-in-effect -- the rows can be measured only once they are laid out
    measure();
  });
  useEffect(() => {
    const listener = (): void => measure();
    const resizes = new ResizeObserver(listener);
    if (paneRef.current) resizes.observe(paneRef.current);
    // On a phone the pane itself moves, when the screen around it scrolls.
    addEventListener('scroll', listener, { capture: true, passive: true });
    return () => {
      resizes.disconnect();
      removeEventListener('scroll', listener, { capture: true });
    };
  }, [paneRef]);

  function scrollTo(row: CardRow, part: 'start' | 'unread'): void {
    setNearSheets((old) => withAll(old, [row.sheet]));
    setTarget({ row, part });
  }
  function findChangeInView(): string | undefined {
    const top = paneRef.current?.getBoundingClientRect().top ?? 0;
    const entries = [...(paneRef.current?.querySelectorAll<HTMLElement>('[data-change]') ?? [])];
    return entries.find((entry) => entry.getBoundingClientRect().bottom > top)?.dataset.change;
  }
  return { seenRows, nearSheets, scrollTo, findChangeInView };
}
