import { Check, Scissors, ShieldCheck } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { sure } from '../../../shared/base/errors.ts';
import { groupBy } from '../../../shared/base/group-by.ts';
import { count } from '../../../shared/base/text/wording.ts';
import { appliesTo, hasMatchers, type Constraint } from '../../../shared/documents/constraints/constraint.ts';
import { OUTCOME_WORDS, type Stop } from '../../../shared/documents/preflight/enforcement.ts';
import {
  enforcingOf,
  loadingNote,
  loadingOf,
  stopsOf,
  type Enforcing,
} from '../../../shared/preview/deploy/constraint-reach.ts';
import { StatusBadge, UNKNOWN } from '../../components/file-status.tsx';
import { SeverityBadge } from '../../components/SeverityBadge.tsx';
import { openConnectDialog } from '../../dialogs/ConnectDialog.tsx';
import { hookOf } from '../../state/constraints.ts';
import { mainBootOf } from '../../state/outlook.ts';
import type { Fleet } from '../../state/project.ts';
import { Ago } from '../../ui/Ago.tsx';
import { Badge, type Tone } from '../../ui/Badge.tsx';
import { LinkButton } from '../../ui/Button.tsx';
import { useShown } from '../../ui/use-shown.tsx';
import { Matched } from './Matched.tsx';

const TONES: Record<Enforcing['state'], Tone> = {
  enforced: 'green',
  told: 'grey',
  earlier: 'amber',
  undeployed: 'amber',
  unenforced: 'amber',
  unknown: 'amber',
};
const FIRST_STOPS = 6;
const LONGEST_NAMES = 70;
/** The rest are offered as these get connected. */
const FIRST_TO_CONNECT = 4;

export const membersUnder = (fleet: Fleet, constraint: Constraint): Fleet['members'] =>
  fleet.members.filter(({ name }) => appliesTo(constraint, name));

export const enforcingOn = (member: Fleet['members'][number], constraint: Constraint): Enforcing =>
  enforcingOf(constraint, hookOf(member), mainBootOf(member.subject).forecast.unheard);

export const stopsUnder = (fleet: Fleet, constraint: Constraint): (Stop & { agent: string })[] =>
  fleet.members
    .flatMap((member) => stopsOf(constraint, hookOf(member)).map((stop) => ({ ...stop, agent: member.name })))
    .toSorted((a, b) => b.time.localeCompare(a.time));

/** Agents for which all is alike share a row, so that fifty of them are still read at a glance. */
function AgentsReach({ members, constraint }: { members: Fleet['members']; constraint: Constraint }): ReactNode {
  const member = sure(members[0]);
  const [loading, hook] = [loadingOf(mainBootOf(member.subject).forecast, constraint), hookOf(member)];
  const { state, label, reason } = enforcingOn(member, constraint);
  const isUnknown = loading.cut.length === 0 && loading.unknown.length > 0;
  const loads = !isUnknown && loading.cut.length === 0 && loading.loads.length > 0;
  const names = members.map(({ name }) => name).join(', ');
  const canConnect =
    state === 'unenforced' && constraint.mistakes.length === 0 && hook?.hindrance?.next.includes('agent connect');
  return (
    <li>
      <div className="cluster">
        <strong className="grow" title={names}>
          {names.length > LONGEST_NAMES ? count(members.length, 'agent') : names}
        </strong>
        <span className="cluster">
          {isUnknown ? (
            state !== 'unknown' && <StatusBadge status={{ ...UNKNOWN, label: 'Unknown at boot' }} />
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
        <p className="muted">{isUnknown ? loading.reason : loadingNote(loading)}.</p>
      )}
      {state !== 'enforced' && (
        <p className="muted">
          <span>{canConnect ? hook?.hindrance?.message : reason}</span>
          {canConnect &&
            members.slice(0, FIRST_TO_CONNECT).map(({ name }) => (
              <LinkButton key={name} onClick={() => openConnectDialog(name, 'connect')}>
                Connect {name}…
              </LinkButton>
            ))}
        </p>
      )}
    </li>
  );
}

/** Of the constraint as it is saved. */
export const Reach = memo(({ fleet, constraint }: { fleet: Fleet; constraint: Constraint }): ReactNode => {
  const [members, stops] = [membersUnder(fleet, constraint), stopsUnder(fleet, constraint)];
  const alike = groupBy(members, (member) =>
    JSON.stringify([
      loadingNote(loadingOf(mainBootOf(member.subject).forecast, constraint)),
      enforcingOn(member, constraint),
    ]),
  );
  const [shown, more] = useShown(stops, FIRST_STOPS);
  return (
    <>
      <section className="card" aria-label="Where it holds">
        <h2>Where it holds</h2>
        {members.length === 0 ? (
          <p className="muted">It is for none of this fleet’s agents.</p>
        ) : (
          <ul className="reach-of-rule">
            {[...alike].map(([key, some]) => (
              <AgentsReach key={key} members={some} constraint={constraint} />
            ))}
          </ul>
        )}
      </section>
      {(hasMatchers(constraint) || stops.length > 0) && (
        <section className="card stack" aria-label="What it has stopped">
          <h2>What it has stopped</h2>
          {stops.length === 0 && <p className="muted">No machine has reported anything.</p>}
          <ul className="stops stack">
            {shown.map(({ agent, time, outcome, action, matched }) => (
              <li key={`${agent} ${time} ${action}`}>
                <div className="cluster">
                  <SeverityBadge verdict={outcome === 'approved' ? 'allow' : outcome}>
                    {OUTCOME_WORDS[outcome]}
                  </SeverityBadge>
                  <strong className="grow">{agent}</strong>
                  <span className="muted">
                    <Ago time={time} />
                  </span>
                </div>
                <Matched text={action} words={matched} />
              </li>
            ))}
          </ul>
          {more}
        </section>
      )}
    </>
  );
});
