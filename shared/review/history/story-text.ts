// The sentences of a line's story. The command and the app show the same ones.
import { SHARED_FOLDER } from '../../base/paths/fleet-layout.ts';
import { formatList, formatNumber, pickApplicable, pluralize } from '../../base/text/format.ts';
import { STOP_OUTCOME_LABELS } from '../../documents/preflight/hook-report.ts';
import { HELD_REASON_LABELS } from '../../sync/steward/change.ts';
import type {
  LineConstraint,
  LineDecision,
  LineEvent,
  LineRejection,
  LineSession,
  LineState,
  LineStory,
  LineWriter,
} from './story.ts';

type FormatTime = (time: string) => string;

export const LINE_STATE_LABELS: Record<LineState, string> = {
  approved: 'Approved',
  note: 'Note',
  undecided: 'Undecided',
  held: 'Held',
  rejected: 'Rejected',
  draft: 'Not saved',
  unmanaged: 'Not in a fleet',
};

export function describeWriter({ writer, source }: LineStory, formatTime: FormatTime): string {
  const { kind, agent, time, isFirstSnapshot } = writer;
  const when = time && formatTime(time);
  switch (kind) {
    case 'agent': {
      const who = source.startsWith(SHARED_FOLDER) ? `It came from ${agent}.` : `${agent} wrote it.`;
      if (!when) return `${who} When is unknown: no snapshot on this computer has it.`;
      return isFirstSnapshot
        ? `It was in the workspace of ${agent} when its machine joined, on ${when}. Who wrote it before that is unknown.`
        : `${who} The first snapshot with it is from ${when}.`;
    }
    case 'steward':
      return when ? `You wrote it in Steward, on ${when}.` : 'You wrote it in this draft.';
    case 'other-tool':
      return `You wrote it with another tool, in the fleet’s folder. ${when ? `Steward found it there on ${when}.` : 'When is unknown: it is not in the history yet.'}`;
    case 'import':
      return `It was imported with the agent’s files on ${when}. Who wrote it before that is unknown.`;
    case 'template':
      return `It is from Steward’s template, which started the fleet on ${when}.`;
    case 'task':
      return `Steward wrote it when it closed a task, on ${when}.`;
    case 'unknown':
      return when
        ? `Unknown. It was committed with git on ${when}, and git’s author cannot tell an agent from a person.`
        : 'Unknown. It is in no history that Steward has.';
  }
}

const formatOccasion = ({ time, computer }: LineDecision, formatTime: FormatTime): string =>
  `${time ? ` on ${formatTime(time)}` : ''}${computer ? `, on the computer ${computer}` : ''}`;

const NOT_RECORDED = 'The release that stored this decision did not record whether you read it, or on which computer.';

function describeApproval(decision: LineDecision, { kind }: LineWriter, formatTime: FormatTime): string {
  const [occasion, verb] = [formatOccasion(decision, formatTime), decision.isShare ? 'shared' : 'accepted'];
  const sentences: Record<LineDecision['how'], string> = {
    read: `You read and ${verb} it${occasion}.`,
    bulk: `It was ${verb} in bulk${occasion}. There is no record that you read it.`,
    rule: `Your standing rule for ${decision.rule ?? 'such changes'} accepted it${occasion}. Nobody was asked.`,
    unknown: `It was ${verb}${occasion}. ${NOT_RECORDED}`,
    reworded: `You reworded the agent’s change, and accepted your wording${occasion}.`,
    recorded: describeNote(decision, formatTime),
    own: `${kind === 'template' || kind === 'task' ? 'Steward put it into the fleet' : 'You put it into the fleet yourself'}, so it needed no decision.`,
    import: 'It counts as approved because you imported it. It was never in the inbox.',
    git: 'It counts as approved because it is in the fleet. Steward has no decision about it.',
  };
  return sentences[decision.how];
}

function describeNote(decision: LineDecision | undefined, formatTime: FormatTime): string {
  const occasion = decision?.time ? `, recorded${formatOccasion(decision, formatTime)}` : '';
  const isSeen = decision && ['read', 'reworded', 'own'].includes(decision.how);
  return `It is in a note${occasion}. ${isSeen ? 'You have seen this line, but the note as a whole is not reviewed.' : 'Nobody has reviewed it.'}`;
}

function describeRejection(rejection: LineRejection, isCurrent: boolean, formatTime: FormatTime): string {
  const { how, reason, delivery } = rejection;
  const action = how === 'read' ? 'read and rejected it' : how === 'bulk' ? 'rejected it in bulk' : 'rejected it';
  return pickApplicable([
    [true, `${isCurrent ? 'You' : 'Earlier, you'} ${action}${formatOccasion(rejection, formatTime)}.`],
    [reason, `Your reason: “${reason}”`],
    [!reason && isCurrent, 'You gave no reason.'],
    [reason && delivery, delivery ?? ''],
  ]).join(' ');
}

/** One paragraph for each decision, the one that holds now first. */
export function describeDecisions(story: LineStory, formatTime: FormatTime): string[] {
  const { state, decision, change, rejections, agent } = story;
  const current: Record<LineState, string | undefined> = {
    approved: decision && describeApproval(decision, story.writer, formatTime),
    note: describeNote(decision, formatTime),
    undecided: 'It is undecided, and waits in the inbox.',
    held: `It is held in the inbox, because ${HELD_REASON_LABELS[change?.heldBecause ?? 'conflict']}`,
    rejected: undefined,
    draft: 'It is not saved yet.',
    unmanaged: 'Steward does not review this file, because it is not in a fleet.',
  };
  const isLeaving = change && state !== 'undecided' && state !== 'held';
  return [
    ...pickApplicable([
      [current[state], current[state] ?? ''],
      [isLeaving, `${agent} has changed, moved or removed it since. That waits in the inbox.`],
    ]),
    ...rejections.map((each, at) => describeRejection(each, state === 'rejected' && at === 0, formatTime)),
  ];
}

function describeCarrier({ deployment, state, rejections, isLive }: LineStory, formatTime: FormatTime): string {
  if (state === 'rejected')
    return rejections[0]?.isDeployed ? 'The rejection is deployed.' : 'The rejection is not deployed yet.';
  if (!deployment) return 'No deployment has carried it.';
  const { number, time, appliedAt, reason = '', deployedPath } = deployment;
  if (time === undefined) return state === 'note' && isLive ? 'It needs no deployment.' : 'It is not deployed yet.';
  const outcomes = {
    undeployed: '',
    applied: `The machine applied it${appliedAt ? ` on ${formatTime(appliedAt)}` : ''}.`,
    sent: `The machine has not reported that it applied it. ${reason}`,
    waiting: `The machine applied that deployment, but the line is not on disk yet. ${reason}`,
    unknown: `Whether the machine has it is unknown. ${reason}`,
  };
  return pickApplicable([
    [true, `Deployment ${number} first carried it, on ${formatTime(time)}.`],
    [true, outcomes[deployment.state].trim()],
    [deployedPath, `Its move from ${deployedPath} is not deployed yet.`],
  ]).join(' ');
}

/** Undefined for a line that no deployment could carry. */
export function describeDeployment(story: LineStory, formatTime: FormatTime): string | undefined {
  const { state, isLive, deployment, agent } = story;
  if (state === 'unmanaged') return undefined;
  const isExpected = deployment?.time !== undefined && deployment.state !== 'sent';
  return pickApplicable([
    [true, describeCarrier(story, formatTime)],
    [isLive && !isExpected, `It is ${state === 'rejected' ? 'still ' : ''}live in the workspace of ${agent}.`],
    [isLive === false && deployment?.state === 'applied', 'The workspace no longer has it.'],
    [isLive === false && (state === 'held' || state === 'rejected'), `It is not in the workspace of ${agent}.`],
  ]).join(' ');
}

function describeLineReceipt({ receipt, receiptTime = '', status }: LineSession, formatTime: FormatTime): string {
  if (receipt === 'confirmed') return `Confirmed in a real prompt on ${formatTime(receiptTime)}.`;
  if (receipt === 'differs')
    return `In a real prompt on ${formatTime(receiptTime)}, this file differed from the preview.`;
  return status === 'loaded' ? 'Not confirmed in a real prompt.' : '';
}

export const describeSession = (session: LineSession, formatTime: FormatTime): string =>
  `${session.reason} ${describeLineReceipt(session, formatTime)}`.trim();

/** What to say about the sessions as a whole, if anything. */
export function describeLoading({ sessions, hasReceipts, state }: LineStory): string | undefined {
  if (sessions.length === 0) return 'No session gets it after the next deployment.';
  if (state === 'unmanaged' || hasReceipts || !sessions.some(({ status }) => status === 'loaded')) return undefined;
  return 'This is the preview. Only OpenClaw with Steward’s plugin reports real prompts, and this agent’s machine does not.';
}

export function describeConstraint(constraint: LineConstraint, agent: string): string {
  const { title, enforcement, loading, counts, stops, problem } = constraint;
  const outcomes = (['block', 'ask', 'approved', 'warn'] as const).flatMap((outcome) =>
    counts[outcome] > 0 ? `${formatNumber(counts[outcome])} ${STOP_OUTCOME_LABELS[outcome].toLowerCase()}` : [],
  );
  const total = Object.values(counts).reduce((sum, count) => sum + count, 0);
  return pickApplicable([
    [true, `It is part of the constraint “${title}”.`],
    [enforcement, `${enforcement?.label}. ${enforcement?.reason}`],
    [loading, `In the prompt: ${loading}.`],
    [!enforcement, `That does not apply to ${agent}.`],
    [stops.length > 0, `It has matched ${pluralize(total, 'action')} of ${agent}: ${formatList(outcomes)}.`],
    [stops.length === 0 && enforcement, `The ledger of ${agent} has no action that it stopped.`],
    [problem, problem ?? ''],
  ]).join(' ');
}

const EVENT_LABELS = { written: 'Written', reworded: 'Reworded', moved: 'Moved', restored: 'Brought back' };

export const describeLineEvent = ({ kind, from, path }: LineEvent): string =>
  kind === 'moved' ? `Moved from ${from} to ${path}` : EVENT_LABELS[kind];
