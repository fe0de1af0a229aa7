import { create } from 'zustand';
import { problemOf } from '../../shared/base/errors.ts';
import type { Session } from '../../shared/runtimes/common/boot/boot.ts';

export type OpenDialog =
  | {
      readonly kind:
        | 'new-fleet'
        | 'clone'
        | 'settings'
        | 'key'
        | 'deploy'
        | 'add-agent'
        | 'pushed'
        | 'doctor'
        | 'alerts'
        | 'add-task'
        | 'palette'
        | 'shortcuts';
    }
  | { readonly kind: 'answer' | 'reopen'; readonly task: string }
  | { readonly kind: 'eval'; readonly name?: string; readonly member?: string }
  | { readonly kind: 'roll-back'; readonly member: string; readonly from: number; readonly to: number }
  | { readonly kind: 'remote'; readonly member?: string }
  | {
      readonly kind:
        'link' | 'invite' | 'compare' | 'retire' | 'connect' | 'disconnect' | 'memory' | 'ledger' | 'allow-evals';
      readonly member: string;
    }
  | { readonly kind: 'fit'; readonly member: string; readonly file: string; readonly from?: 'deploy' }
  | {
      readonly kind: 'pin';
      readonly member: string;
      readonly file: string;
      readonly text: string;
      readonly session: Session;
    };

export interface Toast {
  readonly id: number;
  readonly text: string;
  readonly failed?: boolean;
  /** The ids of the secrets that it was refused over. */
  readonly secrets?: readonly string[] | undefined;
  readonly undo?: () => Promise<unknown>;
}

interface AppState {
  /** Whether the shell has said hello. */
  readonly ready: boolean;
  readonly desktop: boolean;
  readonly dialog?: OpenDialog | undefined;
  readonly toast?: Toast | undefined;
  /** What the core last said it was doing. */
  readonly progress: string;
}

export const useApp = create<AppState>(() => ({ ready: false, desktop: false, progress: '' }));

export const openDialog = (dialog: OpenDialog): void => useApp.setState({ dialog, progress: '' });
export const closeDialog = (): void => useApp.setState({ dialog: undefined });

let lastToast = 0;
export const toast = (text: string, more: Omit<Toast, 'id' | 'text'> = {}): void =>
  useApp.setState({ toast: { id: ++lastToast, text, ...more } });

export const dismissToast = (): void => useApp.setState({ toast: undefined });

export function toastError(error: unknown): void {
  const { message, next, secrets } = problemOf(error);
  toast(secrets ? message : `${message} ${next}`, { failed: true, secrets });
}
