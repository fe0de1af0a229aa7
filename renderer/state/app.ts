import { create } from 'zustand';
import { toProblem } from '../../shared/base/errors.ts';

export interface Toast {
  readonly id: number;
  readonly text: string;
  readonly failed?: boolean;
  /** The ids of the secrets that caused the refusal. */
  readonly secrets?: readonly string[] | undefined;
  readonly undo?: () => Promise<unknown>;
}

interface AppState {
  /** Whether the shell has answered the first request. */
  readonly ready: boolean;
  readonly desktop: boolean;
  readonly toast?: Toast | undefined;
  /** The latest progress message from the core. */
  readonly progress: string;
}

export const useApp = create<AppState>(() => ({ ready: false, desktop: false, progress: '' }));

let lastToastId = 0;
export const toast = (text: string, more: Omit<Toast, 'id' | 'text'> = {}): void =>
  useApp.setState({ toast: { id: ++lastToastId, text, ...more } });

export const dismissToast = (): void => useApp.setState({ toast: undefined });

export function undoFromToast(): void {
  const { toast: shown } = useApp.getState();
  dismissToast();
  shown?.undo?.().catch(toastError);
}

export function toastError(error: unknown): void {
  const { message, next, secrets } = toProblem(error);
  toast(secrets ? message : `${message} ${next}`, { failed: true, secrets });
}
