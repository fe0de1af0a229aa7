// The checks on an agent's machine. They fetch git objects, and change nothing else.
import fs from 'node:fs';
import { StewardError } from '../../../shared/base/errors.ts';
import { listAllPaths } from '../../../shared/base/paths/files.ts';
import { getProfile } from '../../../shared/runtimes/runtimes.ts';
import { getSnapshotRuntime, type Snapshot } from '../../../shared/sync/protocol/snapshot.ts';
import { buildHookReport, readConnection } from '../../agent/connect/connection.ts';
import { readInstalledService } from '../../agent/service/install.ts';
import { findDueDeployments } from '../../agent/sync/deployments.ts';
import { checkWorkspaceNotEmpty, readWorkspace } from '../../agent/workspace/read.ts';
import { listSyncedFolders } from '../../agent/workspace/synced-folders.ts';
import { openJoinedWorkspace, type Enrollment, type WorkspaceState } from '../../agent/workspace/workspace-state.ts';
import type { Context } from '../../platform/context.ts';
import { findDamage } from '../../platform/disk/damage.ts';
import { requireFolder } from '../../platform/disk/folder.ts';
import { openRemote } from '../../platform/git/address.ts';
import type { Oid } from '../../platform/git/formats.ts';
import { getBranchRef } from '../../platform/git/remote.ts';
import { getAgentBranch, getDeployBranch } from '../../protocol/branches.ts';
import { readSnapshot, type StoredSnapshot } from '../../protocol/snapshots.ts';
import { diagnoseDisk, diagnoseFreeSpace, REMOTE_UNCHECKED } from './disk.ts';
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

async function readLastSnapshot(
  { store, folder }: WorkspaceState,
  { agent, fleet }: Enrollment,
): Promise<StoredSnapshot> {
  const rejoin = fleet ? 'the fleet will link it again automatically' : 'run the `steward agent join` line again';
  const fix = `Delete ${folder}, and ${rejoin}. This does not change the workspace.`;
  await checkStoreIntegrity(store, fix);
  const tip = await store.readRef(getBranchRef(getAgentBranch(agent)));
  const stored = tip ? await readSnapshot(store, tip, agent) : { fault: 'it contains no snapshot' };
  if ('fault' in stored)
    throw new StewardError('invalid', `This machine’s sync state cannot be used: ${stored.fault}.`, fix);
  return stored;
}

function diagnoseWorkspaceFolder({ workspace, setting }: Enrollment, snapshot: Snapshot): DoctorFinding {
  requireFolder(workspace);
  const syncedFolders = listSyncedFolders(getProfile(snapshot.rules.runtime), workspace, setting?.roots);
  const contents = readWorkspace(syncedFolders, { globs: snapshot.rules.paths, tracked: listAllPaths(snapshot.files) });
  checkWorkspaceNotEmpty(syncedFolders, contents, snapshot);
  return okFinding('Workspace', `${workspace} exists.`);
}

async function diagnoseBranch(
  { store, key }: WorkspaceState,
  { agent, fleet }: Enrollment,
  localTip: Oid,
  remoteTip: Oid | undefined,
): Promise<DoctorFinding> {
  if (!remoteTip || (await store.contains(localTip, remoteTip)))
    return okFinding('State', 'This machine is up to date with its branch on the remote.');
  const stored = await readSnapshot(store, remoteTip, agent);
  if ('fault' in stored)
    return warningFinding(
      'State',
      `Someone else has pushed to this machine’s branch: ${stored.fault}.`,
      'The next sync commits on top of it. Check who can push to the remote.',
    );
  if (stored.manifest.key !== key.publicKey) {
    const fix = fleet
      ? 'Sync only one of them: stop the other, or add this folder as a separate agent.'
      : 'Sync only one of them. To use this machine, run the `steward agent join` line here again.';
    return errorFinding('State', `Another machine has joined as "${agent}" since this one did.`, fix);
  }
  const message = 'This machine is behind its own branch. It may have been restored from a backup.';
  const fix = `Run \`steward ${fleet ? 'pull' : 'agent sync'}\`. That catches up without undoing any deployment.`;
  return errorFinding('State', message, fix, fleet ? { kind: 'retry' } : undefined);
}

function diagnoseRecords(workspaceState: WorkspaceState, tip: Oid): DoctorFinding[] {
  const records: [read: () => unknown, next: string][] = [
    [
      () => workspaceState.listWrittenFiles(tip),
      'Delete that file, and sync. Then check the inbox for duplicated lines.',
    ],
    [() => readConnection(workspaceState.spool), 'Delete that file, and run `steward agent connect` again.'],
    [() => readInstalledService(workspaceState), 'Delete that file, and run `steward agent install` again.'],
  ];
  return records.flatMap(([read, next]) => {
    const message = findDamage(read);
    return message ? errorFinding('Record', message, next) : [];
  });
}

function diagnoseService(workspaceState: WorkspaceState): DoctorFinding {
  const installed = readInstalledService(workspaceState);
  if (!installed)
    return warningFinding(
      'Service',
      'No service is installed, so this workspace syncs only when you or cron run the sync.',
      'Run `steward agent install`.',
    );
  const lostFile = [installed.file, ...installed.command.slice(0, 2)].find((file) => !fs.existsSync(file));
  return lostFile
    ? errorFinding('Service', `The service needs ${lostFile}, which is missing.`, 'Run `steward agent install` again.')
    : okFinding('Service', `${installed.file} is installed.`);
}

export function diagnoseWorkspace(context: Context, folder: string): Promise<DoctorFinding[]> {
  return runDoctorCheck('State', async () => {
    const damage = findDamage(() => openJoinedWorkspace(context, folder));
    const rejoin =
      'Delete that file. Then run `steward invite NAME` in the fleet, and run the line that it prints here. For a linked folder, run `steward pull` instead.';
    if (damage) return errorFinding('State', damage, rejoin);
    const { workspaceState, enrollment } = openJoinedWorkspace(context, folder);
    const { agent, remote } = enrollment;
    const { oid, snapshot, manifest } = await readLastSnapshot(workspaceState, enrollment);
    if (snapshot.rules.retired)
      return warningFinding(
        'State',
        `${agent} has been retired, so nothing syncs.`,
        '`steward agent uninstall` removes its service.',
      );
    const damaged = diagnoseRecords(workspaceState, oid);
    if (damaged.length > 0) return damaged;
    const disk = diagnoseDisk(workspaceState.folder);
    const findings = [
      disk,
      ...(disk.verdict === 'ok' ? diagnoseFreeSpace(enrollment.workspace) : []),
      ...(await runDoctorCheck('Workspace', async () => diagnoseWorkspaceFolder(enrollment, snapshot))),
      ...(await runDoctorCheck('Remote', async () => {
        if (disk.verdict !== 'ok') return REMOTE_UNCHECKED;
        const [agentBranch, deployBranch] = [getAgentBranch(agent), getDeployBranch(agent)];
        const tips = await openRemote(context, remote).fetch(workspaceState.store, [agentBranch, deployBranch]);
        const { refusal } = await findDueDeployments(workspaceState, enrollment, tips.get(deployBranch), snapshot);
        return [
          okFinding('Remote', `${remote} is reachable.`),
          await diagnoseBranch(workspaceState, enrollment, oid, tips.get(agentBranch)),
          ...(refusal ? [problemFinding('Deployment', refusal)] : []),
        ];
      })),
      ...(enrollment.fleet ? [] : await runDoctorCheck('Service', async () => diagnoseService(workspaceState))),
    ];
    // Check the hook again, because the runtime's config may have changed since the last sync.
    let { machine } = snapshot;
    if (machine && fs.existsSync(enrollment.workspace)) {
      const profile = getProfile(getSnapshotRuntime(snapshot));
      machine = { ...machine, hook: await buildHookReport(context, workspaceState, enrollment, profile) };
    }
    const syncHere = 'Run `steward agent sync`, and check the service’s log if one is installed.';
    for (const finding of diagnoseSnapshot({ ...snapshot, machine }, manifest.time, context.now()))
      findings.push(finding.check === 'Last sync' && finding.next ? { ...finding, next: syncHere } : finding);
    return findings;
  });
}
