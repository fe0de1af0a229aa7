// What an agent reads about the steward's rejections. The hook loads this file, so it uses no schema library.
import { groupBy } from '../../base/collections.ts';
import { pluralize } from '../../base/text/format.ts';

/** The most that one session or briefing gets. The longest possible reason fits. */
export const MAX_MESSAGE_LENGTH = 2_500;
/** The file is not part of the boot, so it can hold more. */
const MAX_FILE_LENGTH = 10_000;

export interface ReasonText {
  readonly id: string;
  /** One phrase for each rejected change. It identifies the text without repeating it. */
  readonly about: readonly string[];
  /** Absent if this tells the agent that a rejection was undone. */
  readonly reason?: string | undefined;
}

export interface ReasonMessage {
  readonly text: string;
  /** The reasons that it contains. */
  readonly ids: readonly string[];
}

const OPENING =
  'From your steward, the person who reviews your files. This is private, and you get it only once. ' +
  'Do not repeat a rejected change, in these or other words. If a reason will matter later, note the lesson, not the rejected text.';
const FILE_CLOSING = 'Now delete this file, or empty it. That confirms that you have read it.';

function formatReasons(reasons: readonly ReasonText[], waiting: number, closing: readonly string[]): string {
  const sections = [...groupBy(reasons, ({ reason }) => reason)].map(([reason, group]) =>
    [
      reason === undefined ? 'No longer rejected, so ignore the reason that you were given:' : 'Rejected:',
      ...group.flatMap(({ about }) => about.map((phrase) => `- ${phrase}`)),
      ...(reason === undefined ? [] : [`Reason: ${reason}`]),
    ].join('\n'),
  );
  const rest = waiting > 0 ? [`${pluralize(waiting, 'more reason')} will follow later.`] : [];
  return [OPENING, ...sections, ...rest, ...closing].join('\n\n');
}

/** Takes as many of the oldest reasons as fit. None is shortened. Undefined if none fits. */
export function buildReasonMessage(
  waiting: readonly ReasonText[],
  maxLength = MAX_MESSAGE_LENGTH,
  closing: readonly string[] = [],
): ReasonMessage | undefined {
  let message: ReasonMessage | undefined;
  for (let count = 1; count <= waiting.length; count++) {
    const taken = waiting.slice(0, count);
    const text = formatReasons(taken, waiting.length - count, closing);
    if (text.length > maxLength) break;
    message = { text, ids: taken.map(({ id }) => id) };
  }
  return message;
}

export const buildReasonFile = (waiting: readonly ReasonText[]): ReasonMessage | undefined =>
  buildReasonMessage(waiting, MAX_FILE_LENGTH, [FILE_CLOSING]);

/** The line in the boot block. It quotes no text and no reason, because group sessions read the block too. */
export const formatReasonLine = (file: string): string =>
  `Your steward left you a private message. Read it in your main session, never in a group or as a subagent: ${file}`;
