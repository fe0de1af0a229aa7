// Builds a machine's report about itself, which lets the steward preview that machine's real boot.
import fs from 'node:fs';
import { isMarkdown } from '../../../shared/base/paths/file-kinds.ts';
import { relative } from '../../../shared/base/paths/machine-path.ts';
import { getRuntimeRoot, type Host } from '../../../shared/runtimes/common/boot/host.ts';
import {
  findNearestFolder,
  getAgentLocation,
  isInsideFolder,
  resolveBootName,
} from '../../../shared/runtimes/common/boot/location.ts';
import { findRuntime, formatRuntimeSpec, getProfile, withRuntimeVersion } from '../../../shared/runtimes/runtimes.ts';
import { runtimeVersionSchema, type MachineReport } from '../../../shared/sync/protocol/report.ts';
import { hashJoinSettings } from '../../../shared/sync/steward/rejoin.ts';
import { findNodePrograms, readGuardStates } from '../../host/boot/guard-record.ts';
import { findRuntimeProgram, readInstalledVersion } from '../../host/boot/install.ts';
import { observeBoot, type BootObservation } from '../../host/boot/observe.ts';
import { loadIsomorphicGit } from '../../platform/git/store.ts';
import { buildHookReport } from '../connect/connection.ts';
import { readEvalsReport } from '../evals/results.ts';
import { collectStatus } from '../status/record.ts';
import type { SyncPass } from '../workspace/round.ts';
import { getEnrolledHost } from '../workspace/runtime-setup.ts';

function findRuntimeVersion({ context, enrollment, profile, detected }: SyncPass): MachineReport['version'] {
  const runtime = findRuntime(profile);
  // If the agent has its own home folder, this user's PATH does not show which program it runs.
  const onPath = runtime && !enrollment.home ? [enrollment.setting?.program, findRuntimeProgram(context, runtime)] : [];
  const installs = [enrollment.install, ...onPath];
  const installed = installs.map((each) => (runtime && each ? readInstalledVersion(each, runtime) : undefined));
  return [...installed, detected.version].find((version) => runtimeVersionSchema.safeParse(version).success);
}

/**
 * A file is public if git tracks it, because everyone with the repository can then see it. If git tracks nothing,
 * markdown counts as public unless it is ignored or marked as local.
 */
async function createPublicFileTest(host: Host): Promise<(file: string) => Promise<boolean>> {
  const git = await loadIsomorphicGit();
  const repository = findNearestFolder(host, host.cwd, ['.git']);
  const dir = repository ?? host.cwd;
  const tracked = repository ? await git.listFiles({ fs, dir }).catch(() => undefined) : [];
  return async (file) => {
    const filepath = relative(dir, file);
    if (!tracked || !isInsideFolder(dir, file)) return false;
    if (tracked.length > 0) return tracked.includes(filepath);
    if (!isMarkdown(file) || isInsideFolder(dir, host.userHome) || /\.local\.md$/i.test(file)) return false;
    return !(await git.isIgnored({ fs, dir, filepath }).catch(() => true));
  };
}

/** The files that the boot reads but that do not sync. A private file's text stays on the machine, and is reported as null. */
async function collectReadOnlyFiles(
  host: Host,
  { layout, files }: BootObservation,
  syncedNames: readonly string[],
): Promise<MachineReport['readOnly']> {
  const location = getAgentLocation(host.workspace, layout);
  const isPublic = await createPublicFileTest(host);
  const texts: Record<string, string | null> = {};
  for (const [name, text] of Object.entries(files).filter(([each]) => !syncedNames.includes(each))) {
    const isSent = text !== null && !getRuntimeRoot(name) && (await isPublic(resolveBootName(location, name) ?? ''));
    texts[name] = isSent ? text : null;
  }
  return texts;
}

/** `syncedNames` lists the files that the snapshot already contains. */
export async function buildMachineReport(pass: SyncPass, syncedNames: readonly string[]): Promise<MachineReport> {
  const { context, workspaceState, enrollment, profile, detected, syncedFolders } = pass;
  const host = getEnrolledHost(context, enrollment);
  const observation = observeBoot(profile, host, detected);
  const version = findRuntimeVersion(pass);
  const runningProfile =
    version && findRuntime(profile)
      ? getProfile(withRuntimeVersion(formatRuntimeSpec(profile), version.value))
      : profile;
  const nodes = findNodePrograms(context, enrollment.setting?.nodes);
  return {
    at: enrollment.workspace,
    version,
    guard: readGuardStates(detected.guardRecord, enrollment.workspace, runningProfile.guarded, nodes),
    settings: detected.settings,
    assumptions: [...detected.assumptions],
    problem: detected.problem?.message,
    requests: workspaceState.requestsFolder,
    joinedWith: hashJoinSettings(enrollment.stewardKey, enrollment.remote),
    hook: await buildHookReport(context, workspaceState, enrollment, runningProfile),
    status: await collectStatus(context, workspaceState, syncedFolders),
    evals: readEvalsReport(workspaceState),
    layout: observation?.layout,
    readOnly: observation && (await collectReadOnlyFiles(host, observation, syncedNames)),
  };
}
