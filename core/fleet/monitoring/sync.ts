// Alerts about sync between the fleet and its machines.
import { ageOf, durationWords } from '../../../shared/base/text/time.ts';
import { secretNote, withheldNote } from '../../../shared/documents/secrets/secret.ts';
import { raisedFor, type Alert, type Raised } from '../../../shared/monitoring/alerts/alert.ts';
import { DELIVERY_WORDS, skippedNote } from '../../../shared/preview/deploy/delivery.ts';
import { oddityCure } from '../../../shared/runtimes/common/boot/unseen.ts';
import type { Thresholds } from '../../../shared/sync/fleet/thresholds.ts';
import { setAsideNote } from '../../../shared/sync/protocol/set-aside.ts';
import { SILENT_CURE } from '../../../shared/sync/protocol/snapshot.ts';
import type { Standing } from '../../../shared/sync/steward/steward.ts';
import { rejoinCure, UNHEARD_NOTES, type Unheard } from '../../../shared/sync/steward/unheard.ts';
import type { Agent } from '../agents/agent.ts';
import { ledgerAlert } from '../ledger/witness.ts';
import { constraintMistakes } from '../preview/check.ts';
import type { Fleet } from '../repository/fleet.ts';
import { linkOf, localRecord } from '../repository/records.ts';
import type { HeldSecret } from '../secrets/undeployed.ts';
import { deliveryTo } from '../sync/deploy.ts';
import { pushedProblem, pushedTo } from '../sync/pushed.ts';
import { distrustOf } from '../sync/take-in.ts';
import { damageOf } from './damaged-records.ts';

const doctor = { kind: 'doctor' } as const;

export const secretAlerts = (secrets: readonly HeldSecret[]): Alert[] =>
  secrets.flatMap((secret) => {
    const { agent, id, cleared, path } = secret;
    const held = agent ? withheldNote(secret) : `${secretNote(secret)} Nothing is deployed until it is gone.`;
    return raisedFor(agent, [
      cleared
        ? {
            kind: 'secret',
            about: id,
            tone: 'amber',
            label: 'False alarm',
            message: `${path} syncs unmasked once its machine has your next deployment.`,
            next: 'Run `steward deploy`.',
            action: { kind: 'deploy' },
          }
        : {
            kind: 'secret',
            about: id,
            tone: 'red',
            label: 'Secret',
            message: held,
            next: `If it is no secret, run \`steward secrets --false-alarm ${id}\`.`,
            action: { kind: 'false-alarm', secret: id },
          },
    ]);
  });

export const damageAlerts = (fleet: Fleet): Alert[] =>
  damageOf(fleet).flatMap(({ agent, message, next }) =>
    raisedFor(agent, [
      {
        kind: 'damaged-record',
        about: message,
        tone: 'red',
        label: 'Damaged record',
        message,
        next,
        action: { kind: 'repair' },
      },
    ]),
  );

export async function fleetAlerts(fleet: Fleet, agents: readonly Agent[]): Promise<Alert[]> {
  const pushed = await pushedTo(fleet);
  const told = new Set(agents.flatMap((agent) => deliveryTo(agent).reasons));
  const failures = (localRecord(fleet).failures ?? [])
    .filter(
      ({ agent, message, next }) =>
        !told.has(message) && !told.has(`${message} ${next}`) && (agent === undefined || agent in fleet.config.agents),
    )
    .flatMap(({ agent, message, next }, at) =>
      raisedFor(agent, [
        {
          kind: 'sync-failed',
          about: agent ?? at,
          tone: 'red',
          label: 'Sync failed',
          message,
          next,
          action: { kind: 'retry' },
        },
      ]),
    );
  const wrong = constraintMistakes(fleet).map(({ cause, message }): Raised => ({
    kind: 'constraint',
    about: cause,
    tone: 'red',
    label: 'Wrong constraint',
    message,
    next: 'Mend that line.',
    action: { kind: 'constraints' },
  }));
  const unsigned: Raised[] = pushed
    ? [
        {
          ...pushedProblem(pushed),
          kind: 'unsigned-edits',
          tone: 'red',
          label: 'Unsigned edits',
          action: { kind: 'pushed' },
        },
      ]
    : [];
  return [...failures, ...raisedFor(undefined, [...unsigned, ...wrong])];
}

async function trustAlerts(fleet: Fleet, name: string): Promise<Raised[]> {
  const [distrust, ledger] = [await distrustOf(fleet, name), ledgerAlert(fleet, name)];
  const alerts: Raised[] = ledger
    ? [
        {
          kind: 'ledger',
          tone: 'red',
          label: 'Broken ledger',
          message: ledger,
          next: 'See `steward ledger verify`.',
          action: { kind: 'ledger' },
        },
      ]
    : [];
  if (!distrust) return alerts;
  const { message, next, newMachine } = distrust;
  return [
    ...alerts,
    newMachine
      ? {
          kind: 'new-machine',
          about: newMachine,
          tone: 'red',
          label: 'New machine',
          message,
          next,
          action: { kind: 'trust' },
        }
      : { kind: 'new-machine', tone: 'red', label: 'Set aside', message, next, action: doctor },
  ];
}

export function unheardAlert(fleet: Fleet, { name, config }: Standing, unheard: Unheard): Raised {
  const hasRemote = Boolean(config.remote ?? fleet.config.remote);
  return {
    kind: 'unheard',
    about: unheard,
    tone: 'red',
    label: unheard === 'key' ? 'Old key' : 'Old remote',
    message: `${UNHEARD_NOTES[unheard]}. Until it joins again, no deployment reaches it, and its state is unknown.`,
    next: hasRemote ? rejoinCure(name) : 'Set a remote with `steward remote URL`.',
    action: { kind: hasRemote ? 'invite' : 'remote' },
  };
}

export async function deliveryAlerts(fleet: Fleet, agent: Agent, thresholds: Thresholds): Promise<Raised[]> {
  const { standing, reported, sent } = agent;
  const { name, config, unheard } = standing;
  const distrusted = await trustAlerts(fleet, name);
  // A machine that is waiting to be trusted has already joined, so it needs no invitation.
  if (unheard)
    return distrusted.some(({ kind }) => kind === 'new-machine')
      ? distrusted
      : [unheardAlert(fleet, standing, unheard), ...distrusted];
  const { state, reasons } = deliveryTo(agent);
  const { skipped = {}, machine, applied, owed = [] } = reported?.snapshot ?? {};
  const alerts = Object.entries(skipped).map(([file, oddity]): Raised => ({
    kind: 'not-synced',
    about: [file, oddity],
    tone: 'amber',
    label: 'Not synced',
    message: skippedNote(file, oddity),
    next: oddityCure(oddity),
    action: doctor,
  }));
  const waiting = owed.length > 0 ? 'Give the agent a turn in its main session.' : 'Let its machine sync, and pull.';
  for (const message of reasons.filter((reason) => !alerts.some((alert) => alert.message === reason)))
    alerts.push({
      kind: 'delivery',
      about: message,
      message,
      ...(state === 'failed'
        ? {
            tone: 'red',
            label: DELIVERY_WORDS.failed,
            next: 'Run `steward doctor` in its workspace, on its machine.',
            action: doctor,
          }
        : { tone: 'amber', label: DELIVERY_WORDS.waiting, next: waiting, action: { kind: 'review' } }),
    });
  for (const each of reported?.snapshot.setAside ?? [])
    alerts.push({
      kind: 'set-aside',
      about: each.keptAt,
      tone: 'amber',
      label: 'Moved aside',
      message: setAsideNote(each),
      next: 'Look at it there, and decide on that file’s held change if it has one.',
      action: { kind: 'review' },
    });
  if (machine?.problem)
    alerts.push({
      kind: 'runtime',
      tone: 'red',
      label: 'Broken config',
      message: `${machine.problem} Until that is mended, its limits are unknown.`,
      next: 'Mend that config on its machine.',
      action: doctor,
    });

  const [oldest] = sent;
  const waited = oldest ? ageOf(oldest.time, fleet.context.now()) : 0;
  if (reported && state === 'sent' && waited > thresholds.pickup)
    alerts.push({
      kind: 'not-picked-up',
      about: applied,
      tone: 'amber',
      label: 'Not picked up',
      message: `Deployment ${oldest?.number} was sent ${durationWords(waited)} ago, and its machine has not picked it up.`,
      next: SILENT_CURE,
      action: doctor,
    });
  if (!reported && !linkOf(fleet, name)) {
    const hasRemote = Boolean(config.remote ?? fleet.config.remote);
    const message = hasRemote
      ? 'No machine has joined as this agent yet.'
      : 'Its machine can join once the fleet has a remote.';
    alerts.push({
      kind: 'not-joined',
      tone: 'amber',
      label: 'Not joined',
      message,
      next: hasRemote
        ? `Run \`steward invite ${name}\`, and its line on the agent’s machine.`
        : 'Set one with `steward remote URL`.',
      action: { kind: hasRemote ? 'invite' : 'remote' },
    });
  }
  return [...alerts, ...distrusted];
}
