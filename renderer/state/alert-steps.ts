import type { Action } from '../../shared/monitoring/alerts/alert.ts';
import { call } from '../api/client.ts';
import { openDialog } from './app.ts';
import { callWithUndo, refresh } from './project.ts';
import { openInbox } from './review.ts';
import { go, openLine } from './route.ts';
import { pull } from './sync.ts';

const ONLY_SHOW: readonly Action['kind'][] = ['agent', 'boot', 'constraints', 'doctor', 'retry'];

/** Whether the button takes the next step, which then need not be spelled out. */
export const isTakenBy = (action: Action | undefined): boolean =>
  action !== undefined && !ONLY_SHOW.includes(action.kind);

/** An alert's button. */
export function stepOf(root: string, member: string, action: Action): [label: string, take: () => unknown] {
  switch (action.kind) {
    case 'invite':
      return ['Invite…', () => openDialog({ kind: 'invite', member })];
    case 'compare':
      return ['Compare…', () => openDialog({ kind: 'compare', member })];
    case 'connect':
      return ['Connect…', () => openDialog({ kind: 'connect', member })];
    case 'ledger':
      return ['Look into it…', () => openDialog({ kind: 'ledger', member })];
    case 'allow-evals':
      return ['Allow…', () => openDialog({ kind: 'allow-evals', member })];
    case 'fit':
      return ['Make it fit…', () => openDialog({ ...action, member })];
    case 'roll-back':
      return ['Roll back…', () => openDialog({ ...action, member })];
    case 'answer':
      return ['Answer…', () => openDialog({ kind: 'answer', task: action.task })];
    case 'deploy':
      return ['Deploy…', () => openDialog({ kind: 'deploy' })];
    case 'remote':
      return ['Set the remote…', () => openDialog({ kind: 'remote' })];
    case 'key':
      return ['Bring the key…', () => openDialog({ kind: 'key' })];
    case 'pushed':
      return ['Look at them…', () => openDialog({ kind: 'pushed' })];
    case 'doctor':
      return ['Find the cause…', () => openDialog({ kind: 'doctor' })];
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
