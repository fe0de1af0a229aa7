import { useEffect, useState } from 'react';
import type { Draft, DraftState } from './draft.ts';

/** A shorter text is previewed at every key. */
const LONG_TEXT = 30_000;
const PAUSE_MS = 200;
const LONGEST_WAIT_MS = 2_000;

export interface Settled extends DraftState {
  /** Keys have come since `text`. */
  readonly isBehind?: boolean;
}

/** A draft's state for the page around the editor. In a long text it waits for a pause in the typing, since a preview costs more than a key. */
export function useSettled({ state }: Draft): Settled {
  const [shown, show] = useState<Settled>(state.getState);
  useEffect(() => {
    let [timer, behindSince] = [0, 0];
    function catchUp(): void {
      clearTimeout(timer);
      behindSince = 0;
      show(state.getState());
    }
    catchUp();
    const stop = state.subscribe((now, before) => {
      const isQuiet =
        now.base === before.base &&
        now.clash === before.clash &&
        now.missing === before.missing &&
        now.stored !== 'failed';
      if (!isQuiet || now.text.length < LONG_TEXT) return catchUp();
      if (now.text === before.text) return behindSince > 0 ? undefined : catchUp();
      if (behindSince === 0) show((last) => ({ ...last, isBehind: true }));
      behindSince ||= Date.now();
      clearTimeout(timer);
      timer = window.setTimeout(catchUp, Math.min(PAUSE_MS, behindSince + LONGEST_WAIT_MS - Date.now()));
    });
    return () => {
      stop();
      clearTimeout(timer);
    };
  }, [state]);
  return shown;
}
