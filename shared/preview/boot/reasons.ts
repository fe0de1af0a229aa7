// How the reasons for rejections show in a preview.
import type { SessionKind } from '../../base/sessions.ts';
import { pluralize } from '../../base/text/format.ts';
import { buildReasonMessage } from '../../sync/boot-block/reason-message.ts';
import { hookGivesReasons, listWaitingReasons, planReasonFile, type ReasonState } from '../../sync/protocol/reasons.ts';

/** The kinds of session to which the hook or plugin adds the reasons. */
export const REASON_SESSIONS: readonly SessionKind[] = ['main', 'direct'];

/** What the hook or plugin adds to the next private session. */
export const getAddedReasons = (state: ReasonState): string | undefined =>
  hookGivesReasons(state) ? buildReasonMessage(listWaitingReasons(state))?.text : undefined;

/** At most one sentence, without its full stop. */
export function describeWaitingReasons(state: ReasonState): string[] {
  const { length } = listWaitingReasons(state);
  if (length === 0) return [];
  const subject = `${pluralize(length, 'message')} about your rejections ${length === 1 ? 'waits' : 'wait'} for the agent`;
  if (hookGivesReasons(state)) return [`${subject}. Steward adds each to one private session, and to no later one`];
  return planReasonFile(state)
    ? [`${subject}. For a few days, one line in the boot block asks it to read a file in a private session`]
    : [`${subject}. A line in the boot block would cut a pin or a file that fits. Make room, or connect the runtime`];
}
