import { useState, type ReactNode } from 'react';
import type { AlertAction } from '../../shared/monitoring/alerts/alert.ts';
import { callCommand } from '../api/client.ts';
import { toastError } from '../state/app.ts';
import { callWithUndo, refreshProject } from '../state/project.ts';
import { openInbox } from '../state/review.ts';
import { navigate, openFileAtLine } from '../state/route.ts';
import { pullFleet } from '../state/sync.ts';
import { Button } from '../ui/Button.tsx';
import { openAllowEvalsDialog } from './AllowEvalsDialog.tsx';
import { openCompareDialog } from './CompareDialog.tsx';
import { openConnectDialog } from './ConnectDialog.tsx';
import { openDeployDialog } from './DeployDialog.tsx';
import { openEvalRollBackDialog } from './EvalRollBackDialog.tsx';
import { openFitDialog } from './FitDialog.tsx';
import { openInviteDialog } from './InviteDialog.tsx';
import { openKeyDialog } from './KeyDialog.tsx';
import { openLedgerDialog } from './LedgerDialog.tsx';
import { openRemoteDialog } from './RemoteDialog.tsx';
import { openTaskReplyDialog } from './TaskReplyDialog.tsx';
import { openUnsignedEditsDialog } from './UnsignedEditsDialog.tsx';

const INFORMATIONAL_ACTIONS: readonly AlertAction['kind'][] = ['agent', 'boot', 'constraints', 'doctor', 'retry'];

/** Whether the button performs the next step. If so, the step does not need to be written out too. */
export const performsNextStep = (action: AlertAction | undefined): boolean =>
  action !== undefined && !INFORMATIONAL_ACTIONS.includes(action.kind);

type Step = [label: string, perform: () => unknown];

/** The button of an alert or a finding. `openDoctor` is passed in because that dialog shows these buttons itself. */
export function getNextStep(root: string, member: string, action: AlertAction, openDoctor: () => void): Step {
  switch (action.kind) {
    case 'invite':
      return ['Invite…', () => openInviteDialog(member)];
    case 'compare':
      return ['Compare…', () => openCompareDialog(member)];
    case 'connect':
      return ['Connect…', () => openConnectDialog(member, 'connect')];
    case 'ledger':
      return ['Investigate…', () => openLedgerDialog(member)];
    case 'allow-evals':
      return ['Allow…', () => openAllowEvalsDialog(member)];
    case 'fit':
      return ['Make it fit…', () => openFitDialog(member, action.file)];
    case 'roll-back':
      return ['Roll back…', () => openEvalRollBackDialog(member, action.from, action.to)];
    case 'answer':
      return ['Answer…', () => openTaskReplyDialog(action.task, 'answer')];
    case 'deploy':
      return ['Deploy…', openDeployDialog];
    case 'remote':
      return ['Set the remote…', openRemoteDialog];
    case 'key':
      return ['Import the key…', openKeyDialog];
    case 'pushed':
      return ['Review the edits…', openUnsignedEditsDialog];
    case 'doctor':
      return ['Find the cause…', openDoctor];
    case 'boot':
      return ['See its pins', () => navigate({ screen: 'boot', member, path: undefined })];
    case 'constraints':
      return ['See the constraints', () => navigate({ screen: 'constraints' })];
    case 'agent':
      return ['See the agent', () => navigate({ screen: 'fleet', view: 'agent', member })];
    case 'replay':
      return ['Replay', () => navigate({ screen: 'history', view: 'replay', member, path: undefined })];
    case 'task':
      return ['See the task', () => navigate({ screen: 'tasks', task: action.task })];
    case 'open':
      return ['Open the line', () => openFileAtLine(action.file, action.line)];
    case 'review':
      return ['Review', () => openInbox(member)];
    case 'repair':
      return ['Repair it', () => callCommand('doctor.repair', { root }).then(refreshProject)];
    case 'retry':
      return ['Try again', () => pullFleet(root)];
    case 'trust':
      return ['Trust it', () => callCommand('sync.trust', { root, agent: member }).then(() => pullFleet(root))];
    case 'false-alarm':
      return [
        'Not a secret',
        () => callWithUndo('secrets.clear', { root, ids: [action.secret] }, 'Marked as a false alarm.'),
      ];
  }
}

export function NextStepButton({ step: [label, perform], onDone }: { step: Step; onDone?: () => void }): ReactNode {
  const [busy, setBusy] = useState(false);
  function run(): void {
    setBusy(true);
    void Promise.resolve(perform())
      .then(onDone, toastError)
      .then(() => setBusy(false));
  }
  return (
    <Button busy={busy} onClick={run}>
      {label}
    </Button>
  );
}

/** Shows text between backticks as code. */
export function NextStepText({ text }: { text: string }): ReactNode {
  return (
    <p className="muted">{text.split('`').map((part, at) => (at % 2 === 1 ? <code key={at}>{part}</code> : part))}</p>
  );
}
