// Sync writes down what a prompt should contain. OpenClaw's plugin compares real prompts with it, and sync collects the receipts.
import fs from 'node:fs';
import { z } from 'zod';
import { pickFiles } from '../../../shared/base/paths/paths.ts';
import { shortHash } from '../../../shared/base/text/hash.ts';
import { DAY_MS } from '../../../shared/base/text/time.ts';
import { receiptSchema, type Receipt } from '../../../shared/documents/receipts/receipt.ts';
import { waitingIn } from '../../../shared/preview/deploy/delivery.ts';
import { bootSettings } from '../../../shared/runtimes/runtimes.ts';
import { CONNECTORS } from '../../../shared/runtimes/connectors.ts';
import { profileFor, specSchema } from '../../../shared/runtimes/runtimes.ts';
import { withoutBlock } from '../../../shared/sync/boot-block/block-region.ts';
import { policyFor } from '../../../shared/sync/fleet/policies.ts';
import { planFor } from '../../../shared/sync/protocol/machine.ts';
import { runtimeIn, type Snapshot } from '../../../shared/sync/protocol/snapshot.ts';
import { orNothing } from '../../platform/disk/errors.ts';
import { keepRecord, readRecord } from '../../platform/disk/json.ts';
import type { Desk } from '../hook/desk.ts';
import { Vault } from '../secrets/vault.ts';
import type { SyncRound } from '../workspace/round.ts';

const MOST_RECEIPTS = 50;

const expectedSchema = z.object({
  deployment: z.number(),
  onDisk: z.boolean(),
  runtime: specSchema,
  block: z.string(),
  /** The hash of each locked boot file. An agent's edit to one is live until the next sync, and must not count as deployed. */
  locked: z.record(z.string(), z.string()),
  /** The settings when the deployment was applied. Reading them again would hide a change that nobody has seen. */
  settings: bootSettings,
});
export type Expected = z.infer<typeof expectedSchema>;

export const hashOfFile = (text: string | null | undefined): string => shortHash(withoutBlock(text ?? '').text);

export const expectedOn = (desk: Desk): Expected | undefined =>
  orNothing(() => readRecord(expectedSchema, desk.file('expected.json')));

export const approvedOn = (desk: Desk): Record<string, string> | undefined =>
  readRecord(z.object({ files: z.record(z.string(), z.string()) }), desk.file('approved.json'))?.files;

export function writeExpected({ membership, inForce }: SyncRound, snapshot: Snapshot): void {
  const { desk } = membership;
  const { applied, machine } = snapshot;
  const runtime = runtimeIn(snapshot);
  const profile = profileFor(runtime);
  if (!CONNECTORS.get(profile.runtime)?.seesPrompts || applied === 0) return;
  const before = expectedOn(desk);
  // A real prompt is compared with the files' real text.
  const unmask = snapshot.secrets.length > 0 ? new Vault(membership).restore : (text: string) => text;
  keepRecord(desk.file('expected.json'), {
    deployment: applied,
    onDisk: snapshot.faults.length === 0 && waitingIn(snapshot).length === 0,
    runtime,
    block: planFor(snapshot).block,
    locked: Object.fromEntries(
      profile.bootFiles
        .filter((name) => policyFor(name, snapshot.rules.policies) === 'locked')
        .map((name) => [name, hashOfFile(unmask(snapshot.files[name] ?? ''))]),
    ),
    settings: before?.deployment === applied ? before.settings : (machine?.settings ?? {}),
  } satisfies Expected);
  if (!inForce) return;
  const files = pickFiles(inForce.approved, (name) => profile.guarded.includes(name));
  keepRecord(desk.file('approved.json'), inForce.approvedMemoryOnly ? { files } : undefined);
}

/** Returns the newest receipt of each session kind, and those of stale sessions. Deletes the oldest receipts. */
export function receiptsOn(desk: Desk, now: Date): Receipt[] {
  const all = desk
    .filesIn('receipts')
    .map((file) => ({ file, receipt: orNothing(() => readRecord(receiptSchema, file)) }))
    .toSorted((a, b) => (b.receipt?.time ?? '').localeCompare(a.receipt?.time ?? ''));
  for (const { file } of all.slice(MOST_RECEIPTS)) fs.rmSync(file, { force: true });
  const receipts = all.slice(0, MOST_RECEIPTS).flatMap(({ receipt }) => receipt ?? []);
  // A mismatch expires, because its session may never take another turn and would block the confirmation forever.
  const hasLapsed = ({ verdict, time }: Receipt): boolean =>
    verdict !== 'matches' && now.getTime() - Date.parse(time) > DAY_MS;
  const current = receipts.filter((receipt) => receipt.deployment === receipts[0]?.deployment && !hasLapsed(receipt));
  return current.filter(
    (receipt) => receipt.verdict === 'stale' || receipt === current.find(({ session }) => session === receipt.session),
  );
}
