import { formatList, pickApplicable } from '../../base/text/format.ts';
import { findConfirmingReceipt, type Receipt } from '../../documents/receipts/receipt.ts';
import type { SkipReason } from '../../runtimes/common/boot/boot.ts';
import { SKIP_REASON_LABELS } from '../../runtimes/common/boot/unknown-files.ts';
import { getProfile } from '../../runtimes/runtimes.ts';
import type { Deployment } from '../../sync/protocol/deployment.ts';
import { planDisk } from '../../sync/protocol/machine.ts';
import { getSnapshotRuntime, type Snapshot } from '../../sync/protocol/snapshot.ts';
import type { Dispute } from '../../sync/steward/decision.ts';
import { REJOIN_REASON_LABELS, type RejoinReason } from '../../sync/steward/rejoin.ts';

/** How far an agent's newest deployment has got. `on-disk` needs a report from the machine, and `loaded` needs a real prompt. */
export interface Delivery {
  readonly state: 'none' | 'sent' | 'waiting' | 'on-disk' | 'loaded' | 'failed' | 'unknown';
  readonly deployment: number;
  /** Why it is waiting, has failed or is unknown. */
  readonly reasons: readonly string[];
  readonly receipt?: Receipt;
}

export const DELIVERY_LABELS: Record<Delivery['state'], string> = {
  none: 'Not deployed',
  sent: 'Sent',
  waiting: 'Edit pending',
  'on-disk': 'On disk',
  loaded: 'Confirmed loaded',
  failed: 'Failed',
  unknown: 'Unknown',
};

export const describeSkippedFile = (path: string, skipReason: SkipReason): string =>
  `${path} does not sync: ${SKIP_REASON_LABELS[skipReason]}.`;

export const describeRequestedEdits = (paths: readonly string[]): string =>
  `${formatList(paths)} ${paths.length === 1 ? 'is' : 'are'} not changed yet. ` +
  `Only the agent can edit ${paths.length === 1 ? 'it' : 'them'} safely, so Steward asks it to.`;

export function getDelivery(
  newest: Pick<Deployment, 'number' | 'reviewed'> | undefined,
  snapshot: Snapshot | undefined,
  staleReason?: RejoinReason,
): Delivery {
  const deployment = newest?.number ?? 0;
  if (staleReason) return { state: 'unknown', deployment, reasons: [`${REJOIN_REASON_LABELS[staleReason]}.`] };
  if (snapshot && snapshot.faults.length > 0) return { state: 'failed', deployment, reasons: snapshot.faults };
  if (snapshot && snapshot.applied > deployment) {
    const reason = `Its machine is at deployment ${snapshot.applied}, which the remote no longer has. Deploy again to continue from there.`;
    return { state: 'failed', deployment, reasons: [reason] };
  }
  if (deployment === 0) return { state: 'none', deployment, reasons: [] };
  if (!snapshot || snapshot.applied < deployment) return { state: 'sent', deployment, reasons: [] };

  const pending = describePendingWrites(snapshot);
  // A skipped note does not matter, because it gives the agent no instructions. Nor does a file that never synced.
  const matters = (path: string): boolean =>
    Boolean(newest?.reviewed.includes(path)) || getProfile(getSnapshotRuntime(snapshot)).bootFiles.includes(path);
  const skipNotes = Object.entries(snapshot.skipped)
    .filter(([path]) => path in snapshot.files && matters(path))
    .map(([path, skipReason]) => describeSkippedFile(path, skipReason));
  if (skipNotes.length > 0) return { state: 'unknown', deployment, reasons: [...new Set([...skipNotes, ...pending])] };
  if (pending.length > 0) return { state: 'waiting', deployment, reasons: pending };
  const receipt = findConfirmingReceipt(snapshot.machine?.hook?.receipts ?? [], deployment);
  return { state: receipt ? 'loaded' : 'on-disk', deployment, reasons: [], ...(receipt && { receipt }) };
}

/** What the machine has not yet written of its current deployment. */
export function describePendingWrites(snapshot: Snapshot): string[] {
  const plan = planDisk(snapshot);
  const unwritten = Object.keys(snapshot.found).filter(
    (path) => (snapshot.found[path] ?? undefined) !== plan.files[path],
  );
  return [
    ...(snapshot.owed.length > 0 ? [describeRequestedEdits(snapshot.owed)] : []),
    ...Object.entries(snapshot.skipped).flatMap(([path, skipReason]) =>
      path in snapshot.found ? [describeSkippedFile(path, skipReason)] : [],
    ),
    ...(unwritten.length > 0 ? [`${formatList(unwritten)} will be written at the next sync.`] : []),
    ...(plan.block === snapshot.foundBlock ? [] : ['The boot block is not on disk yet.']),
  ];
}

/** The result of merging this computer's fleet with the one on the remote. */
export interface FleetMergeResult {
  /** The steward's files that the merge changed. Nobody on this computer has seen those edits yet. */
  readonly merged: readonly string[];
  /** Files in which both sides reworded the same line, so that they now contain both versions. */
  readonly clashes: readonly string[];
  /** Changes that the two sides decided differently. The stricter decision applies. */
  readonly disputes: readonly Dispute[];
}

/** Empty if there is nothing to report. */
export const describeFleetMerge = ({ merged, clashes, disputes }: FleetMergeResult): string =>
  pickApplicable([
    [merged.length > 0, `Edits that were pushed to the fleet from elsewhere have been merged: ${formatList(merged)}.`],
    [
      clashes.length > 0,
      `Both sides reworded a line of ${formatList(clashes)}, and it now has both versions. Remove one.`,
    ],
    [
      disputes.length > 0,
      `Two of your computers decided a change to ${formatList(disputes.map(({ agent, path }) => `${agent}/${path}`))} differently. The stricter decision applies, and the change waits in the inbox.`,
    ],
  ]).join(' ');
