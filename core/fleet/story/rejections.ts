// Finds the times that the steward rejected a line.
import { isDistinctive } from '../../../shared/review/history/earlier-line.ts';
import { findAddedLine, type ScopedChange } from '../../../shared/review/history/origin.ts';
import type { LineDecision, LineMatch, LineRejection } from '../../../shared/review/history/story.ts';
import { describeReasonDelivery } from '../../../shared/sync/protocol/reasons.ts';
import type { DecisionRecord } from '../agents/decisions.ts';
import type { StoryAgent } from './agent.ts';
import { toLineDecision } from './authorship.ts';

/** Newest first. A line that is back may be in another file now, but a short one would match there by chance. */
export function findRejections(agent: StoryAgent, { path, text, state }: LineMatch): (DecisionRecord & ScopedChange)[] {
  const mayHaveMoved = state !== 'rejected' && isDistinctive(text);
  return agent.rejections.flatMap((record) => {
    const change = record.decision.changes.find(
      (each) => (mayHaveMoved || each.path === path) && findAddedLine(each, text) && !each.removed.includes(text),
    );
    return change ? { ...record, change } : [];
  });
}

/** A commit's time has whole seconds. */
const toSeconds = (time = ''): number => Math.floor(Date.parse(time) / 1000);

/** `admission` is how the line got into the fleet. What was rejected after that was another copy of it. */
export function listRejections(agent: StoryAgent, line: LineMatch, admission?: LineDecision): LineRejection[] {
  const { pending, reported } = agent.loaded;
  return findRejections(agent, line)
    .filter(({ decision }) => !(toSeconds(decision.time) > toSeconds(admission?.time)))
    .map((rejection) => ({
      ...toLineDecision(rejection),
      reason: rejection.decision.reason,
      isDeployed: !pending.some(([name]) => name === rejection.name),
      delivery: describeReasonDelivery(reported?.snapshot, rejection.name),
    }));
}
