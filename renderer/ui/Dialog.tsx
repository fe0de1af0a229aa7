import { useId, useLayoutEffect, useRef, type ReactNode, type RefObject } from 'react';
import { useAsyncAction } from '../api/hooks.ts';
import { closeDialog } from '../state/dialog.ts';
import { Button } from './Button.tsx';
import { ProblemNote } from './Note.tsx';
import { enableKeyboardScroll } from './scrolling.ts';

interface Props {
  readonly title: string;
  readonly wide?: boolean;
  readonly onClose?: () => void;
  /** The main button. If `work` throws, the dialog stays open and shows the error. */
  readonly submit?:
    { readonly label: string; readonly disabled?: boolean; readonly work: () => Promise<unknown> } | undefined;
  /** Shown at the start of the footer. */
  readonly aside?: (busy: boolean) => ReactNode;
  readonly children: ReactNode;
}

/** Keeps a dialog element open while it is mounted. It is closed before removal, because that restores the focus. */
export function useModal(): RefObject<HTMLDialogElement | null> {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const { current } = dialog;
    current?.showModal();
    return () => current?.close();
  }, []);
  return dialog;
}

export function Dialog({ title, wide = false, onClose = closeDialog, submit, aside, children }: Props): ReactNode {
  const [titleId, dialog] = [useId(), useModal()];
  const { busy, problem, run } = useAsyncAction();
  return (
    <dialog
      ref={dialog}
      className={`dialog ${wide ? 'wide' : ''}`}
      aria-labelledby={titleId}
      onClose={(event) => event.currentTarget.open || onClose()}
      onCancel={(event) => {
        if (busy) event.preventDefault();
      }}
    >
      <form
        onSubmit={(event) => {
          event.preventDefault();
          if (submit && !submit.disabled && !busy) run(submit.work);
        }}
      >
        <h2 id={titleId}>{title}</h2>
        <div ref={enableKeyboardScroll} className="dialog-body stack">
          {children}
        </div>
        {problem && <ProblemNote problem={problem} />}
        <footer className="cluster">
          {aside && <div className="grow cluster">{aside(busy)}</div>}
          <Button disabled={busy} onClick={onClose}>
            {submit ? 'Cancel' : 'Close'}
          </Button>
          {submit && (
            <Button type="submit" look="primary" busy={busy} disabled={submit.disabled ?? false}>
              {submit.label}
            </Button>
          )}
        </footer>
      </form>
    </dialog>
  );
}
