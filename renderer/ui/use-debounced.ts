import { useEffect, useState } from 'react';

const DEBOUNCE_MS = 200;

/** A text as it was at the last pause in the typing, for work that costs more than a key. */
export function useDebounced(text: string): string {
  const [paused, setPaused] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setPaused(text), DEBOUNCE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return paused;
}
