import { CONSTRAINTS } from '../../shared/boot/block.ts';
import { profileFor, titleOf } from '../../shared/boot/runtimes.ts';
import type { Subject } from '../../shared/boot/subject.ts';
import { upgradeOf, versionChangeOf } from '../../shared/boot/upgrade.ts';
import { mistakeNote } from '../../shared/constraints/check.ts';
import { oncePer } from '../../shared/memoised.ts';
import { isBroken } from '../../shared/pins/check.ts';
import { labelOf } from '../../shared/pins/pin.ts';
import { secretNote, withheldNote } from '../../shared/secrets/secret.ts';
import { alertLine, alertsOf } from '../../shared/sync/alerts.ts';
import { constraintsCutIn } from '../../shared/sync/check.ts';
import { DELIVERY_WORDS } from '../../shared/sync/delivery.ts';
import { isSilent } from '../../shared/sync/snapshot.ts';
import { count, named } from '../../shared/text/wording.ts';
import { mainBootOf, savedPinsOf } from '../boot/outlook.ts';
import { checksOf } from '../constraints/store.ts';
import type { Fleet } from '../project/store.ts';
import type { SyncProblem } from '../sync/store.ts';

/** Something that only the steward can mend. */
export interface Need {
  readonly tone: 'red' | 'amber';
  readonly label: string;
  readonly agent?: string | undefined;
  readonly text: string;
  readonly action?:
    | 'trust'
    | 'retry'
    | 'invite'
    | 'remote'
    | 'compare'
    | 'fit'
    | 'boot'
    | 'pushed'
    | 'false-alarm'
    | 'doctor'
    | 'connect'
    | 'deploy'
    | 'ledger'
    | 'constraints';
  /** The id of the secret. */
  readonly secret?: string;
  /** The file to make fit. */
  readonly file?: string | undefined;
}

const bootNeedsOf = oncePer((subject: Subject): Need[] => {
  const pins = savedPinsOf(subject)
    .filter(isBroken)
    .map(({ pin, status, file, reason }): Need => ({
      tone: 'red',
      label: status === 'cut' ? 'Pin cut' : 'Pin gone',
      text: `${labelOf(pin)}: ${reason}`,
      action: file ? 'fit' : 'boot',
      file,
    }));
  const cut = subject.kind === 'agent' ? constraintsCutIn(subject.standing.name, mainBootOf(subject).forecast) : [];
  pins.push(...cut.map((text): Need => ({ tone: 'red', label: 'Constraint cut', text, action: 'constraints' })));
  const change = versionChangeOf(subject);
  if (!change) return pins;
  const { lost } = upgradeOf(subject, { ...change, session: 'main', migrate: true });
  const cost =
    lost.length > 0
      ? `It loses ${count(lost.length, 'section')}: ${named(lost.map(({ title }) => title))}.`
      : 'No section is lost.';
  const text = `It now runs ${titleOf(profileFor(change.to))}, and steward.yaml says ${profileFor(change.from).version}. ${cost}`;
  return [{ tone: lost.length > 0 ? 'red' : 'amber', label: 'New version', text, action: 'compare' }, ...pins];
});

function machineNeeds({ name: agent, subject, heardAt, linkedTo, ledgerAlert }: Fleet['members'][number]): Need[] {
  const alerts = subject.kind === 'agent' ? alertsOf(subject.standing.expected) : [];
  const needs = alerts.map((alert): Need => ({
    tone: alert.tone,
    label: alert.label,
    agent,
    text: alert.action === 'connect' ? alert.text : alertLine(alert),
    action: alert.action,
  }));
  if (ledgerAlert) needs.push({ tone: 'red', label: 'Broken ledger', agent, text: ledgerAlert, action: 'ledger' });
  if (!heardAt || linkedTo || !isSilent(heardAt, new Date())) return needs;
  const text = `Its machine has given no sign of life since ${new Date(heardAt).toLocaleString()}.`;
  return [...needs, { tone: 'red', label: 'Silent', agent, text, action: 'doctor' }];
}

function secretNeed(secret: Fleet['secrets'][number]): Need {
  const { agent, id, cleared } = secret;
  if (cleared)
    return {
      tone: 'amber',
      label: 'False alarm',
      agent,
      text: `${secret.path} syncs again once its machine has your next deployment.`,
    };
  const text = agent ? withheldNote(secret) : `${secretNote(secret)} Nothing is deployed until it is gone.`;
  return { tone: 'red', label: 'Secret', agent, text, action: 'false-alarm', secret: id };
}

const constraintNeeds = (fleet: Fleet): Need[] =>
  checksOf(fleet).faults.map((fault) => ({
    tone: 'red',
    label: 'Wrong constraint',
    text: mistakeNote(CONSTRAINTS, fault),
    action: 'constraints',
  }));

export function needsOf(fleet: Fleet, problems: readonly SyncProblem[]): Need[] {
  const { members, secrets, pushed } = fleet;
  const told = new Set([
    pushed?.message,
    ...members.flatMap(({ problem, delivery }) => [problem?.message, ...delivery.reasons]),
  ]);
  const failures = problems
    .filter(({ message, next }) => !told.has(message) && !told.has(`${message} ${next}`))
    .map(({ agent, message, next }): Need => ({
      tone: 'red',
      label: 'Sync failed',
      agent,
      text: `${message} ${next}`,
      action: 'retry',
    }));

  const own = members.flatMap(
    ({
      name: agent,
      subject,
      configProblem,
      problem,
      delivery,
      notes,
      hasNewMachine,
      heardAt,
      linkedTo,
      hasRemote,
    }): Need[] => {
      const needs: Need[] = delivery.reasons.map((text) => ({
        tone: delivery.state === 'failed' ? 'red' : 'amber',
        label: DELIVERY_WORDS[delivery.state],
        agent,
        text,
      }));
      if (problem && hasNewMachine)
        needs.push({ tone: 'red', label: 'New machine', agent, text: problem.message, action: 'trust' });
      else if (problem)
        needs.push({ tone: 'red', label: 'Set aside', agent, text: `${problem.message} ${problem.next}` });
      if (configProblem)
        needs.push({
          tone: 'red',
          label: 'Broken config',
          agent,
          text: `${configProblem} Until that is mended, its limits are unknown.`,
        });
      if (!heardAt && !linkedTo) {
        const text = hasRemote
          ? 'No machine has joined as this agent yet.'
          : 'Its machine can join once the fleet has a remote.';
        needs.push({ tone: 'amber', label: 'Not joined', agent, text, action: hasRemote ? 'invite' : 'remote' });
      }
      return [
        ...needs,
        ...bootNeedsOf(subject).map((need) => ({ ...need, agent })),
        ...notes
          .filter((text) => !told.has(text))
          .map((text): Need => ({ tone: 'amber', label: 'Not synced', agent, text })),
      ];
    },
  );
  const unsigned: Need[] = pushed
    ? [{ tone: 'red', label: 'Unsigned edits', text: pushed.message, action: 'pushed' }]
    : [];
  return [
    ...unsigned,
    ...secrets.map(secretNeed),
    ...failures,
    ...constraintNeeds(fleet),
    ...members.flatMap(machineNeeds),
    ...own,
  ].toSorted((a, b) => Number(b.tone === 'red') - Number(a.tone === 'red'));
}
