// The messages that the hook sends to the model.
import { matchedWords, type Match, type Verdict } from './verdict.ts';

const OPENINGS = {
  block: 'Steward stopped this action, since it breaks a constraint.',
  ask: 'This action needs a person’s approval, because of a constraint.',
  warn: 'Steward let this action through, but take care: a constraint applies.',
};

/** Runtimes cut a hook's message after a few thousand characters. */
const MOST_RULES = 5;
const LONGEST_REASON = 1_000;

function ruleNote(match: Match): string {
  const { title, reason } = match.rule;
  const words = matchedWords(match);
  return `“${title}”${reason ? `: ${reason.slice(0, LONGEST_REASON)}` : '.'}${words.length > 0 ? ` (It matched: ${words.join('; ')})` : ''}`;
}

export function reasonFor({ verdict, matches }: Verdict, closing = ''): string {
  if (verdict === 'allow') return '';
  const last = verdict === 'block' ? 'Do not try it another way. Tell whoever asked for it.' : closing;
  return [OPENINGS[verdict], ...matches.slice(0, MOST_RULES).map(ruleNote), last].filter(Boolean).join('\n');
}

export const howToGetApproval = (line: string): string =>
  `Ask a person to run this in a terminal of their own, on this machine, and then try the very same action again:\n${line}`;

export const brokenCheck = (cause: string): string =>
  `Steward could not check this action against its constraints, and is set to deny it then: ${cause} Tell your steward.`;

export const loopWarning = (times: number): string =>
  `Steward: you have made this very call ${times} times in a row. Unless you are waiting for something to change, stop and try another way, or ask for help.`;
