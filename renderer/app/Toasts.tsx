import { CircleAlert, X } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { dismissToast, undoFromToast, useApp } from '../state/app.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { FalseAlarm } from '../ui/FalseAlarm.tsx';

const TOAST_DURATION_MS = 8_000;

export function Toasts(): ReactNode {
  const toast = useApp((state) => state.toast);
  useEffect(() => {
    // An error stays until the user dismisses it.
    const timer = toast && !toast.failed ? setTimeout(dismissToast, TOAST_DURATION_MS) : undefined;
    return () => clearTimeout(timer);
  }, [toast]);

  return (
    <div className="toasts" aria-live="polite">
      {toast && (
        <div key={toast.id} className="cluster toast" role={toast.failed ? 'alert' : undefined}>
          {toast.failed && <CircleAlert className="red" />}
          <span>
            {toast.text} {toast.secrets && <FalseAlarm ids={toast.secrets} />}
          </span>
          {toast.undo && <Button onClick={undoFromToast}>Undo</Button>}
          <IconButton icon={X} label="Dismiss" onClick={dismissToast} />
        </div>
      )}
    </div>
  );
}
