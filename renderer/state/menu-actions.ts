// Actions that the desktop menu, the palette and the keyboard can trigger. Components register handlers while mounted.
import { useEffect, useEffectEvent } from 'react';
import type { MenuAction } from '../../shared/base/desktop-shell.ts';
import { navigate, type Screen } from './route.ts';

const handlers = new Map<MenuAction, () => void>();

/** Returns whether a component handled the action. */
export function runMenuAction(action: MenuAction): boolean {
  const handler = handlers.get(action);
  handler?.();
  return handler !== undefined;
}

export const canRunMenuAction = (action: MenuAction): boolean => handlers.has(action);

let pendingAction: MenuAction | undefined;

/** If the action has no handler yet, opens `screen` and runs the action when the handler is registered. */
export function runMenuActionOnScreen(screen: Screen, action: MenuAction): void {
  if (runMenuAction(action)) return;
  pendingAction = action;
  navigate({ screen, path: undefined });
}

export function useMenuAction(action: MenuAction, handler: () => void, enabled = true): void {
  const latest = useEffectEvent(handler);
  useEffect(() => {
    if (!enabled) return undefined;
    handlers.set(action, () => latest());
    if (pendingAction === action) {
      pendingAction = undefined;
      latest();
    }
    return () => void handlers.delete(action);
  }, [action, enabled]);
}

const SHORTCUT_KEYS: Readonly<Record<string, MenuAction>> = {
  s: 'save',
  f: 'find',
  i: 'why',
  k: 'palette',
  '/': 'shortcuts',
};

export const isTyping = (target: EventTarget | null): boolean =>
  target instanceof HTMLElement && (target.isContentEditable || target.matches('input, textarea, select'));

export const hasOpenDialog = (): boolean => document.querySelector('dialog[open], [role=menu]') !== null;

export function handleShortcut(event: KeyboardEvent): void {
  const action = (event.ctrlKey || event.metaKey) && !event.altKey ? SHORTCUT_KEYS[event.key.toLowerCase()] : undefined;
  if (action && !hasOpenDialog() && runMenuAction(action)) event.preventDefault();
}

export const MODIFIER_KEY = navigator.userAgent.includes('Mac') ? '⌘' : 'Ctrl';
