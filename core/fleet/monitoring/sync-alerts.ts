// Alerts about sync between the fleet and its machines.
import { formatDuration, getAgeMs } from '../../../shared/base/text/time.ts';
import { describeSecret, describeWithheldSecret } from '../../../shared/documents/secrets/secret.ts';
import { createAlerts, type Alert, type AlertDraft } from '../../../shared/monitoring/alerts/alert.ts';
import { DELIVERY_LABELS, describeSkippedFile } from '../../../shared/preview/deploy/delivery.ts';
import { getSkipReasonFix } from '../../../shared/runtimes/common/boot/unknown-files.ts';
import { resolveThresholds } from '../../../shared/sync/fleet/thresholds.ts';
import { describeSetAside } from '../../../shared/sync/protocol/set-aside.ts';
import { SILENT_MACHINE_HINT } from '../../../shared/sync/protocol/snapshot.ts';
import type { AgentSyncState } from '../../../shared/sync/steward/next-deployment.ts';
import { getRejoinHint, REJOIN_REASON_LABELS, type RejoinReason } from '../../../shared/sync/steward/rejoin.ts';
import type { LoadedAgent } from '../agents/agent.ts';
import { describeLedgerProblem } from '../ledger/chains.ts';
import { findConstraintMistakes } from '../preview/check.ts';
import type { Fleet } from '../repository/fleet.ts';
import { getLinkedFolder, readLocalRecord } from '../repository/records.ts';
import { formatFalseAlarmHint } from '../repository/secrets.ts';
import type { WithheldSecret } from '../secrets/withheld.ts';
import { getAgentDelivery } from '../sync/deploy.ts';
import { findUntrustedSnapshot } from '../sync/import.ts';
import { describeUnsignedEdits, findUnsignedEdits } from '../sync/remote-main.ts';
import { findRecordDamage } from './damaged-records.ts';

export const getSecretAlerts = (secrets: readonly WithheldSecret[]): Alert[] =>
  secrets.flatMap((secret) => createAlerts(secret.agent, [getSecretAlert(secret)]));

function getSecretAlert(secret: WithheldSecret): AlertDraft {
  const { agent, id, cleared, path } = secret;
  if (cleared)
    return {
      kind: 'secret',
      about: id,
      tone: 'amber',
      label: 'False alarm',
      message: `${path} will sync unmasked after the agent’s machine gets your next deployment.`,
      next: 'Run `steward deploy`.',
      action: { kind: 'deploy' },
    };
  return {
    kind: 'secret',
    about: id,
    message: agent
      ? describeWithheldSecret(secret)
      : `${describeSecret(secret)} Nothing can be deployed until it is removed.`,
    next: formatFalseAlarmHint([secret]),
    action: { kind: 'false-alarm', secret: id },
  };
}

export const getDamageAlerts = (fleet: Fleet): Alert[] =>
  findRecordDamage(fleet).flatMap(({ agent, message, next }) =>
    createAlerts(agent, [{ kind: 'damaged-record', about: message, message, next }]),
  );

export async function getFleetAlerts(fleet: Fleet, agents: readonly LoadedAgent[]): Promise<Alert[]> {
  const deliveryReasons = new Set(agents.flatMap((agent) => getAgentDelivery(agent).reasons));
  const failures = (readLocalRecord(fleet).failures ?? [])
    .filter(({ agent }) => agent === undefined || agent in fleet.config.agents)
    .filter(({ message, next }) => !deliveryReasons.has(message) && !deliveryReasons.has(`${message} ${next}`))
    .flatMap(({ agent, ...failure }, at) =>
      createAlerts(agent, [{ kind: 'sync-failed', about: agent ?? at, ...failure }]),
    );
  const drafts: AlertDraft[] = [];
  const unsigned = await findUnsignedEdits(fleet);
  if (unsigned) drafts.push({ ...describeUnsignedEdits(unsigned), kind: 'unsigned-edits' });
  for (const { cause, message } of findConstraintMistakes(fleet))
    drafts.push({ kind: 'constraint', about: cause, message, next: 'Fix that line.' });
  return [...failures, ...createAlerts(undefined, drafts)];
}

async function getTrustAlerts(fleet: Fleet, name: string): Promise<AlertDraft[]> {
  const alerts: AlertDraft[] = [];
  const fault = describeLedgerProblem(fleet, name);
  if (fault) alerts.push({ kind: 'ledger', message: fault, next: 'Run `steward ledger verify` for details.' });
  const untrusted = await findUntrustedSnapshot(fleet, name);
  if (!untrusted) return alerts;
  const { message, next, newMachine } = untrusted;
  const alert: AlertDraft = { kind: 'new-machine', about: newMachine, message, next };
  return [...alerts, newMachine ? alert : { ...alert, label: 'Snapshot ignored', action: { kind: 'doctor' } }];
}

export function getRejoinAlert(fleet: Fleet, { name, config }: AgentSyncState, staleReason: RejoinReason): AlertDraft {
  const hasRemote = Boolean(config.remote ?? fleet.config.remote);
  return {
    kind: 'unheard',
    about: staleReason,
    ...(staleReason === 'key' && { label: 'Old key' }),
    message: `${REJOIN_REASON_LABELS[staleReason]}. Until the machine joins again, it gets no deployments and its state is unknown.`,
    next: hasRemote ? getRejoinHint(name) : 'Set a remote with `steward remote URL`.',
    action: { kind: hasRemote ? 'invite' : 'remote' },
  };
}

export async function getDeliveryAlerts(fleet: Fleet, agent: LoadedAgent): Promise<AlertDraft[]> {
  const { syncState, reported, sent } = agent;
  const { name, config, staleReason } = syncState;
  const trustAlerts = await getTrustAlerts(fleet, name);
  // A machine that is waiting to be trusted has already joined, so it needs no invitation.
  if (staleReason)
    return trustAlerts.some(({ kind }) => kind === 'new-machine')
      ? trustAlerts
      : [getRejoinAlert(fleet, syncState, staleReason), ...trustAlerts];
  const { state, reasons } = getAgentDelivery(agent);
  const { skipped = {}, machine, applied, owed = [] } = reported?.snapshot ?? {};
  const alerts = Object.entries(skipped).map(([file, skipReason]): AlertDraft => ({
    kind: 'not-synced',
    about: [file, skipReason],
    message: describeSkippedFile(file, skipReason),
    next: getSkipReasonFix(skipReason),
  }));
  const waitingHint =
    owed.length > 0
      ? 'Send the agent a message in its main session, so that it can make the requested edit.'
      : 'Wait for the agent’s machine to sync, then run `steward pull`.';
  for (const message of reasons.filter((reason) => !alerts.some((alert) => alert.message === reason)))
    alerts.push({
      kind: 'delivery',
      about: message,
      message,
      ...(state === 'failed'
        ? { next: 'On the agent’s machine, run `steward doctor` in the workspace.' }
        : { tone: 'amber', label: DELIVERY_LABELS.waiting, next: waitingHint, action: { kind: 'review' } }),
    });
  for (const each of reported?.snapshot.setAside ?? [])
    alerts.push({
      kind: 'set-aside',
      about: each.keptAt,
      message: describeSetAside(each),
      next: 'Check the moved file on the agent’s machine. If the inbox has a held change for that file, decide on it.',
    });
  if (machine?.problem)
    alerts.push({
      kind: 'runtime',
      message: `${machine.problem} Until this is fixed, the runtime’s size limits are unknown.`,
      next: 'Fix that config on the agent’s machine.',
    });

  const [oldest] = sent;
  const waitedMs = oldest ? getAgeMs(oldest.time, fleet.context.now()) : 0;
  if (reported && state === 'sent' && waitedMs > resolveThresholds(fleet.config.alerts).pickup)
    alerts.push({
      kind: 'not-picked-up',
      about: applied,
      message: `Deployment ${oldest?.number} was sent ${formatDuration(waitedMs)} ago, but the agent’s machine has not picked it up.`,
      next: SILENT_MACHINE_HINT,
    });
  if (!reported && !getLinkedFolder(fleet, name)) {
    const hasRemote = Boolean(config.remote ?? fleet.config.remote);
    const message = hasRemote
      ? 'No machine has joined as this agent yet.'
      : 'The agent’s machine cannot join, because the fleet has no remote.';
    alerts.push({
      kind: 'not-joined',
      message,
      next: hasRemote
        ? `Run \`steward invite ${name}\`, then run the command that it prints on the agent’s machine.`
        : 'Set a remote with `steward remote URL`.',
      action: { kind: hasRemote ? 'invite' : 'remote' },
    });
  }
  return [...alerts, ...trustAlerts];
}
