// Names what a plan shows, so that a deployment can be held to it.
import { editsBetween } from '../../base/paths/paths.ts';
import { shortHash } from '../../base/text/hash.ts';
import { policyFor } from '../../sync/fleet/policies.ts';
import { rulesOf, type Deployment } from '../../sync/protocol/deployment.ts';
import { differenceOf } from '../../sync/steward/difference.ts';
import type { Fault } from './check.ts';

/** An agent goes on adding to its logs, and that is accepted unasked. It must not outdate a plan. */
const isLog = ({ policies, shared }: Deployment, path: string): boolean =>
  policyFor(path, policies, shared?.includes(path)) === 'log';

function editOf(deployment: Deployment, path: string): unknown {
  const { base, approved } = deployment;
  if (!isLog(deployment, path)) return [base[path], approved[path]];
  const { kind, lines } = differenceOf(path, base[path], approved[path], false, Infinity);
  const changed = lines.filter(({ mark }) => mark === 'added' || mark === 'removed');
  return [kind, changed.map(({ mark, spans }) => [mark, spans.map(({ text }) => text).join('')])];
}

/** Stands for what a deployment changes, and not for its number or for what the agent has written meanwhile. */
export function contentOf(deployment: Deployment): string {
  const { base, approved, verdicts, reopened } = deployment;
  const edits = Object.keys(editsBetween(base, approved))
    .toSorted()
    .map((path) => [path, editOf(deployment, path)]);
  const shown = verdicts.filter(({ kind, path }) => kind !== 'move' || !isLog(deployment, path));
  return shortHash(edits, shown, reopened, rulesOf(deployment));
}

/** The same for the deployment after this one, if nothing is edited in between. */
export const contentOnceSent = (deployment: Deployment): string =>
  contentOf({ ...deployment, base: deployment.approved, verdicts: [], reopened: [] });

export const agentVersion = (deployment: Deployment, faults: readonly Fault[]): string =>
  shortHash(
    contentOf(deployment),
    faults.map(({ message }) => message),
  );

export const planVersion = (plans: readonly { readonly name: string; readonly version: string }[]): string =>
  shortHash(plans.map(({ name, version }) => `${name} ${version}`).toSorted());
