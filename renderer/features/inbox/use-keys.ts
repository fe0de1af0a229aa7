import { useEffect, useEffectEvent } from 'react';
import { hasOpenDialog, isTyping } from '../../state/menu-actions.ts';

/** Single keys, named as `a`, `1` or `escape`. They rest while one is typing, or a dialog is open. */
export function useKeys(actions: Readonly<Record<string, (() => void) | undefined>>): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (event.ctrlKey || event.metaKey || event.altKey || isTyping(event.target) || hasOpenDialog()) return;
    // On a keyboard without Latin letters, the key's place stands for its letter; on some, digits need Shift.
    const key =
      /^\P{ASCII}$/u.test(event.key) || event.code.startsWith('Digit')
        ? event.code.replace(/^(?:Key|Digit)/, '')
        : event.key;
    const action = actions[key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    // A key that is held down must not decide a whole inbox unseen.
    if (!event.repeat || /^(?:j|k|arrow.*)$/i.test(key)) action();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKey(event);
    addEventListener('keydown', listener);
    return () => removeEventListener('keydown', listener);
  }, []);
}
