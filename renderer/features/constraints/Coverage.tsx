import { Check, Scissors, ShieldCheck } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { groupBy } from '../../../shared/base/collections.ts';
import { assertDefined } from '../../../shared/base/errors.ts';
import { pluralize } from '../../../shared/base/text/format.ts';
import { appliesToAgent, hasMatchers, type Constraint } from '../../../shared/documents/constraints/constraint.ts';
import { STOP_OUTCOME_LABELS, type HookStop } from '../../../shared/documents/preflight/hook-report.ts';
import {
  describeConstraintLoading,
  getConstraintEnforcement,
  getConstraintLoading,
  listConstraintStops,
  type ConstraintEnforcement,
} from '../../../shared/preview/deploy/constraint-status.ts';
import { StatusBadge, UNKNOWN_STATUS } from '../../components/file-status.tsx';
import { SeverityBadge } from '../../components/SeverityBadge.tsx';
import { openConnectDialog } from '../../dialogs/ConnectDialog.tsx';
import { getForecast } from '../../state/boot-preview.ts';
import { getHookReport } from '../../state/constraints.ts';
import type { FleetProject, ProjectMember } from '../../state/project.ts';
import { Badge, type Tone } from '../../ui/Badge.tsx';
import { LinkButton } from '../../ui/Button.tsx';
import { Section } from '../../ui/Section.tsx';
import { TimeAgo } from '../../ui/time.tsx';
import { useShowMore } from '../../ui/use-show-more.tsx';
import { MatchedText } from './MatchedText.tsx';

const TONES: Record<ConstraintEnforcement['state'], Tone> = {
  enforced: 'green',
  told: 'grey',
  earlier: 'amber',
  undeployed: 'amber',
  unenforced: 'amber',
  unknown: 'amber',
};
const INITIAL_CATCHES = 6;
const MAX_NAMES_LENGTH = 70;
/** Links for the other agents appear as these get connected. */
const MAX_CONNECT_LINKS = 4;

export const getCoveredAgents = (fleet: FleetProject, constraint: Constraint): FleetProject['members'] =>
  fleet.members.filter(({ name }) => appliesToAgent(constraint, name));

export const getAgentEnforcement = (member: ProjectMember, constraint: Constraint): ConstraintEnforcement =>
  getConstraintEnforcement(constraint, getHookReport(member), getForecast(member).staleReason);

export const listCatches = (fleet: FleetProject, constraint: Constraint): (HookStop & { agent: string })[] =>
  fleet.members
    .flatMap((member) =>
      listConstraintStops(constraint, getHookReport(member)).map((stop) => ({ ...stop, agent: member.name })),
    )
    .toSorted((a, b) => b.time.localeCompare(a.time));

/** Agents with the same status share a row, so that the list stays short in a large fleet. */
function CoverageRow({ members, constraint }: { members: FleetProject['members']; constraint: Constraint }): ReactNode {
  const member = assertDefined(members[0]);
  const loading = getConstraintLoading(getForecast(member), constraint);
  const hook = getHookReport(member);
  const { state, label, reason } = getAgentEnforcement(member, constraint);
  const isUnknown = loading.cut.length === 0 && loading.unknown.length > 0;
  const loads = !isUnknown && loading.cut.length === 0 && loading.loads.length > 0;
  const names = members.map(({ name }) => name).join(', ');
  const canConnect = state === 'unenforced' && constraint.mistakes.length === 0 && hook?.hindrance?.connects;
  return (
    <li>
      <div className="cluster flex-wrap">
        <strong className="grow" title={names}>
          {names.length > MAX_NAMES_LENGTH ? pluralize(members.length, 'agent') : names}
        </strong>
        <span className="cluster flex-wrap">
          {isUnknown ? (
            state !== 'unknown' && <StatusBadge status={{ ...UNKNOWN_STATUS, label: 'Unknown at boot' }} />
          ) : (
            <Badge tone={loads ? 'green' : 'red'} icon={loads ? Check : Scissors}>
              {loads ? 'Loads in every session' : 'Cut at boot'}
            </Badge>
          )}
          <Badge tone={TONES[state]} icon={state === 'enforced' ? ShieldCheck : undefined}>
            {label}
          </Badge>
        </span>
      </div>
      {!loads && !(isUnknown && state === 'unknown') && (
        <p className="muted">{isUnknown ? loading.reason : describeConstraintLoading(loading)}.</p>
      )}
      {state !== 'enforced' && (
        <p className="muted">
          <span>{canConnect ? hook?.hindrance?.message : reason}</span>
          {canConnect &&
            members.slice(0, MAX_CONNECT_LINKS).map(({ name }) => (
              <LinkButton key={name} onClick={() => openConnectDialog(name, 'connect')}>
                Connect {name}…
              </LinkButton>
            ))}
        </p>
      )}
    </li>
  );
}

/** Where the saved constraint is loaded and enforced, and what it has stopped. */
export const Coverage = memo(({ fleet, constraint }: { fleet: FleetProject; constraint: Constraint }): ReactNode => {
  const [members, stops] = [getCoveredAgents(fleet, constraint), listCatches(fleet, constraint)];
  const groups = groupBy(members, (member) =>
    JSON.stringify([
      describeConstraintLoading(getConstraintLoading(getForecast(member), constraint)),
      getAgentEnforcement(member, constraint),
    ]),
  );
  const [shown, more] = useShowMore(stops, INITIAL_CATCHES);
  return (
    <>
      <Section className="card" title="Where it applies">
        {members.length === 0 ? (
          <p className="muted">It does not apply to any agent in this fleet.</p>
        ) : (
          <ul className="reach-of-rule">
            {[...groups].map(([key, group]) => (
              <CoverageRow key={key} members={group} constraint={constraint} />
            ))}
          </ul>
        )}
      </Section>
      {(hasMatchers(constraint) || stops.length > 0) && (
        <Section className="card stack" title="What it has stopped">
          {stops.length === 0 && <p className="muted">No machine has reported anything.</p>}
          <ul className="stops stack">
            {shown.map(({ agent, time, outcome, action, matched }) => (
              <li key={`${agent} ${time} ${action}`}>
                <div className="cluster">
                  <SeverityBadge
                    verdict={outcome === 'approved' ? 'allow' : outcome}
                    label={STOP_OUTCOME_LABELS[outcome]}
                  />
                  <strong className="grow">{agent}</strong>
                  <span className="muted">
                    <TimeAgo time={time} />
                  </span>
                </div>
                <MatchedText text={action} words={matched} />
              </li>
            ))}
          </ul>
          {more}
        </Section>
      )}
    </>
  );
});
