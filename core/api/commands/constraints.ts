import { z } from 'zod';
import { assertDefined, StewardError } from '../../../shared/base/errors.ts';
import { CONSTRAINTS_FILE } from '../../../shared/base/paths/fleet-layout.ts';
import { collapseSpaces, isSameTitle } from '../../../shared/base/text/format.ts';
import {
  appliesToAgent,
  SEVERITIES,
  type Constraint,
  type ConstraintDraft,
} from '../../../shared/documents/constraints/constraint.ts';
import { withConstraint, withoutConstraint } from '../../../shared/documents/constraints/edit.ts';
import { parseConstraints } from '../../../shared/documents/constraints/parse.ts';
import { findPatternProblem } from '../../../shared/documents/preflight/match-pattern.ts';
import { validateConstraints } from '../../../shared/documents/preflight/validate-constraints.ts';
import { buildForecast } from '../../../shared/preview/boot/forecast.ts';
import { buildAgentBootInput } from '../../../shared/preview/boot/input.ts';
import {
  getConstraintEnforcement,
  getConstraintLoading,
  listConstraintStops,
} from '../../../shared/preview/deploy/constraint-status.ts';
import { ON_FAILURE_MODES } from '../../../shared/sync/fleet/config.ts';
import { loadAgents } from '../../fleet/agents/agent.ts';
import { changeSetting } from '../../fleet/repository/settings.ts';
import { getToday } from '../../platform/context.ts';
import { fleetEdit, fleetQuery } from './fleet-command.ts';

const stringList = z.array(z.string()).readonly();
const draftSchema = z.object({
  title: z.string(),
  reason: z.string(),
  severity: z.enum(SEVERITIES).optional(),
  agents: stringList,
  command: stringList,
  mentions: stringList,
  path: stringList,
  tool: stringList,
  pattern: stringList,
  catches: stringList,
  ignores: stringList,
}) satisfies z.ZodType<ConstraintDraft>;

/** Finds the constraint as the user saw it. Throws if it has changed since, so that nobody's edit is overwritten. */
function findUnchangedConstraint(text: string, seen: ConstraintDraft): Constraint {
  const sameTitle = parseConstraints(text).filter(({ title }) => isSameTitle(title, seen.title));
  const unchanged = sameTitle.find((each) => JSON.stringify(draftSchema.parse(each)) === JSON.stringify(seen));
  if (unchanged) return unchanged;
  throw new StewardError(
    'outdated',
    `“${seen.title}” was ${sameTitle.length > 0 ? 'changed' : 'removed'} in constraints.md since you opened it.`,
    'Open it again. Nothing was changed.',
  );
}

export const constraintCommands = {
  'constraints.list': fleetQuery({}, async (fleet) => {
    const agents = (await loadAgents(fleet)).map(({ syncState }) => ({
      name: syncState.name,
      forecast: buildForecast(buildAgentBootInput(syncState, fleet, getToday(fleet.context))),
      hook: syncState.expected.machine?.hook,
    }));
    const { constraints, faults } = validateConstraints(fleet.files[CONSTRAINTS_FILE] ?? '');
    return {
      onFailure: fleet.config.constraints.onFailure ?? 'allow',
      faults,
      constraints: constraints.map((constraint) => ({
        ...constraint,
        reach: agents
          .filter(({ name }) => appliesToAgent(constraint, name))
          .map(({ name, forecast, hook }) => ({
            agent: name,
            loading: getConstraintLoading(forecast, constraint),
            enforcing: getConstraintEnforcement(constraint, hook, forecast.staleReason),
            firedAt: hook?.firedAt,
          })),
        stops: agents
          .flatMap(({ name, hook }) => listConstraintStops(constraint, hook).map((stop) => ({ agent: name, ...stop })))
          .toSorted((a, b) => b.time.localeCompare(a.time)),
      })),
    };
  }),

  /** Adds a constraint, or replaces `seen`, which is the constraint as the user last saw it. */
  'constraints.save': fleetEdit(
    { draft: draftSchema, seen: draftSchema.optional() },
    async (fleet, { draft, seen }) => {
      const [problem] = draft.pattern.flatMap((pattern) => findPatternProblem(pattern) ?? []);
      if (problem) throw new StewardError('invalid', problem, 'Fix the pattern. Nothing was changed.');
      const text = fleet.files[CONSTRAINTS_FILE] ?? '# Constraints\n';
      const edited = withConstraint(text, draft, seen && findUnchangedConstraint(text, seen).line);
      const subject = `${seen ? 'Edit' : 'Add'} the constraint “${collapseSpaces(draft.title)}”`;
      await fleet.commitUndoable({ [CONSTRAINTS_FILE]: edited }, subject);
      const { constraints } = validateConstraints(edited);
      return assertDefined(constraints.find(({ title }) => isSameTitle(title, draft.title)));
    },
  ),

  'constraints.remove': fleetEdit({ seen: draftSchema }, async (fleet, { seen }) => {
    const text = fleet.files[CONSTRAINTS_FILE] ?? '';
    const edited = withoutConstraint(text, findUnchangedConstraint(text, seen).line);
    await fleet.commitUndoable({ [CONSTRAINTS_FILE]: edited }, `Remove the constraint “${seen.title}”`);
    return { title: seen.title };
  }),

  'constraints.onFailure': fleetEdit({ onFailure: z.enum(ON_FAILURE_MODES) }, async (fleet, { onFailure }) => {
    await changeSetting(
      fleet,
      ['constraints', 'onFailure'],
      onFailure,
      `If a check crashes or times out, ${onFailure} the action`,
    );
    return { onFailure };
  }),
};
