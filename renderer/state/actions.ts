// What the desktop's menu, the palette and the keyboard can all ask for. Whichever part of the page can do it signs up.
import { useEffect, useEffectEvent } from 'react';
import type { MenuAction } from '../../shared/base/desktop-shell.ts';
import { go, type Screen } from './route.ts';

const handlers = new Map<MenuAction, () => void>();

/** Returns whether anything on screen took it. */
export function perform(action: MenuAction): boolean {
  const handler = handlers.get(action);
  handler?.();
  return handler !== undefined;
}

export const canPerform = (action: MenuAction): boolean => handlers.has(action);

let awaited: MenuAction | undefined;

/** Goes to the screen that can do it, which does it once it is there. */
export function performOn(screen: Screen, action: MenuAction): void {
  if (perform(action)) return;
  awaited = action;
  go({ screen, path: undefined });
}

export function useMenuAction(action: MenuAction, handler: () => void, enabled = true): void {
  const latest = useEffectEvent(handler);
  useEffect(() => {
    if (!enabled) return undefined;
    handlers.set(action, () => latest());
    if (awaited === action) {
      awaited = undefined;
      latest();
    }
    return () => void handlers.delete(action);
  }, [action, enabled]);
}

const KEYS: Readonly<Record<string, MenuAction>> = { s: 'save', f: 'find', k: 'palette', '/': 'shortcuts' };

export const isTyping = (target: EventTarget | null): boolean =>
  target instanceof HTMLElement && (target.isContentEditable || target.matches('input, textarea, select'));

export const hasOpenDialog = (): boolean => document.querySelector('dialog[open], [role=menu]') !== null;

export function onShortcut(event: KeyboardEvent): void {
  const action = (event.ctrlKey || event.metaKey) && !event.altKey ? KEYS[event.key.toLowerCase()] : undefined;
  if (action && !hasOpenDialog() && perform(action)) event.preventDefault();
}

export const MODIFIER = navigator.userAgent.includes('Mac') ? '⌘' : 'Ctrl';
