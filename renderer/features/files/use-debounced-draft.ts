import { useEffect, useState } from 'react';
import type { DraftState, FileDraft } from './draft.ts';

/** A shorter text is previewed at every keystroke. */
const MIN_DEBOUNCED_LENGTH = 30_000;
const DEBOUNCE_MS = 200;
const MAX_WAIT_MS = 2_000;

export interface DebouncedDraft extends DraftState {
  /** The user has typed more since `text`. */
  readonly isBehind?: boolean;
}

/** A draft's state for the panels around the editor. For a long text it waits for a pause in typing, as previews are slow. */
export function useDebouncedDraft({ state }: FileDraft): DebouncedDraft {
  const [shown, show] = useState<DebouncedDraft>(state.getState);
  useEffect(() => {
    let [timer, behindSince] = [0, 0];
    function catchUp(): void {
      clearTimeout(timer);
      behindSince = 0;
      show(state.getState());
    }
    catchUp();
    const stop = state.subscribe((now, before) => {
      const isOnlyTyping =
        now.base === before.base &&
        now.clash === before.clash &&
        now.missing === before.missing &&
        now.stored !== 'failed';
      if (!isOnlyTyping || now.text.length < MIN_DEBOUNCED_LENGTH) return catchUp();
      if (now.text === before.text) return behindSince > 0 ? undefined : catchUp();
      if (behindSince === 0) show((last) => ({ ...last, isBehind: true }));
      behindSince ||= Date.now();
      clearTimeout(timer);
      timer = window.setTimeout(catchUp, Math.min(DEBOUNCE_MS, behindSince + MAX_WAIT_MS - Date.now()));
    });
    return () => {
      stop();
      clearTimeout(timer);
    };
  }, [state]);
  return shown;
}
