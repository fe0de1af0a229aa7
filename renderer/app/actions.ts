// What the desktop's menu and the keyboard can both ask for. Whichever part of the page can do it signs up.
import { useEffect, useEffectEvent } from 'react';
import type { MenuAction } from '../../shared/shell.ts';

const handlers = new Map<MenuAction, () => void>();

/** Returns whether anything on screen took it. */
export function perform(action: MenuAction): boolean {
  const handler = handlers.get(action);
  handler?.();
  return handler !== undefined;
}

export function useMenuAction(action: MenuAction, handler: () => void, enabled = true): void {
  const latest = useEffectEvent(handler);
  useEffect(() => {
    if (!enabled) return undefined;
    handlers.set(action, () => latest());
    return () => void handlers.delete(action);
  }, [action, enabled]);
}

const KEYS: Readonly<Record<string, MenuAction>> = { s: 'save', f: 'find' };

export const isTyping = (target: EventTarget | null): boolean =>
  target instanceof HTMLElement && (target.isContentEditable || target.matches('input, textarea, select'));

export const hasOpenDialog = (): boolean => document.querySelector('dialog[open], [role=menu]') !== null;

export function onShortcut(event: KeyboardEvent): void {
  const action = (event.ctrlKey || event.metaKey) && !event.altKey ? KEYS[event.key.toLowerCase()] : undefined;
  if (action && !hasOpenDialog() && perform(action)) event.preventDefault();
}

export const MODIFIER = navigator.userAgent.includes('Mac') ? '⌘' : 'Ctrl';
