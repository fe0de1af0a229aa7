// The checks on the steward's computer. They fetch git objects, and change nothing else.
import fs from 'node:fs';
import { describeSecret } from '../../../shared/documents/secrets/secret.ts';
import { resolveThresholds } from '../../../shared/sync/fleet/thresholds.ts';
import { WorkspaceState } from '../../agent/workspace/workspace-state.ts';
import { loadAgents, type LoadedAgent } from '../../fleet/agents/agent.ts';
import { findRejoinReason } from '../../fleet/agents/rejoin.ts';
import { getFleetRemote, getPublicRemote } from '../../fleet/agents/remotes.ts';
import { findRecordDamage } from '../../fleet/monitoring/damaged-records.ts';
import { getRejoinAlert } from '../../fleet/monitoring/sync-alerts.ts';
import { Fleet } from '../../fleet/repository/fleet.ts';
import { getLinkedFolder } from '../../fleet/repository/records.ts';
import { formatFalseAlarmHint } from '../../fleet/repository/secrets.ts';
import {
  getFleetKeyFile,
  getFleetPublicKey,
  loadSigningKey,
  tryLoadSigningKey,
} from '../../fleet/repository/signing.ts';
import { findUndeployedSecrets } from '../../fleet/secrets/held.ts';
import { fetchRemotes, type FetchResult } from '../../fleet/sync/fetch.ts';
import { findUntrustedSnapshot } from '../../fleet/sync/import.ts';
import { describeUnsignedEdits, findUnsignedEdits } from '../../fleet/sync/remote-main.ts';
import type { Context } from '../../platform/context.ts';
import { getAgentBranch } from '../../protocol/branches.ts';
import { readSnapshot } from '../../protocol/snapshots.ts';
import { diagnoseDisk, REMOTE_UNCHECKED } from './disk.ts';
import {
  errorFinding,
  okFinding,
  runDoctorCheck,
  warningFinding,
  withAppAction,
  type DoctorFinding,
} from './finding.ts';
import { diagnoseSnapshot } from './snapshot.ts';
import { checkStoreIntegrity } from './store.ts';
import { diagnoseWorkspace } from './workspace.ts';

function diagnoseKey(fleet: Fleet): DoctorFinding {
  if (!getFleetPublicKey(fleet)) return okFinding('Key', 'The fleet gets a key at its first deployment.');
  const file = getFleetKeyFile(fleet, loadSigningKey(fleet).publicKey);
  const isOpen = process.platform !== 'win32' && (fs.statSync(file).mode & 0o077) !== 0;
  return isOpen
    ? errorFinding('Key', { message: `Other users can read ${file}.`, next: 'Run `chmod 600` on it.' })
    : okFinding('Key', 'This computer can sign deployments.');
}

async function diagnoseLinkedFolder(context: Context, folder: string): Promise<DoctorFinding[]> {
  if (fs.existsSync(folder) && !new WorkspaceState(context, folder).joined)
    return [
      withAppAction(
        { kind: 'retry' },
        errorFinding('State', {
          message: `This computer has lost its sync state for ${folder}.`,
          next: 'Run `steward pull`, which links it again.',
        }),
      ),
    ];
  // A linked folder syncs only while Steward is open, so a long time without a sync is normal.
  return (await diagnoseWorkspace(context, folder)).filter(
    ({ check, verdict }) => check !== 'Last sync' && (verdict !== 'ok' || check === 'Workspace'),
  );
}

function diagnoseRemotes(fleet: Fleet, { unreachable }: FetchResult): DoctorFinding[] {
  const addresses = [
    getFleetRemote(fleet),
    ...Object.keys(fleet.config.agents).map((name) => getPublicRemote(fleet, name)),
  ];
  return [...new Set(addresses)].flatMap((address) => {
    const problem = unreachable.get(address ?? '');
    return problem ? errorFinding('Remote', problem) : address ? okFinding('Remote', `${address} is reachable.`) : [];
  });
}

async function diagnoseAgent(
  fleet: Fleet,
  { syncState, record, reported, deployTip }: LoadedAgent,
  fetched: FetchResult | undefined,
): Promise<DoctorFinding[]> {
  const { name } = syncState;
  const { context, store } = fleet;
  const [linked, address] = [getLinkedFolder(fleet, name), getPublicRemote(fleet, name)];
  if (linked) return diagnoseLinkedFolder(context, linked);
  const untrusted = await findUntrustedSnapshot(fleet, name);
  if (untrusted)
    return [withAppAction(untrusted.newMachine ? { kind: 'trust' } : undefined, errorFinding('Machine', untrusted))];

  // The machine may have pushed a snapshot since the last pull.
  const tips = address && !fetched?.unreachable.has(address) ? fetched?.tips : undefined;
  const tip = tips?.get(getAgentBranch(name));
  if (tips && !tip && reported)
    return [
      withAppAction(
        { kind: 'invite' },
        errorFinding('Machine', {
          message: `The machine has never reported to ${address}, so it may still sync with another remote.`,
          next: `Run \`steward invite ${name}\`, then run the line that it prints on that machine.`,
        }),
      ),
    ];
  const read = tip ? await readSnapshot(store, tip, name, record.machine) : undefined;
  const newest = read && !('fault' in read) ? read : reported;
  const unheard = await findRejoinReason(fleet, name, newest?.snapshot, deployTip);
  if (unheard) {
    const alert = getRejoinAlert(fleet, syncState, unheard);
    return [withAppAction(alert.action, errorFinding('Machine', alert))];
  }
  if (!newest)
    return [
      withAppAction(
        { kind: 'invite' },
        warningFinding(
          'Machine',
          'No machine has joined yet.',
          `Run \`steward invite ${name}\`, then run the line that it prints on the agent’s machine.`,
        ),
      ),
    ];
  return [
    ...newest.snapshot.faults.map((message) =>
      errorFinding('Sync', { message, next: 'Run `steward doctor` in the workspace on that machine.' }),
    ),
    ...diagnoseSnapshot(
      newest.snapshot,
      newest.manifest.time,
      context.now(),
      resolveThresholds(fleet.config.alerts).silent,
    ),
  ];
}

export function diagnoseFleet(context: Context, root: string): Promise<DoctorFinding[]> {
  return runDoctorCheck('Fleet', async () => {
    const fleet = Fleet.read(context, root);
    await checkStoreIntegrity(fleet.store, 'Make a fresh copy with `steward clone`, and copy your markdown over it.');
    const findings = [
      okFinding('Store', 'The newest commit of every branch is intact.'),
      ...(await runDoctorCheck('Key', async () => diagnoseKey(fleet))).map((finding) =>
        finding.verdict === 'fault' && !tryLoadSigningKey(fleet) ? withAppAction({ kind: 'key' }, finding) : finding,
      ),
    ];
    const disk = diagnoseDisk(fleet.store.gitdir);
    const fetched = disk.verdict === 'ok' ? await fetchRemotes(fleet) : undefined;
    findings.push(
      disk,
      ...(fetched ? diagnoseRemotes(fleet, fetched) : [REMOTE_UNCHECKED]),
      ...findRecordDamage(fleet).map(({ agent, ...damage }) => ({
        ...withAppAction({ kind: 'repair' }, errorFinding('Record', damage)),
        agent,
      })),
    );
    const [pushed, agents] = [await findUnsignedEdits(fleet), await loadAgents(fleet)];
    if (pushed) findings.push(withAppAction({ kind: 'pushed' }, errorFinding('Remote', describeUnsignedEdits(pushed))));
    for (const secret of await findUndeployedSecrets(fleet, agents))
      findings.push(
        withAppAction(
          { kind: 'false-alarm', secret: secret.id },
          errorFinding('Secret', {
            message: `${describeSecret(secret)} Remove it.`,
            next: formatFalseAlarmHint([secret]),
          }),
        ),
      );
    for (const agent of agents)
      findings.push(
        ...(await runDoctorCheck('Machine', () => diagnoseAgent(fleet, agent, fetched))).map((finding) => ({
          ...finding,
          agent: agent.syncState.name,
        })),
      );
    return findings;
  });
}
