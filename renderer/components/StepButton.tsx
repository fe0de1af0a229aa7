import { useState, type ReactNode } from 'react';
import type { Action } from '../../shared/monitoring/alerts/alert.ts';
import { stepOf } from '../state/alert-steps.ts';
import { toastError } from '../state/app.ts';
import { Button } from '../ui/Button.tsx';

interface Props {
  readonly root: string;
  readonly agent: string | null | undefined;
  readonly action: Action;
  readonly onTaken?: () => void;
}

export function StepButton({ root, agent, action, onTaken }: Props): ReactNode {
  const [busy, setBusy] = useState(false);
  const [label, take] = stepOf(root, agent ?? '', action);
  function run(): void {
    setBusy(true);
    void Promise.resolve(take())
      .then(onTaken, toastError)
      .then(() => setBusy(false));
  }
  return (
    <Button busy={busy} onClick={run}>
      {label}
    </Button>
  );
}
