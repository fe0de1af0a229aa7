import { useEffect, useState } from 'react';

const DEBOUNCE_MS = 200;

/** The text as it was at the last pause in typing, for work that is too slow for every keystroke. */
export function useDebounced(text: string): string {
  const [debounced, setDebounced] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setDebounced(text), DEBOUNCE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return debounced;
}
