import { deploymentSchema, isFormat1Log, type Deployment } from '../../shared/sync/protocol/deployment.ts';
import type { Commit, Oid } from '../platform/git/formats.ts';
import type { GitStore } from '../platform/git/store.ts';
import { readTreeFiles, writeTreeFiles } from '../platform/git/trees.ts';
import { verifySignedCommit, writeSignedCommit, type Manifest, type VerificationFailure } from './envelope.ts';
import type { PublicKey, SigningKey } from './keys.ts';

export interface StoredDeployment extends Deployment {
  readonly time: string;
  /** The steward's description of the deployment, for display only. */
  readonly note: string;
  readonly trees: Manifest['sets'];
}

export interface DeployLog {
  /** The deployments after the given number, in order. The newest is always included. */
  readonly deployments: readonly StoredDeployment[];
  /** Set if the branch's newest commit is not a valid deployment from the steward. */
  readonly failure?: VerificationFailure | undefined;
}

/** The signing key. If the fleet's key was replaced, `before` gives the newest commit that each earlier key is trusted for. */
export interface DeploymentSigner {
  readonly key: PublicKey;
  readonly before?: readonly { readonly key: PublicKey; readonly tip: Oid }[] | undefined;
}

export const getDeploymentNote = ({ message }: Commit): string => message.replace(/^Deployment \d+: /, '');

/** Reads back from `tip` to the deployment after number `after`. Skips numbers above `upTo`, and commits that the steward did not sign. */
export async function readDeployments(
  store: GitStore,
  tip: Oid | undefined,
  agent: string,
  signer: DeploymentSigner,
  after: number,
  upTo = Infinity,
): Promise<DeployLog> {
  const deployments: StoredDeployment[] = [];
  let failure: VerificationFailure | undefined;
  let { key } = signer;
  for (let oid = tip; oid; oid = (await store.readCommit(oid)).parent[0]) {
    key = signer.before?.find((earlier) => earlier.tip === oid)?.key ?? key;
    const manifest = await verifySignedCommit(store, oid, { kind: 'deployment', agent, key });
    if ('fault' in manifest) {
      if (oid === tip) failure = manifest;
      continue;
    }
    const body = deploymentSchema.parse(manifest.body);
    // A deployment appears twice if it was sent again on top of someone else's commit.
    if (body.number >= (deployments[0]?.number ?? upTo + 1)) continue;
    const { base, imported } = manifest.sets;
    const approved = await readTreeFiles(store, manifest.sets.approved);
    deployments.unshift({
      ...body,
      reviewed: body.reviewed ?? Object.keys(approved).filter((path) => !isFormat1Log(path, body)),
      approved,
      base: await readTreeFiles(store, base),
      imported: await readTreeFiles(store, imported),
      time: manifest.time,
      note: getDeploymentNote(await store.readCommit(oid)),
      trees: manifest.sets,
    });
    if (body.number <= after + 1) break;
  }
  return { deployments, failure };
}

export interface DeploymentCommit {
  readonly agent: string;
  readonly parent: Oid | undefined;
  readonly time: Date;
  readonly message: string;
  /** The trees of an earlier deployment. Files that they already have are not written again. */
  readonly similarTrees: Manifest['sets'];
}

export async function writeDeployment(
  store: GitStore,
  key: SigningKey,
  deployment: Deployment,
  { agent, parent, time, message, similarTrees }: DeploymentCommit,
): Promise<Oid> {
  const imported = await writeTreeFiles(store, deployment.imported, similarTrees.imported);
  const base = await writeTreeFiles(store, deployment.base, similarTrees.approved ?? imported);
  const approved = await writeTreeFiles(store, deployment.approved, base);
  const [sets, body] = [{ approved, base, imported }, deploymentSchema.parse(deployment)];
  const content = { kind: 'deployment', agent, parent, time: time.toISOString(), sets, body } as const;
  return writeSignedCommit(store, key, content, `Deployment ${deployment.number}: ${message}`);
}
