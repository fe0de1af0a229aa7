import { type Cited } from '../../shared/ledger/event.ts';
import { SHARED_FOLDER } from '../../shared/fleet/layout.ts';
import { memoised } from '../../shared/memoised.ts';
import { supersededIn, type Decision } from '../../shared/memory/work.ts';
import { rejectedFacts } from '../../shared/review/rejection.ts';
import { factOf, idOf } from '../../shared/search/entry.ts';
import { MASK } from '../../shared/secrets/secret.ts';
import type { Fleet } from '../fleet/fleet.ts';
import { rejectionsIn } from '../review/rejections.ts';
import type { Agent } from '../sync/agent.ts';
import { groupsOf, workOf } from './fleet.ts';

export const SHARED_DECISIONS = `${SHARED_FOLDER}memory/decisions.md`;

/** What has become of an entry since an agent was given it. */
export type Since = 'stands' | 'changed' | 'rejected' | 'unknown';

export interface Reviewed extends Omit<Decision, 'restsOn'> {
  readonly agent: string;
  readonly restsOn: readonly (Cited & { readonly since: Since })[];
  /** It rests on text that was changed or rejected since, and no later decision has replaced it. */
  readonly isShaken: boolean;
  readonly supersededBy: string | undefined;
  readonly isShared: boolean;
}

export const isGone = (since: Since): boolean => since === 'changed' || since === 'rejected';

export async function sinceFor(fleet: Fleet, agent: Agent): Promise<(cited: Cited) => Since> {
  const groups = groupsOf(fleet, agent, await workOf(fleet, agent));
  const rejected = new Set(rejectedFacts(rejectionsIn(fleet, agent.standing.name)).map(({ fact }) => fact));
  const standingIn = memoised((path: string) =>
    (groups.get(path)?.read() ?? []).filter(({ status }) => status !== 'superseded'),
  );
  const idsIn = memoised((path: string) => new Set(standingIn(path).map(idOf)));
  const withheld = agent.standing.expected.secrets.map(({ path }) => path);
  return ({ id, path, text }) => {
    if (idsIn(path).has(id)) return 'stands';
    if (rejected.has(factOf(text))) return 'rejected';
    // A text that was only moved, as by Share with all, is the same text.
    if ([...groups.keys()].some((other) => standingIn(other).some((entry) => entry.text === text))) return 'stands';
    return text.includes(MASK) || withheld.includes(path) ? 'unknown' : 'changed';
  };
}

/** The newest first. */
export async function decisionsOf(fleet: Fleet, agent: Agent): Promise<Reviewed[]> {
  const { decisions } = await workOf(fleet, agent);
  if (decisions.length === 0) return [];
  const [since, superseded] = [await sinceFor(fleet, agent), supersededIn(decisions)];
  return decisions.toReversed().map((decision) => {
    const restsOn = decision.restsOn.map((cited) => ({ ...cited, since: since(cited) }));
    const supersededBy = superseded.get(decision.id)?.id;
    return {
      ...decision,
      agent: agent.standing.name,
      restsOn,
      isShaken: !supersededBy && restsOn.some((cited) => cited.status !== 'superseded' && isGone(cited.since)),
      supersededBy,
      isShared: fleet.files[SHARED_DECISIONS]?.includes(`(decision ${decision.id})`) ?? false,
    };
  });
}
