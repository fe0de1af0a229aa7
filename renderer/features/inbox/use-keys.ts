import { useEffect, useEffectEvent } from 'react';
import { hasOpenDialog, isTyping } from '../../state/menu-actions.ts';

/** Single-key shortcuts, named like `a`, `shift+a` or `escape`. They are off while the user types or a dialog is open. */
export function useKeys(actions: Readonly<Record<string, (() => void) | undefined>>): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (event.ctrlKey || event.metaKey || event.altKey || isTyping(event.target) || hasOpenDialog()) return;
    // Use the physical key on layouts without Latin letters.
    const key = (/^\P{ASCII}$/u.test(event.key) ? event.code.replace(/^Key/, '') : event.key).toLowerCase();
    const action = actions[event.shiftKey ? `shift+${key}` : key];
    if (!action) return;
    event.preventDefault();
    // Only navigation repeats. Holding a key down must not decide changes that the user has not seen.
    if (!event.repeat || /^(?:[jknp]|arrow.*)$/.test(key)) action();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKey(event);
    addEventListener('keydown', listener);
    return () => removeEventListener('keydown', listener);
  }, []);
}
