// Builds a machine's report about itself, which lets the steward preview that machine's real boot.
import fs from 'node:fs';
import { relative } from '../../../shared/base/paths/machine-path.ts';
import { isMarkdown } from '../../../shared/base/paths/file-kinds.ts';
import type { Profile } from '../../../shared/runtimes/common/boot/boot.ts';
import { rootOf, type Host, type Survey } from '../../../shared/runtimes/common/boot/host.ts';
import { isInside, nearestWith, pathOf, placeOf } from '../../../shared/runtimes/common/boot/place.ts';
import { atVersion, profileFor, runtimeOf, specOf } from '../../../shared/runtimes/runtimes.ts';
import { versionSchema, type MachineReport } from '../../../shared/sync/protocol/report.ts';
import { joinedWith } from '../../../shared/sync/steward/unheard.ts';
import { guardStates, nodesFor } from '../../host/boot/guard-record.ts';
import { findProgram, installedVersion } from '../../host/boot/install.ts';
import { observe, type Observation } from '../../host/boot/observe.ts';
import type { Context } from '../../platform/context.ts';
import { isomorphicGit } from '../../platform/git/store.ts';
import { hookReport } from '../connect/connection.ts';
import { evalsReportOn } from '../evals/results.ts';
import { statusOn } from '../status/record.ts';
import type { Joined } from '../workspace/membership.ts';
import type { SyncPass } from '../workspace/round.ts';
import { hostFor } from '../workspace/setting.ts';

function versionOf(context: Context, joined: Joined, profile: Profile, survey: Survey): MachineReport['version'] {
  const runtime = runtimeOf(profile);
  // If the agent has its own home folder, this user's PATH does not show which program it runs.
  const installs = runtime
    ? [joined.install, ...(joined.home ? [] : [joined.setting?.program, findProgram(context, runtime)])]
    : [];
  const installed = installs.map((install) => (runtime && install ? installedVersion(install, runtime) : undefined));
  return [...installed, survey.version].find((version) => versionSchema.safeParse(version).success);
}

/**
 * A file is public if git tracks it, because everyone with the repository can then see it. If git tracks nothing,
 * markdown counts as public unless it is ignored or marked as local.
 */
async function publicIn(host: Host): Promise<(file: string) => Promise<boolean>> {
  const git = await isomorphicGit();
  const repository = nearestWith(host, host.cwd, ['.git']);
  const dir = repository ?? host.cwd;
  const tracked = repository ? await git.listFiles({ fs, dir }).catch(() => undefined) : [];
  return async (file) => {
    const filepath = relative(dir, file);
    if (!tracked || !isInside(dir, file)) return false;
    if (tracked.length > 0) return tracked.includes(filepath);
    if (!isMarkdown(file) || isInside(dir, host.userHome) || /\.local\.md$/i.test(file)) return false;
    return !(await git.isIgnored({ fs, dir, filepath }).catch(() => true));
  };
}

/** The files that the boot reads but that do not sync. A private file's text stays on the machine, and is reported as null. */
async function readOnlyFiles(
  host: Host,
  { layout, files }: Observation,
  synced: readonly string[],
): Promise<MachineReport['readOnly']> {
  const place = placeOf(host.workspace, layout);
  const isPublic = await publicIn(host);
  const texts: Record<string, string | null> = {};
  for (const [name, text] of Object.entries(files).filter(([each]) => !synced.includes(each))) {
    const isSent = text !== null && !rootOf(name) && (await isPublic(pathOf(place, name) ?? ''));
    texts[name] = isSent ? text : null;
  }
  return texts;
}




/** `synced` lists the files that the snapshot already contains. */
export async function reportOf(
  { context, membership, joined, profile, survey, places }: SyncPass,
  synced: readonly string[],
): Promise<MachineReport> {
  const host = hostFor(context, joined);
  const observed = observe(profile, host, survey);
  const version = versionOf(context, joined, profile, survey);
  const running = version && runtimeOf(profile) ? profileFor(atVersion(specOf(profile), version.value)) : profile;
  return {
    at: joined.workspace,
    version,
    guard: guardStates(survey.guardRecord, joined.workspace, running.guarded, nodesFor(context, joined.setting?.nodes)),
    settings: survey.settings,
    assumptions: [...survey.assumptions],
    problem: survey.problem?.message,
    requests: membership.requestsFolder,
    joinedWith: joinedWith(joined.stewardKey, joined.remote),
    hook: await hookReport(context, membership, joined, running),
    status: await statusOn(context, membership, places),
    evals: evalsReportOn(membership),
    layout: observed?.layout,
    readOnly: observed && (await readOnlyFiles(host, observed, synced)),
  };
}
