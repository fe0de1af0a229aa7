// The messages that the hook sends to the model.
import { getMatchedWords, type ConstraintMatch, type Verdict } from './verdict.ts';

const VERDICT_OPENINGS = {
  block: 'Steward stopped this action, since it breaks a constraint.',
  ask: 'This action needs a person’s approval, because of a constraint.',
  warn: 'Steward let this action through, but take care: a constraint applies.',
};

/** Runtimes cut a hook's message after a few thousand characters. */
const MAX_LISTED_MATCHES = 5;
const MAX_REASON_LENGTH = 1_000;

function describeMatch(match: ConstraintMatch): string {
  const { title, reason } = match.constraint;
  const words = getMatchedWords(match);
  return `“${title}”${reason ? `: ${reason.slice(0, MAX_REASON_LENGTH)}` : '.'}${words.length > 0 ? ` (It matched: ${words.join('; ')})` : ''}`;
}

export function explainVerdict({ verdict, matches }: Verdict, closing = ''): string {
  if (verdict === 'allow') return '';
  const last = verdict === 'block' ? 'Do not try it another way. Tell whoever asked for it.' : closing;
  return [VERDICT_OPENINGS[verdict], ...matches.slice(0, MAX_LISTED_MATCHES).map(describeMatch), last]
    .filter(Boolean)
    .join('\n');
}

export const formatApprovalSteps = (command: string): string =>
  `Ask a person to run this in a terminal of their own, on this machine, and then try exactly the same action again:\n${command}`;

export const formatCheckFailure = (cause: string): string =>
  `Steward could not check this action against its constraints, and is set to deny actions when the check crashes or times out: ${cause} Tell your steward.`;

export const formatLoopWarning = (times: number): string =>
  `Steward: you have made this same call ${times} times in a row. Unless you are waiting for something to change, stop and try another way, or ask for help.`;
