// For a line of constraints.md: its constraint, and the actions that the agent's ledger says it has stopped.
import { CONSTRAINTS_FILE } from '../../../shared/base/paths/fleet-layout.ts';
import { isSameTitle } from '../../../shared/base/text/format.ts';
import { getHeadingTitle } from '../../../shared/base/text/markdown.ts';
import { appliesToAgent, type Constraint } from '../../../shared/documents/constraints/constraint.ts';
import { parseConstraintFile } from '../../../shared/documents/constraints/parse.ts';
import { filterEventsByKind } from '../../../shared/documents/ledger/event.ts';
import type { Forecast } from '../../../shared/preview/boot/forecast.ts';
import {
  describeConstraintLoading,
  getConstraintEnforcement,
  getConstraintLoading,
} from '../../../shared/preview/deploy/constraint-status.ts';
import { getLineKey } from '../../../shared/review/history/blame.ts';
import type { ConstraintStop, LineConstraint } from '../../../shared/review/history/story.ts';
import type { UncommittedTexts } from '../history/line-history.ts';
import { describeLedgerProblem } from '../ledger/chains.ts';
import type { StoryAgent } from './agent.ts';
import { readLineEdits } from './events.ts';

const MAX_STOPS_SHOWN = 5;

/** A plain bullet or paragraph is a constraint of its own. Any other line belongs to the heading above it. */
function findConstraintAtLine(text: string, line: number): Constraint | undefined {
  const { located } = parseConstraintFile(text);
  const plain = located.find(({ lines }) => lines?.some(({ index }) => index + 1 === line));
  return (plain ?? located.findLast(({ lines, constraint }) => !lines && constraint.line <= line))?.constraint;
}

export async function findLineConstraint(
  agent: StoryAgent,
  texts: UncommittedTexts,
  line: number,
  forecast: Forecast,
): Promise<LineConstraint | undefined> {
  const text = texts.draft ?? texts.saved ?? '';
  const constraint = findConstraintAtLine(text, line);
  if (!constraint) return undefined;
  // The ledger names a constraint by the title that it had at the time.
  const { edits } = await readLineEdits(
    agent.history,
    { path: CONSTRAINTS_FILE, key: getLineKey(text, constraint.line) },
    texts,
  );
  const titles = [constraint.title, ...edits.map(({ key }) => getHeadingTitle(key.text))];
  const stops = filterEventsByKind(await agent.readEvents(), 'preflight').flatMap(
    ({ time, outcome, action, rules }): ConstraintStop | [] =>
      outcome !== 'allow' && rules.some((rule) => titles.some((title) => isSameTitle(rule, title)))
        ? { time, outcome, action }
        : [],
  );
  const counts = { block: 0, ask: 0, warn: 0, approved: 0 };
  for (const { outcome } of stops) counts[outcome]++;
  const hook = agent.loaded.syncState.expected.machine?.hook;
  return {
    title: constraint.title,
    ...(appliesToAgent(constraint, agent.name) && {
      enforcement: getConstraintEnforcement(constraint, hook, forecast.staleReason),
      loading: describeConstraintLoading(getConstraintLoading(forecast, constraint)),
    }),
    counts,
    stops: stops.slice(-MAX_STOPS_SHOWN).toReversed(),
    problem: describeLedgerProblem(agent.fleet, agent.name),
  };
}
