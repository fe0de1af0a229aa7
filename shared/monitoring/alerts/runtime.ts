// Finds problems with a runtime in its machine's snapshot.
import { uniqueBy } from '../../base/collections.ts';
import { pluralize } from '../../base/text/format.ts';
import { describeReceipt, getDifferingFiles } from '../../documents/receipts/receipt.ts';
import { getDroppedFiles, getGuardedFiles, pluginSuppliesMemory } from '../../sync/protocol/guard.ts';
import type { Snapshot } from '../../sync/protocol/snapshot.ts';
import type { Alert, AlertDraft } from './alert.ts';

export interface RuntimeProblem extends Pick<Alert, 'tone' | 'label' | 'message' | 'next'> {
  readonly about: 'Guard' | 'Constraints' | 'Receipt';
  /** Part of the alert's id, which must not depend on its wording. */
  readonly code: string;
  /** The file that has the problem, if any. */
  readonly path?: string | undefined;
  /** The step that the app can offer. */
  readonly action?: 'connect' | 'deploy' | undefined;
}

const getDroppedFileHint = (path: string): string =>
  `Read the file. If you trust it, ask the agent in its main session to write ${path} once, delete it, and write it again. It must use its own file tools for all three steps.`;

function findGuardProblems(snapshot: Snapshot): RuntimeProblem[] {
  const isSupplied = pluginSuppliesMemory(snapshot);
  const problems = Object.entries(snapshot.machine?.guard ?? {}).flatMap(([path, state]): RuntimeProblem | [] => {
    if (state === 'dropped') {
      return {
        about: 'Guard',
        code: isSupplied ? 'supplied' : 'dropped',
        path,
        tone: isSupplied ? 'amber' : 'red',
        label: isSupplied ? 'Approved copy' : 'File dropped',
        message: `OpenClaw has dropped ${path} from every prompt. The file was edited outside the agent, or in a turn that OpenClaw does not trust.`,
        next: isSupplied
          ? 'Steward’s plugin supplies the approved copy instead. Anything that the agent adds reaches the prompt after you accept and deploy it.'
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
      message: `${path} was edited by something other than the agent’s file tools, so OpenClaw will drop it from the prompt the next time the agent writes to it.`,
      next: 'On the agent’s machine, restore the text that the agent last wrote. You can find it in History.',
    };
  });
  if (!snapshot.rules.approvedMemoryOnly || isSupplied || getGuardedFiles(snapshot).length === 0) return problems;
  const hindrance = snapshot.machine?.hook?.hindrance;
  const inactiveMode: RuntimeProblem = {
    about: 'Guard',
    code: 'mode-inactive',
    tone: 'amber',
    label: 'Memory mode inactive',
    message:
      '“Approved memory only” works only if Steward’s plugin is running and OpenClaw’s record of memory edits is readable. Until then, Steward asks the agent to make each edit itself.',
    next: hindrance
      ? `${hindrance.message} ${hindrance.next}`
      : 'Run `steward agent connect` on the agent’s machine, then restart OpenClaw.',
    action: 'connect',
  };
  return [...problems, inactiveMode];
}

function findHookProblems({ machine }: Snapshot): RuntimeProblem[] {
  const { rules = [], hindrance, failure } = machine?.hook ?? {};
  const problems: RuntimeProblem[] = [];
  if (hindrance && rules.length > 0) {
    problems.push({
      about: 'Constraints',
      code: 'not-enforced',
      // These two kinds only mean that setup is not finished. The others mean that a working hook has stopped.
      tone: hindrance.kind === 'not-connected' || hindrance.kind === 'never-fired' ? 'amber' : 'red',
      label: 'Not enforced',
      message: `${pluralize(rules.length, 'constraint is', 'constraints are')} not enforced. ${hindrance.message}`,
      next: hindrance.next,
      action: hindrance.connects ? 'connect' : undefined,
    });
  }
  if (failure) {
    problems.push({
      about: 'Constraints',
      code: 'check-failed',
      tone: 'red',
      label: 'Check failed',
      message: `At ${failure.time} an action could not be checked, and was ${failure.denied ? 'denied' : 'allowed'}. ${failure.cause}`,
      next: 'On the agent’s machine, run `steward doctor` in the workspace. This alert clears one day after the last failure.',
    });
  }
  return problems;
}

function findReceiptProblems(snapshot: Snapshot): RuntimeProblem[] {
  const receipts = snapshot.machine?.hook?.receipts ?? [];
  return receipts.flatMap((receipt): RuntimeProblem | [] => {
    const differing = getDifferingFiles(receipt);
    const isAlreadyReported = differing.every(({ name, real }) => !real && getDroppedFiles(snapshot).includes(name));
    if (receipt.deployment !== snapshot.applied || isAlreadyReported) return [];
    const problem = {
      about: 'Receipt',
      code: 'prompt-differs',
      tone: 'red',
      label: 'Prompt differs',
      message: describeReceipt(receipt),
      path: differing[0]?.name,
    } as const;
    if (receipt.verdict === 'stale')
      return {
        ...problem,
        code: 'stale-session',
        tone: 'amber',
        label: 'Stale session',
        next: 'This version of OpenClaw reads its files only when a session starts. Send /new in that session.',
      };
    if (receipt.limitsMoved)
      return {
        ...problem,
        next: 'The runtime’s config has changed since the deployment. Undo that change, or check the boot and deploy again to accept it.',
        action: 'deploy',
      };
    const dropped = differing.find(({ name, real }) => !real && getGuardedFiles(snapshot).includes(name));
    return dropped
      ? { ...problem, code: 'missing-from-prompt', label: 'File dropped', next: getDroppedFileHint(dropped.name) }
      : {
          ...problem,
          next: 'On the agent’s machine, look for a hook or plugin that changes the prompt, or run `steward verify`.',
        };
  });
}

export function findRuntimeProblems(snapshot: Snapshot): RuntimeProblem[] {
  const problems = [...findGuardProblems(snapshot), ...findHookProblems(snapshot), ...findReceiptProblems(snapshot)];
  return uniqueBy(problems, ({ message }) => message);
}

export const getRuntimeAlerts = (snapshot: Snapshot): AlertDraft[] =>
  findRuntimeProblems(snapshot).map(({ code, path, action, ...problem }) => ({
    ...problem,
    kind: 'runtime',
    about: [code, path],
    action: { kind: action ?? 'doctor' },
  }));
