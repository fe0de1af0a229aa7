// Alerts about sync between the fleet and its machines.
import { formatDuration, getAgeMs } from '../../../shared/base/text/time.ts';
import { describeSecret, describeWithheldSecret } from '../../../shared/documents/secrets/secret.ts';
import { createAlerts, type Alert, type AlertDraft } from '../../../shared/monitoring/alerts/alert.ts';
import { DELIVERY_LABELS, describeSkippedFile } from '../../../shared/preview/deploy/delivery.ts';
import { getSkipReasonFix } from '../../../shared/runtimes/common/boot/unknown-files.ts';
import type { Thresholds } from '../../../shared/sync/fleet/thresholds.ts';
import { describeSetAside } from '../../../shared/sync/protocol/set-aside.ts';
import { SILENT_MACHINE_HINT } from '../../../shared/sync/protocol/snapshot.ts';
import type { AgentSyncState } from '../../../shared/sync/steward/next-deployment.ts';
import { getRejoinHint, REJOIN_REASON_LABELS, type RejoinReason } from '../../../shared/sync/steward/rejoin.ts';
import type { LoadedAgent } from '../agents/agent.ts';
import { describeLedgerProblem } from '../ledger/chains.ts';
import { findConstraintMistakes } from '../preview/check.ts';
import type { Fleet } from '../repository/fleet.ts';
import { getLinkedFolder, readLocalRecord } from '../repository/records.ts';
import type { HeldSecret } from '../secrets/held.ts';
import { getAgentDelivery } from '../sync/deploy.ts';
import { findUntrustedSnapshot } from '../sync/import.ts';
import { describeUnsignedEdits, findUnsignedEdits } from '../sync/remote-main.ts';
import { findRecordDamage } from './damaged-records.ts';

const DOCTOR_ACTION = { kind: 'doctor' } as const;

export const getSecretAlerts = (secrets: readonly HeldSecret[]): Alert[] =>
  secrets.flatMap((secret) => {
    const { agent, id, cleared, path } = secret;
    const held = agent
      ? describeWithheldSecret(secret)
      : `${describeSecret(secret)} Nothing is deployed until it is gone.`;
    return createAlerts(agent, [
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

export const getDamageAlerts = (fleet: Fleet): Alert[] =>
  findRecordDamage(fleet).flatMap(({ agent, message, next }) =>
    createAlerts(agent, [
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

export async function getFleetAlerts(fleet: Fleet, agents: readonly LoadedAgent[]): Promise<Alert[]> {
  const pushed = await findUnsignedEdits(fleet);
  const told = new Set(agents.flatMap((agent) => getAgentDelivery(agent).reasons));
  const failures = (readLocalRecord(fleet).failures ?? [])
    .filter(
      ({ agent, message, next }) =>
        !told.has(message) && !told.has(`${message} ${next}`) && (agent === undefined || agent in fleet.config.agents),
    )
    .flatMap(({ agent, message, next }, at) =>
      createAlerts(agent, [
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
  const wrong = findConstraintMistakes(fleet).map(({ cause, message }): AlertDraft => ({
    kind: 'constraint',
    about: cause,
    tone: 'red',
    label: 'Wrong constraint',
    message,
    next: 'Mend that line.',
    action: { kind: 'constraints' },
  }));
  const unsigned: AlertDraft[] = pushed
    ? [
        {
          ...describeUnsignedEdits(pushed),
          kind: 'unsigned-edits',
          tone: 'red',
          label: 'Unsigned edits',
          action: { kind: 'pushed' },
        },
      ]
    : [];
  return [...failures, ...createAlerts(undefined, [...unsigned, ...wrong])];
}

async function getTrustAlerts(fleet: Fleet, name: string): Promise<AlertDraft[]> {
  const [distrust, ledger] = [await findUntrustedSnapshot(fleet, name), describeLedgerProblem(fleet, name)];
  const alerts: AlertDraft[] = ledger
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
      : { kind: 'new-machine', tone: 'red', label: 'Set aside', message, next, action: DOCTOR_ACTION },
  ];
}

export function getRejoinAlert(fleet: Fleet, { name, config }: AgentSyncState, unheard: RejoinReason): AlertDraft {
  const hasRemote = Boolean(config.remote ?? fleet.config.remote);
  return {
    kind: 'unheard',
    about: unheard,
    tone: 'red',
    label: unheard === 'key' ? 'Old key' : 'Old remote',
    message: `${REJOIN_REASON_LABELS[unheard]}. Until it joins again, no deployment reaches it, and its state is unknown.`,
    next: hasRemote ? getRejoinHint(name) : 'Set a remote with `steward remote URL`.',
    action: { kind: hasRemote ? 'invite' : 'remote' },
  };
}

export async function getDeliveryAlerts(
  fleet: Fleet,
  agent: LoadedAgent,
  thresholds: Thresholds,
): Promise<AlertDraft[]> {
  const { syncState, reported, sent } = agent;
  const { name, config, unheard } = syncState;
  const distrusted = await getTrustAlerts(fleet, name);
  // A machine that is waiting to be trusted has already joined, so it needs no invitation.
  if (unheard)
    return distrusted.some(({ kind }) => kind === 'new-machine')
      ? distrusted
      : [getRejoinAlert(fleet, syncState, unheard), ...distrusted];
  const { state, reasons } = getAgentDelivery(agent);
  const { skipped = {}, machine, applied, owed = [] } = reported?.snapshot ?? {};
  const alerts = Object.entries(skipped).map(([file, oddity]): AlertDraft => ({
    kind: 'not-synced',
    about: [file, oddity],
    tone: 'amber',
    label: 'Not synced',
    message: describeSkippedFile(file, oddity),
    next: getSkipReasonFix(oddity),
    action: DOCTOR_ACTION,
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
            label: DELIVERY_LABELS.failed,
            next: 'Run `steward doctor` in its workspace, on its machine.',
            action: DOCTOR_ACTION,
          }
        : { tone: 'amber', label: DELIVERY_LABELS.waiting, next: waiting, action: { kind: 'review' } }),
    });
  for (const each of reported?.snapshot.setAside ?? [])
    alerts.push({
      kind: 'set-aside',
      about: each.keptAt,
      tone: 'amber',
      label: 'Moved aside',
      message: describeSetAside(each),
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
      action: DOCTOR_ACTION,
    });

  const [oldest] = sent;
  const waited = oldest ? getAgeMs(oldest.time, fleet.context.now()) : 0;
  if (reported && state === 'sent' && waited > thresholds.pickup)
    alerts.push({
      kind: 'not-picked-up',
      about: applied,
      tone: 'amber',
      label: 'Not picked up',
      message: `Deployment ${oldest?.number} was sent ${formatDuration(waited)} ago, and its machine has not picked it up.`,
      next: SILENT_MACHINE_HINT,
      action: DOCTOR_ACTION,
    });
  if (!reported && !getLinkedFolder(fleet, name)) {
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
