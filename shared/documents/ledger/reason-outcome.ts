/** How a rejection's reason stopped waiting on the agent's machine. */
export const REASON_OUTCOMES = ['session', 'briefing', 'file', 'expired'] as const;
export type ReasonOutcome = (typeof REASON_OUTCOMES)[number];

export const REASON_OUTCOME_LABELS: Record<ReasonOutcome, string> = {
  session: 'Given to the agent in a private session',
  briefing: 'Given to the agent in a briefing',
  file: 'The agent confirmed that it read this',
  expired: 'The agent never confirmed that it read this',
};
