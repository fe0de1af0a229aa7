/** A file with a change that two of the steward's computers decided differently. */
export interface Dispute {
  readonly agent: string;
  /** As the agent's workspace names it. */
  readonly path: string;
}

export const eachOnce = (disputes: readonly Dispute[]): Dispute[] => [
  ...new Map(disputes.map(({ agent, path }) => [`${agent}/${path}`, { agent, path }])).values(),
];
