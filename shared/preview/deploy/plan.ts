// What a deployment would do to one agent, for the steward to review before sending it.
import { diffFiles, type Files } from '../../base/paths/files.ts';
import { getBootSurvival, type SizeUnit } from '../../runtimes/common/boot/boot.ts';
import { compareBoots, type BootFileChange, type BootWithFiles } from '../../runtimes/common/boot/compare-boots.ts';
import { computeBoot, isBootUncertain } from '../../runtimes/common/boot/unknown-files.ts';
import { getProfile, getProfileWarnings, withRuntimeVersion } from '../../runtimes/runtimes.ts';
import { applyDeployments, planDisk, withBootBlock } from '../../sync/protocol/machine.ts';
import type { Snapshot } from '../../sync/protocol/snapshot.ts';
import { buildFileDifference, type FileDifference } from '../../sync/steward/difference.ts';
import type { NextDeployment } from '../../sync/steward/next-deployment.ts';
import { REJOIN_REASON_LABELS, type RejoinReason } from '../../sync/steward/rejoin.ts';
import { buildBootSource } from '../boot/forecast.ts';
import { describeWaitingReasons } from '../boot/reasons.ts';
import { describeRequestedEdits } from './delivery.ts';

export interface DeploymentPreview {
  readonly files: readonly FileDifference[];
  readonly before: { readonly survival: number; readonly spent: number; readonly total: number | null };
  readonly after: DeploymentPreview['before'];
  /** Steward cannot read every file that loads, so `survival`, the share of text that reaches the prompt, is not reliable. */
  readonly isUnknown: boolean;
  readonly unit: SizeUnit;
  /** The files that load differently in the main session afterwards. */
  readonly bootChanges: readonly BootFileChange[];
  readonly notes: readonly string[];
}

export function previewDeployment(
  expected: Snapshot,
  { deployment, rendering }: NextDeployment,
  today: string,
  staleReason?: RejoinReason,
): DeploymentPreview {
  const profile = getProfile(withRuntimeVersion(deployment.runtime, expected.machine?.version?.value));
  const next = applyDeployments(expected, [deployment]);
  const getIntendedFiles = (snapshot: Snapshot): Files =>
    withBootBlock({ files: snapshot.files, block: planDisk(snapshot).block }, profile.blockFile);
  const bootMain = (snapshot: Snapshot, approved: Files): BootWithFiles => {
    const source = buildBootSource(snapshot, planDisk(snapshot), profile, today, approved);
    return { boot: computeBoot(profile, source, 'main'), files: source.files };
  };
  const summarize = ({ boot }: BootWithFiles): DeploymentPreview['before'] => ({
    survival: getBootSurvival(boot),
    ...boot.budget,
  });

  const oldFiles = getIntendedFiles(expected);
  const [before, after] = [bootMain(expected, deployment.base), bootMain(next, deployment.approved)];
  return {
    files: Object.entries(diffFiles(oldFiles, getIntendedFiles(next))).map(([path, text]) =>
      buildFileDifference(path, oldFiles[path], text ?? undefined, next.owed.includes(path)),
    ),
    before: summarize(before),
    after: summarize(after),
    isUnknown: staleReason !== undefined || isBootUncertain(after.boot),
    unit: profile.unit,
    bootChanges: compareBoots(before, after),
    notes: [
      ...(staleReason
        ? [`${REJOIN_REASON_LABELS[staleReason]}. It gets this deployment after it has joined again.`]
        : []),
      ...getProfileWarnings(profile),
      ...after.boot.files.flatMap(({ name, status, reason }) =>
        status === 'unknown' ? `It is unknown how much of ${name} reaches the prompt. ${reason}.` : [],
      ),
      ...(deployment.limitsAcceptedIn === deployment.number
        ? ['Its limits were changed on its machine. Deploying accepts them.']
        : []),
      ...(next.owed.length > 0 ? [describeRequestedEdits(next.owed)] : []),
      ...[...describeWaitingReasons(next), ...rendering.block.notes].map((note) => `${note}.`),
    ],
  };
}
