import { useEffect, useEffectEvent } from 'react';
import { hasOpenDialog, isTyping } from '../../state/menu-actions.ts';

/** Single-key shortcuts, named like `a`, `1` or `escape`. They are off while the user types or a dialog is open. */
export function useKeys(actions: Readonly<Record<string, (() => void) | undefined>>): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (event.ctrlKey || event.metaKey || event.altKey || isTyping(event.target) || hasOpenDialog()) return;
    // Use the physical key on layouts without Latin letters, and for digits, which need Shift on some layouts.
    const key =
      /^\P{ASCII}$/u.test(event.key) || event.code.startsWith('Digit')
        ? event.code.replace(/^(?:Key|Digit)/, '')
        : event.key;
    const action = actions[key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    // Only navigation repeats. Holding a key down must not decide changes that the user has not seen.
    if (!event.repeat || /^(?:j|k|arrow.*)$/i.test(key)) action();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKey(event);
    addEventListener('keydown', listener);
    return () => removeEventListener('keydown', listener);
  }, []);
}
