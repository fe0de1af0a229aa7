// Sync writes down what a prompt should contain. OpenClaw's plugin compares real prompts with it, and sync collects the receipts.
import fs from 'node:fs';
import { z } from 'zod';
import { pickByKey } from '../../../shared/base/paths/files.ts';
import { shortHash } from '../../../shared/base/text/hash.ts';
import { DAY_MS } from '../../../shared/base/text/time.ts';
import { receiptSchema, type Receipt } from '../../../shared/documents/receipts/receipt.ts';
import { describePendingWrites } from '../../../shared/preview/deploy/delivery.ts';
import { CONNECTORS } from '../../../shared/runtimes/connectors.ts';
import { bootSettingsSchema, getProfile, runtimeSpecSchema } from '../../../shared/runtimes/runtimes.ts';
import { withoutBlock } from '../../../shared/sync/boot-block/block-region.ts';
import { isLocked } from '../../../shared/sync/fleet/policies.ts';
import { planDisk } from '../../../shared/sync/protocol/machine.ts';
import { getSnapshotRuntime, type Snapshot } from '../../../shared/sync/protocol/snapshot.ts';
import { readRecord, tryReadRecord, updateRecord } from '../../platform/disk/json.ts';
import type { HookSpool } from '../hook/spool.ts';
import { SecretVault } from '../secrets/vault.ts';
import type { SyncRound } from '../workspace/round.ts';

const MAX_RECEIPTS = 50;

const expectedPromptSchema = z.object({
  deployment: z.number(),
  onDisk: z.boolean(),
  runtime: runtimeSpecSchema,
  block: z.string(),
  /** The hash of each locked boot file. An agent's edit to such a file is live until the next sync, and must not count as deployed. */
  locked: z.record(z.string(), z.string()),
  /** The runtime's boot settings when the deployment was applied. Reading them again would hide a change that nobody has seen. */
  settings: bootSettingsSchema,
});
export type ExpectedPrompt = z.infer<typeof expectedPromptSchema>;

export const hashWithoutBootBlock = (text: string | null | undefined): string =>
  shortHash(withoutBlock(text ?? '').text);

export const readExpectedPrompt = (spool: HookSpool): ExpectedPrompt | undefined =>
  tryReadRecord(expectedPromptSchema, spool.getPath('expected.json'));

export const readApprovedCopies = (spool: HookSpool): Record<string, string> | undefined =>
  readRecord(z.object({ files: z.record(z.string(), z.string()) }), spool.getPath('approved.json'))?.files;

export function writeExpectedPrompt({ workspaceState, currentDeployment }: SyncRound, snapshot: Snapshot): void {
  const { spool } = workspaceState;
  const { applied, machine } = snapshot;
  const runtime = getSnapshotRuntime(snapshot);
  const profile = getProfile(runtime);
  if (!CONNECTORS.get(profile.runtime)?.seesPrompts || applied === 0) return;
  const previous = readExpectedPrompt(spool);
  // The snapshot has masks, but a real prompt has the secrets themselves.
  const unmask = snapshot.secrets.length > 0 ? new SecretVault(workspaceState).restore : (text: string) => text;
  updateRecord(spool.getPath('expected.json'), {
    deployment: applied,
    onDisk: snapshot.faults.length === 0 && describePendingWrites(snapshot).length === 0,
    runtime,
    block: planDisk(snapshot).block,
    locked: Object.fromEntries(
      profile.bootFiles
        .filter((name) => isLocked(name, snapshot.rules.policies))
        .map((name) => [name, hashWithoutBootBlock(unmask(snapshot.files[name] ?? ''))]),
    ),
    settings: previous?.deployment === applied ? previous.settings : (machine?.settings ?? {}),
  } satisfies ExpectedPrompt);
  if (!currentDeployment) return;
  const files = pickByKey(currentDeployment.approved, (name) => profile.guarded.includes(name));
  updateRecord(spool.getPath('approved.json'), currentDeployment.approvedMemoryOnly ? { files } : undefined);
}

/** Returns the newest receipt of each session kind, and those of stale sessions. Deletes the oldest receipts. */
export function collectReceipts(spool: HookSpool, now: Date): Receipt[] {
  const all = spool
    .listQueue('receipts')
    .map((file) => ({ file, receipt: tryReadRecord(receiptSchema, file) }))
    .toSorted((a, b) => (b.receipt?.time ?? '').localeCompare(a.receipt?.time ?? ''));
  for (const { file } of all.slice(MAX_RECEIPTS)) fs.rmSync(file, { force: true });
  const receipts = all.slice(0, MAX_RECEIPTS).flatMap(({ receipt }) => receipt ?? []);
  // A mismatch expires, because its session may never take another turn and would block the confirmation forever.
  const hasExpired = ({ verdict, time }: Receipt): boolean =>
    verdict !== 'matches' && now.getTime() - Date.parse(time) > DAY_MS;
  const current = receipts.filter((receipt) => receipt.deployment === receipts[0]?.deployment && !hasExpired(receipt));
  return current.filter(
    (receipt) => receipt.verdict === 'stale' || receipt === current.find(({ session }) => session === receipt.session),
  );
}
