import { useState, type ReactNode } from 'react';
import type { Action } from '../../shared/monitoring/alerts/alert.ts';
import { call } from '../api/client.ts';
import { toastError } from '../state/app.ts';
import { callWithUndo, refresh } from '../state/project.ts';
import { openInbox } from '../state/review.ts';
import { go, openLine } from '../state/route.ts';
import { pull } from '../state/sync.ts';
import { Button } from '../ui/Button.tsx';
import { openAllowEvalsDialog } from './AllowDialog.tsx';
import { openCompareDialog } from './CompareDialog.tsx';
import { openConnectDialog } from './ConnectDialog.tsx';
import { openDeployDialog } from './DeployDialog.tsx';
import { openFitDialog } from './FitDialog.tsx';
import { openInviteDialog } from './InviteDialog.tsx';
import { openKeyDialog } from './KeyDialog.tsx';
import { openLedgerDialog } from './LedgerDialog.tsx';
import { openPushedDialog } from './PushedDialog.tsx';
import { openRemoteDialog } from './RemoteDialog.tsx';
import { openReplyDialog } from './ReplyDialog.tsx';
import { openUndeployDialog } from './UndeployDialog.tsx';

const ONLY_SHOW: readonly Action['kind'][] = ['agent', 'boot', 'constraints', 'doctor', 'retry'];

/** Whether the button takes the next step, which then need not be spelled out. */
export const isTakenBy = (action: Action | undefined): boolean =>
  action !== undefined && !ONLY_SHOW.includes(action.kind);

type Step = [label: string, take: () => unknown];

/** The button of an alert or a finding. `openDoctor` is passed in because that dialog shows these buttons itself. */
export function stepOf(root: string, member: string, action: Action, openDoctor: () => void): Step {
  switch (action.kind) {
    case 'invite':
      return ['Invite…', () => openInviteDialog(member)];
    case 'compare':
      return ['Compare…', () => openCompareDialog(member)];
    case 'connect':
      return ['Connect…', () => openConnectDialog(member, 'connect')];
    case 'ledger':
      return ['Look into it…', () => openLedgerDialog(member)];
    case 'allow-evals':
      return ['Allow…', () => openAllowEvalsDialog(member)];
    case 'fit':
      return ['Make it fit…', () => openFitDialog(member, action.file)];
    case 'roll-back':
      return ['Roll back…', () => openUndeployDialog(member, action.from, action.to)];
    case 'answer':
      return ['Answer…', () => openReplyDialog(action.task, 'answer')];
    case 'deploy':
      return ['Deploy…', openDeployDialog];
    case 'remote':
      return ['Set the remote…', openRemoteDialog];
    case 'key':
      return ['Bring the key…', openKeyDialog];
    case 'pushed':
      return ['Look at them…', openPushedDialog];
    case 'doctor':
      return ['Find the cause…', openDoctor];
    case 'boot':
      return ['See its pins', () => go({ screen: 'boot', member, path: undefined })];
    case 'constraints':
      return ['See the constraints', () => go({ screen: 'constraints' })];
    case 'agent':
      return ['See the agent', () => go({ screen: 'fleet', view: 'agent', member })];
    case 'replay':
      return ['Replay', () => go({ screen: 'history', view: 'replay', member, path: undefined })];
    case 'task':
      return ['See the task', () => go({ screen: 'tasks', task: action.task })];
    case 'open':
      return ['Open the line', () => openLine(action.file, action.line)];
    case 'review':
      return ['Review', () => openInbox(member)];
    case 'repair':
      return ['Repair it', () => call('doctor.repair', { root }).then(refresh)];
    case 'retry':
      return ['Try again', () => pull(root)];
    case 'trust':
      return ['Trust it', () => call('sync.trust', { root, agent: member }).then(() => pull(root))];
    case 'false-alarm':
      return [
        'It is no secret',
        () => callWithUndo('secrets.clear', { root, ids: [action.secret] }, 'Marked as a false alarm.'),
      ];
  }
}

export function StepButton({ step: [label, take], onTaken }: { step: Step; onTaken?: () => void }): ReactNode {
  const [busy, setBusy] = useState(false);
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

/** A cure names its commands between backticks. */
export function NextStep({ text }: { text: string }): ReactNode {
  return (
    <p className="muted">{text.split('`').map((part, at) => (at % 2 === 1 ? <code key={at}>{part}</code> : part))}</p>
  );
}
