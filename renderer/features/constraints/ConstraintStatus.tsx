import { memo, useDeferredValue, useMemo, type ReactNode } from 'react';
import { pluralize } from '../../../shared/base/text/format.ts';
import { hasMatchers } from '../../../shared/documents/constraints/constraint.ts';
import type { ValidatedConstraint } from '../../../shared/documents/preflight/validate-constraints.ts';
import { getConstraintLoading } from '../../../shared/preview/deploy/constraint-status.ts';
import { getForecast } from '../../state/boot-preview.ts';
import type { FleetProject } from '../../state/project.ts';
import { getAgentEnforcement, getCoveredAgents, listCatches } from './Coverage.tsx';

interface Props {
  readonly fleet: FleetProject;
  readonly constraint: ValidatedConstraint;
}

const StatusText = memo(({ fleet, constraint }: Props): ReactNode => {
  const members = getCoveredAgents(fleet, constraint);
  if (constraint.mistakes.length > 0) return <span className="red">Has an error</span>;
  if (constraint.failures.length > 0) return <span className="red">An example fails</span>;
  const loadings = members.map((member) => getConstraintLoading(getForecast(member), constraint));
  if (loadings.some(({ cut }) => cut.length > 0)) return <span className="red">Cut at boot</span>;
  const unknown = loadings.filter((loading) => loading.unknown.length > 0).length;
  if (unknown > 0) return `Unknown on ${unknown} of ${pluralize(members.length, 'agent')}`;
  if (!hasMatchers(constraint)) return 'In the prompt, not enforced';
  const states = members.map((member) => getAgentEnforcement(member, constraint).state);
  if (states.includes('earlier')) return 'Your edit is not deployed';
  const enforced = states.filter((state) => state === 'enforced').length;
  const stops = listCatches(fleet, constraint).length;
  return (
    <>
      {enforced === 0 ? 'Not enforced' : `Enforced on ${enforced} of ${pluralize(members.length, 'agent')}`}
      {stops > 0 && <div>Caught {pluralize(stops, 'action')}</div>}
    </>
  );
});

/** A constraint's status in a few words. It needs every agent's boot, so it is deferred and does not delay typing. */
export function ConstraintStatus({ fleet, constraint }: Props): ReactNode {
  const latest = useMemo(() => ({ fleet, constraint }), [fleet, constraint]);
  const props = useDeferredValue<Props | null>(latest, null);
  return props && <StatusText {...props} />;
}
