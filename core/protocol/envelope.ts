// Deployments, snapshots and peer statuses are commits of the same shape: a signed manifest, and the sets of files that it names.
import { z } from 'zod';
import { StewardError } from '../../shared/base/errors.ts';
import { formatMegabytes, LIMITS } from '../../shared/base/limits.ts';
import { FORMAT, NewerFormatError } from '../platform/disk/format.ts';
import { formatSchema, parseRecord, toJson } from '../platform/disk/json.ts';
import type { Oid } from '../platform/git/formats.ts';
import type { GitStore } from '../platform/git/store.ts';
import { createFileLeaf, createFolderLeaf } from '../platform/git/trees.ts';
import { isSignedBy, PUBLIC_KEY, type PublicKey, type SigningKey } from './keys.ts';

const MANIFEST = 'manifest.json';
const SIGNATURE = 'manifest.sig';

const manifestSchema = z.object({
  format: formatSchema,
  /** A `card` is an agent's status for the other agents. */
  kind: z.enum(['deployment', 'snapshot', 'card']),
  agent: z.string(),
  key: z.string().regex(PUBLIC_KEY),
  /** The parent is signed too, so that an old manifest cannot be replayed later. */
  parent: z.string().optional(),
  time: z.iso.datetime(),
  sets: z.record(z.string(), z.string()),
  body: z.unknown(),
});
export type Manifest = z.infer<typeof manifestSchema>;

export async function writeSignedCommit(
  store: GitStore,
  key: SigningKey,
  content: Omit<Manifest, 'format' | 'key'>,
  message: string,
): Promise<Oid> {
  const manifest = toJson({ format: FORMAT, key: key.publicKey, ...content });
  if (Buffer.byteLength(manifest) > LIMITS.recordBytes) {
    throw new StewardError(
      'limit',
      `The held changes of ${content.agent} are larger than ${formatMegabytes(LIMITS.recordBytes)}.`,
      'Decide on them in the inbox, and deploy.',
    );
  }
  const tree = await store.writeTree([
    { path: MANIFEST, ...createFileLeaf(await store.writeText(manifest)) },
    { path: SIGNATURE, ...createFileLeaf(await store.writeText(`${key.sign(manifest)}\n`)) },
    ...Object.entries(content.sets).map(([path, oid]) => ({ path, ...createFolderLeaf(oid) })),
  ]);
  return store.writeCommit(tree, [content.parent], message, new Date(content.time));
}

export interface ExpectedManifest {
  readonly kind: Manifest['kind'];
  readonly agent: string;
  /** Omitted if the caller checks the key itself. */
  readonly key?: PublicKey;
}

/** Why a commit is not trusted. */
export interface VerificationFailure {
  readonly fault: string;
  /** The commit looks valid, but a newer version of Steward wrote it. */
  readonly isNewer?: boolean;
}

/** Returns the commit's manifest, or why it cannot be trusted. */
export async function verifySignedCommit(
  store: GitStore,
  oid: Oid,
  expected: ExpectedManifest,
): Promise<Manifest | VerificationFailure> {
  const commit = await store.readCommit(oid);
  let manifest: Manifest;
  let entries: ReadonlyMap<string, Oid>;
  let [text, signature] = ['', ''];
  try {
    entries = new Map((await store.readTree(commit.tree)).map((entry) => [entry.path, entry.oid]));
    const [manifestBlob, signatureBlob] = [entries.get(MANIFEST), entries.get(SIGNATURE)];
    if (!manifestBlob || !signatureBlob) return { fault: 'it is not signed' };
    [text, signature] = [await store.readText(manifestBlob), await store.readText(signatureBlob)];
    manifest = parseRecord(manifestSchema, text, 'its manifest');
    if (!isSignedBy(manifest.key, text, signature)) return { fault: 'it was altered after it was signed' };
  } catch (error) {
    if (!(error instanceof StewardError)) return { fault: 'it cannot be read' };
    // The signature is checked here too. Otherwise anyone who can push could stop all deployments by claiming a newer format.
    const isNewer = error instanceof NewerFormatError && (!expected.key || isSignedBy(expected.key, text, signature));
    return { fault: error.message.replace(/\.$/, ''), isNewer };
  }

  if (expected.key && manifest.key !== expected.key) return { fault: 'it is signed with another key' };
  if (manifest.kind !== expected.kind || manifest.agent !== expected.agent)
    return { fault: `it is a ${manifest.kind === 'card' ? 'status' : manifest.kind} for "${manifest.agent}"` };
  const sets = Object.entries(manifest.sets);
  if (entries.size !== sets.length + 2 || sets.some(([name, tree]) => entries.get(name) !== tree))
    return { fault: 'its files were altered after it was signed' };
  return String(commit.parent) === (manifest.parent ?? '') ? manifest : { fault: 'it is a copy of an earlier one' };
}
