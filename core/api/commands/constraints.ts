import { z } from 'zod';
import { StewardError, sure } from '../../../shared/base/errors.ts';
import { CONSTRAINTS_FILE } from '../../../shared/base/paths/fleet-layout.ts';
import { isSameTitle, squeeze } from '../../../shared/base/text/wording.ts';
import {
  appliesTo,
  SEVERITIES,
  type Constraint,
  type Draft,
} from '../../../shared/documents/constraints/constraint.ts';
import { withConstraint, withoutConstraint } from '../../../shared/documents/constraints/edit.ts';
import { parseConstraints } from '../../../shared/documents/constraints/parse.ts';
import { checkConstraints } from '../../../shared/documents/preflight/check-constraints.ts';
import { patternFault } from '../../../shared/documents/preflight/pattern.ts';
import { forecastOf } from '../../../shared/preview/boot/forecast.ts';
import { agentSubject } from '../../../shared/preview/boot/subject.ts';
import { enforcingOf, loadingOf, stopsOf } from '../../../shared/preview/deploy/constraint-reach.ts';
import { ON_FAILURE } from '../../../shared/sync/fleet/config.ts';
import { loadAgents } from '../../fleet/agents/agent.ts';
import { labelled } from '../../fleet/repository/actions.ts';
import { changeSetting } from '../../fleet/repository/settings.ts';
import { todayOf } from '../../platform/context.ts';
import { fleetEdit, fleetQuery } from './fleet-command.ts';

const values = z.array(z.string()).readonly();
const draftSchema = z.object({
  title: z.string(),
  reason: z.string(),
  severity: z.enum(SEVERITIES).optional(),
  agents: values,
  command: values,
  mentions: values,
  path: values,
  tool: values,
  pattern: values,
  catches: values,
  ignores: values,
}) satisfies z.ZodType<Draft>;

/** Finds the constraint as the user saw it. Throws if it has changed since, so that nobody's edit is overwritten. */
function current(text: string, seen: Draft): Constraint {
  const titled = parseConstraints(text).filter(({ title }) => isSameTitle(title, seen.title));
  const same = titled.find((each) => JSON.stringify(draftSchema.parse(each)) === JSON.stringify(seen));
  if (same) return same;
  throw new StewardError(
    'outdated',
    `“${seen.title}” was ${titled.length > 0 ? 'changed' : 'removed'} in constraints.md meanwhile.`,
    'Look at it again. Nothing was changed.',
  );
}

export const constraintCommands = {
  'constraints.list': fleetQuery({}, async (fleet) => {
    const agents = (await loadAgents(fleet)).map(({ standing }) => ({
      name: standing.name,
      forecast: forecastOf(agentSubject(standing, fleet, todayOf(fleet.context))),
      hook: standing.expected.machine?.hook,
    }));
    const { constraints, faults } = checkConstraints(fleet.files[CONSTRAINTS_FILE] ?? '');
    return {
      onFailure: fleet.config.constraints.onFailure ?? 'allow',
      faults,
      constraints: constraints.map((constraint) => ({
        ...constraint,
        reach: agents
          .filter(({ name }) => appliesTo(constraint, name))
          .map(({ name, forecast, hook }) => ({
            agent: name,
            loading: loadingOf(forecast, constraint),
            enforcing: enforcingOf(constraint, hook, forecast.unheard),
            firedAt: hook?.firedAt,
          })),
        stops: agents
          .flatMap(({ name, hook }) => stopsOf(constraint, hook).map((stop) => ({ agent: name, ...stop })))
          .toSorted((a, b) => b.time.localeCompare(a.time)),
      })),
    };
  }),

  /** Adds a constraint, or replaces the one given as `seen`. */
  'constraints.save': fleetEdit(
    { draft: draftSchema, seen: draftSchema.optional() },
    async (fleet, { draft, seen }) => {
      const [fault] = draft.pattern.flatMap((pattern) => patternFault(pattern) ?? []);
      if (fault) throw new StewardError('invalid', fault, 'Mend the pattern. Nothing was changed.');
      const text = fleet.files[CONSTRAINTS_FILE] ?? '# Constraints\n';
      const edited = withConstraint(text, draft, seen && current(text, seen).line);
      await fleet.change(
        { [CONSTRAINTS_FILE]: edited },
        labelled(`${seen ? 'Edit' : 'Add'} the constraint “${squeeze(draft.title)}”`, 'edit'),
      );
      return sure(checkConstraints(edited).constraints.find(({ title }) => isSameTitle(title, draft.title)));
    },
  ),

  'constraints.remove': fleetEdit({ seen: draftSchema }, async (fleet, { seen }) => {
    const text = fleet.files[CONSTRAINTS_FILE] ?? '';
    await fleet.change(
      { [CONSTRAINTS_FILE]: withoutConstraint(text, current(text, seen).line) },
      labelled(`Remove the constraint “${seen.title}”`, 'edit'),
    );
    return { title: seen.title };
  }),

  'constraints.onFailure': fleetEdit({ onFailure: z.enum(ON_FAILURE) }, async (fleet, { onFailure }) => {
    await changeSetting(fleet, ['constraints', 'onFailure'], onFailure, `When a check breaks, ${onFailure} the action`);
    return { onFailure };
  }),
};
