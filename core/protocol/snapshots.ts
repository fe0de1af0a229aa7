import { z } from 'zod';
import { getErrorMessage } from '../../shared/base/errors.ts';
import { withEdits } from '../../shared/base/paths/files.ts';
import { checkPath } from '../../shared/base/paths/path-rules.ts';
import { getProfile } from '../../shared/runtimes/runtimes.ts';
import { HEARTBEAT_INTERVAL_MS, snapshotSchema, type Snapshot } from '../../shared/sync/protocol/snapshot.ts';
import { FORMAT } from '../platform/disk/format.ts';
import type { Oid } from '../platform/git/formats.ts';
import type { GitStore } from '../platform/git/store.ts';
import { readTreeFiles, writeTreeFiles } from '../platform/git/trees.ts';
import { verifySignedCommit, writeSignedCommit, type Manifest, type VerificationFailure } from './envelope.ts';
import type { PublicKey, SigningKey } from './keys.ts';

const bodySchema = snapshotSchema.extend({
  /** Files that should be on disk but are not there yet. */
  absent: z.array(z.string()),
});

export interface StoredSnapshot {
  readonly oid: Oid;
  readonly snapshot: Snapshot;
  readonly manifest: Manifest;
}

export async function readSnapshot(
  store: GitStore,
  oid: Oid,
  agent: string,
  key?: PublicKey,
  workspace?: string,
): Promise<StoredSnapshot | VerificationFailure> {
  const manifest = await verifySignedCommit(store, oid, { kind: 'snapshot', agent, key });
  if ('fault' in manifest) return manifest;
  try {
    const { absent, ...body } = bodySchema.parse(manifest.body);
    getProfile(body.rules.runtime);
    for (const hold of body.holds) checkPath(hold.path);
    const found = {
      ...(await readTreeFiles(store, manifest.sets.found)),
      ...Object.fromEntries(absent.map((path) => [checkPath(path), null])),
    };
    const files = await readTreeFiles(store, manifest.sets.files, workspace);
    return { oid, manifest, snapshot: { ...body, files, found } };
  } catch (error) {
    return { fault: error instanceof z.ZodError ? 'it cannot be read' : getErrorMessage(error).replace(/\.$/, '') };
  }
}

/** Commits a snapshot on `parent`. Returns `last` instead if that is the parent, is recent, and has the same content. */
export async function writeSnapshot(
  store: GitStore,
  key: SigningKey,
  snapshot: Snapshot,
  { agent, parent, time, ledger }: { agent: string; parent: Oid | undefined; time: Date; ledger: Oid },
  last: StoredSnapshot | undefined,
): Promise<StoredSnapshot> {
  const absent = Object.keys(snapshot.found).filter((path) => snapshot.found[path] === null);
  const body = bodySchema.parse({ ...snapshot, absent: absent.toSorted() });
  const sets = {
    files: await writeTreeFiles(store, snapshot.files, last?.manifest.sets.files),
    found: await writeTreeFiles(store, withEdits({}, snapshot.found)),
    ledger,
  };
  const isOwn = last && last.oid === parent && last.manifest.key === key.publicKey;
  // The difference can be negative if the clock was set back.
  const isRecent = isOwn && Math.abs(time.getTime() - Date.parse(last.manifest.time)) < HEARTBEAT_INTERVAL_MS;
  if (isRecent && JSON.stringify([last.manifest.sets, last.manifest.body]) === JSON.stringify([sets, body]))
    return last;

  const content = { kind: 'snapshot', agent, parent, time: time.toISOString(), sets, body } as const;
  const oid = await writeSignedCommit(store, key, content, `Snapshot of ${agent}, at deployment ${snapshot.applied}`);
  return { oid, snapshot, manifest: { format: FORMAT, key: key.publicKey, ...content } };
}
