// Finds problems with a runtime in its machine's snapshot.
import { uniqueBy } from '../../base/collections.ts';
import { pluralize } from '../../base/text/format.ts';
import { describeReceipt, getDifferingFiles } from '../../documents/receipts/receipt.ts';
import { getDroppedFiles, getGuardedFiles, pluginSuppliesMemory } from '../../sync/protocol/guard.ts';
import type { Snapshot } from '../../sync/protocol/snapshot.ts';
import type { AlertDraft } from './alert.ts';

export interface RuntimeProblem {
  readonly about: 'Guard' | 'Constraints' | 'Receipt';
  /** Part of the alert's id, which must not depend on its wording. */
  readonly code: string;
  readonly tone: 'red' | 'amber';
  readonly label: string;
  readonly message: string;
  readonly next: string;
  /** The file that it is about, if any. */
  readonly path?: string | undefined;
  /** The step that the app can offer. */
  readonly action?: 'connect' | 'deploy' | undefined;
}

const getDroppedFileHint = (path: string): string =>
  `Read the file. If you trust it, ask the agent in its main session to write ${path} once, delete it, and write it afresh, all with its own file tools.`;

function findGuardProblems(snapshot: Snapshot): RuntimeProblem[] {
  const isSupplied = pluginSuppliesMemory(snapshot);
  const alerts = Object.entries(snapshot.machine?.guard ?? {}).flatMap(([path, state]): RuntimeProblem | [] => {
    if (state === 'dropped') {
      return {
        about: 'Guard',
        code: isSupplied ? 'supplied' : 'dropped',
        path,
        tone: isSupplied ? 'amber' : 'red',
        label: isSupplied ? 'Approved copy' : 'File dropped',
        message: `OpenClaw has dropped ${path} from every prompt, since it was edited from outside, or in a turn that it does not trust.`,
        next: isSupplied
          ? 'Steward’s plugin supplies the approved copy, so what the agent adds reaches its boot once you accept and deploy it.'
          : getDroppedFileHint(path),
      };
    }
    if (state !== 'at-risk' || isSupplied) return [];
    return {
      about: 'Guard',
      code: 'at-risk',
      path,
      tone: 'amber',
      label: 'File at risk',
      message: `${path} was edited by something other than the agent’s file tools, so OpenClaw will drop it at the agent’s next write.`,
      next: 'On its machine, put back the text that the agent last wrote. History has it.',
    };
  });
  if (!snapshot.rules.approvedMemoryOnly || isSupplied || getGuardedFiles(snapshot).length === 0) return alerts;
  const hindrance = snapshot.machine?.hook?.hindrance;
  const waiting: RuntimeProblem = {
    about: 'Guard',
    code: 'mode-inactive',
    tone: 'amber',
    label: 'Mode not in force',
    message:
      '“Approved memory only” needs Steward’s plugin at work and OpenClaw’s record readable. Until then, edits are handed to the agent.',
    next: hindrance
      ? `${hindrance.message} ${hindrance.next}`
      : 'Run `steward agent connect` on its machine, and restart OpenClaw.',
    action: 'connect',
  };
  return [...alerts, waiting];
}

function findHookProblems({ machine }: Snapshot): RuntimeProblem[] {
  const { rules = [], hindrance, failure } = machine?.hook ?? {};
  const alerts: RuntimeProblem[] = [];
  if (hindrance && rules.length > 0) {
    alerts.push({
      about: 'Constraints',
      code: 'not-enforced',
      // These two only mean that setup is not finished. The others mean that a working hook has stopped.
      tone: hindrance.kind === 'not-connected' || hindrance.kind === 'never-fired' ? 'amber' : 'red',
      label: 'Not enforced',
      message: `${pluralize(rules.length, 'constraint is', 'constraints are')} not enforced. ${hindrance.message}`,
      next: hindrance.next,
      action: hindrance.connects ? 'connect' : undefined,
    });
  }
  if (failure) {
    alerts.push({
      about: 'Constraints',
      code: 'check-failed',
      tone: 'red',
      label: 'Check broke',
      message: `At ${failure.time} an action could not be checked, and was ${failure.denied ? 'denied' : 'allowed'}. ${failure.cause}`,
      next: 'Run `steward doctor` in its workspace, on its machine. This clears a day after the last time.',
    });
  }
  return alerts;
}

function findReceiptProblems(snapshot: Snapshot): RuntimeProblem[] {
  const receipts = snapshot.machine?.hook?.receipts ?? [];
  return receipts.flatMap((receipt): RuntimeProblem | [] => {
    const differing = getDifferingFiles(receipt);
    const isTold = differing.every(({ name, real }) => !real && getDroppedFiles(snapshot).includes(name));
    if (receipt.deployment !== snapshot.applied || isTold) return [];
    const alert = {
      about: 'Receipt',
      code: 'prompt-differs',
      tone: 'red',
      label: 'Prompt differs',
      message: describeReceipt(receipt),
      path: differing[0]?.name,
    } as const;
    if (receipt.verdict === 'stale')
      return {
        ...alert,
        code: 'stale-session',
        tone: 'amber',
        label: 'Stale session',
        next: 'This OpenClaw reads its files once for each session. Send /new in that one.',
      };
    if (receipt.limitsMoved)
      return {
        ...alert,
        next: 'Its config was changed since. Put that back, or look at its boot and deploy again to accept it.',
        action: 'deploy',
      };
    const dropped = differing.find(({ name, real }) => !real && getGuardedFiles(snapshot).includes(name));
    return dropped
      ? { ...alert, code: 'missing-from-prompt', label: 'File dropped', next: getDroppedFileHint(dropped.name) }
      : {
          ...alert,
          next: 'Look on its machine for a hook or plugin that changes the boot, or run `steward verify` there.',
        };
  });
}

export function findRuntimeProblems(snapshot: Snapshot): RuntimeProblem[] {
  const alerts = [...findGuardProblems(snapshot), ...findHookProblems(snapshot), ...findReceiptProblems(snapshot)];
  return uniqueBy(alerts, ({ message }) => message);
}

export const getRuntimeAlerts = (snapshot: Snapshot): AlertDraft[] =>
  findRuntimeProblems(snapshot).map(({ code, path, tone, label, message, next, action }) => ({
    kind: 'runtime',
    about: [code, path],
    tone,
    label,
    message,
    next,
    action: { kind: action ?? 'doctor' },
  }));
