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
import { findUndeployedSecrets } from '../../fleet/secrets/withheld.ts';
import { findUntrustedSnapshot } from '../../fleet/sync/import.ts';
import { describeUnsignedEdits, findUnsignedEdits } from '../../fleet/sync/remote-main.ts';
import { fetchRemotes, type FetchResult } from '../../fleet/sync/transfer.ts';
import type { Context } from '../../platform/context.ts';
import { repackIfDue } from '../../platform/git/repack.ts';
import { getAgentBranch } from '../../protocol/branches.ts';
import { readSnapshot } from '../../protocol/snapshots.ts';
import { diagnoseDisk, REMOTE_UNCHECKED } from './disk.ts';
import {
  errorFinding,
  okFinding,
  problemFinding,
  runDoctorCheck,
  warningFinding,
  type DoctorFinding,
} from './finding.ts';
import { diagnoseSnapshot } from './snapshot.ts';
import { checkStoreIntegrity } from './store.ts';
import { diagnoseWorkspace } from './workspace.ts';

function diagnoseKey(fleet: Fleet): DoctorFinding {
  if (!getFleetPublicKey(fleet)) return okFinding('Key', 'The fleet gets a key at its first deployment.');
  const file = getFleetKeyFile(fleet, loadSigningKey(fleet).publicKey);
  const isReadableByOthers = process.platform !== 'win32' && (fs.statSync(file).mode & 0o077) !== 0;
  return isReadableByOthers
    ? errorFinding('Key', `Other users can read ${file}.`, 'Run `chmod 600` on it.')
    : okFinding('Key', 'This computer can sign deployments.');
}

async function diagnoseLinkedFolder(context: Context, folder: string): Promise<DoctorFinding[]> {
  if (fs.existsSync(folder) && !new WorkspaceState(context, folder).enrollment) {
    const message = `This computer has lost its sync state for ${folder}.`;
    return [errorFinding('State', message, 'Run `steward pull`, which links it again.', { kind: 'retry' })];
  }
  // A linked folder syncs only while Steward is open, so a long time without a sync is normal.
  return (await diagnoseWorkspace(context, folder)).filter(
    ({ check, verdict }) => check !== 'Last sync' && (verdict !== 'ok' || check === 'Workspace'),
  );
}

function diagnoseRemotes(fleet: Fleet, { unreachable }: FetchResult): DoctorFinding[] {
  const agentRemotes = Object.keys(fleet.config.agents).map((name) => getPublicRemote(fleet, name));
  return [...new Set([getFleetRemote(fleet), ...agentRemotes])].flatMap((address) => {
    const problem = unreachable.get(address ?? '');
    return problem ? problemFinding('Remote', problem) : address ? okFinding('Remote', `${address} is reachable.`) : [];
  });
}

async function diagnoseAgent(
  fleet: Fleet,
  { syncState, record, reported, deployTip }: LoadedAgent,
  fetched: FetchResult | undefined,
): Promise<DoctorFinding[]> {
  const { name } = syncState;
  const { context, store } = fleet;
  const [linkedFolder, address] = [getLinkedFolder(fleet, name), getPublicRemote(fleet, name)];
  if (linkedFolder) return diagnoseLinkedFolder(context, linkedFolder);
  const untrusted = await findUntrustedSnapshot(fleet, name);
  if (untrusted) return [problemFinding('Machine', untrusted, untrusted.newMachine ? { kind: 'trust' } : undefined)];

  // The machine may have pushed a snapshot since the last pull.
  const tips = address && !fetched?.unreachable.has(address) ? fetched?.tips : undefined;
  const tip = tips?.get(getAgentBranch(name));
  const invite = `Run \`steward invite ${name}\`, then run the line that it prints on the agent’s machine.`;
  if (tips && !tip && reported) {
    const message = `The machine has never reported to ${address}, so it may still sync with another remote.`;
    return [errorFinding('Machine', message, invite, { kind: 'invite' })];
  }
  const stored = tip ? await readSnapshot(store, tip, name, record.machine) : undefined;
  const newest = stored && !('fault' in stored) ? stored : reported;
  const staleReason = await findRejoinReason(fleet, name, newest?.snapshot, deployTip);
  if (staleReason) {
    const alert = getRejoinAlert(fleet, syncState, staleReason);
    return [problemFinding('Machine', alert, alert.action)];
  }
  if (!newest) return [warningFinding('Machine', 'No machine has joined yet.', invite, { kind: 'invite' })];
  const fix = 'Run `steward doctor` in the workspace on that machine.';
  const { silent } = resolveThresholds(fleet.config.alerts);
  return [
    ...newest.snapshot.faults.map((message) => errorFinding('Sync', message, fix)),
    ...diagnoseSnapshot(newest.snapshot, newest.manifest.time, context.now(), silent),
  ];
}

export function diagnoseFleet(context: Context, root: string): Promise<DoctorFinding[]> {
  return runDoctorCheck('Fleet', async () => {
    const fleet = Fleet.read(context, root);
    await checkStoreIntegrity(fleet.store, 'Make a fresh copy with `steward clone`, and copy your markdown over it.');
    const findings = [okFinding('Store', 'The newest commit of every branch is intact.')];
    const repackProblem = await repackIfDue(context, fleet.store.gitdir);
    if (repackProblem) findings.push(warningFinding('Store', repackProblem.message, repackProblem.next));
    for (const key of await runDoctorCheck('Key', async () => diagnoseKey(fleet)))
      findings.push(key.verdict === 'fault' && !tryLoadSigningKey(fleet) ? { ...key, action: { kind: 'key' } } : key);
    const disk = diagnoseDisk(fleet.store.gitdir);
    const fetched = disk.verdict === 'ok' ? await fetchRemotes(fleet) : undefined;
    findings.push(disk, ...(fetched ? diagnoseRemotes(fleet, fetched) : [REMOTE_UNCHECKED]));
    for (const damage of findRecordDamage(fleet))
      findings.push({ ...problemFinding('Record', damage, { kind: 'repair' }), agent: damage.agent });
    const [unsigned, agents] = [await findUnsignedEdits(fleet), await loadAgents(fleet)];
    if (unsigned) findings.push(problemFinding('Remote', describeUnsignedEdits(unsigned), { kind: 'pushed' }));
    for (const secret of await findUndeployedSecrets(fleet, agents)) {
      const [message, next] = [`${describeSecret(secret)} Remove it.`, formatFalseAlarmHint([secret])];
      findings.push(errorFinding('Secret', message, next, { kind: 'false-alarm', secret: secret.id }));
    }
    for (const agent of agents)
      for (const finding of await runDoctorCheck('Machine', () => diagnoseAgent(fleet, agent, fetched)))
        findings.push({ ...finding, agent: agent.syncState.name });
    return findings;
  });
}
