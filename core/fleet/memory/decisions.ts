import { memoised } from '../../../shared/base/memoize.ts';
import { SHARED_FOLDER } from '../../../shared/base/paths/fleet-layout.ts';
import type { Cited } from '../../../shared/documents/ledger/event.ts';
import { MASK } from '../../../shared/documents/secrets/secret.ts';
import { isGone, type Since } from '../../../shared/review/memory/found.ts';
import { isSharedIn, SHARED_DECISIONS, supersededIn, type Decision } from '../../../shared/review/memory/work.ts';
import { DECISIONS, idOf } from '../../../shared/review/search/entry.ts';
import { withheldIn } from '../../../shared/sync/protocol/snapshot.ts';
import type { Agent } from '../agents/agent.ts';
import type { Fleet } from '../repository/fleet.ts';
import { groupsOf, nextView, workOf } from './entries.ts';

export const DECISIONS_FILE = SHARED_FOLDER + SHARED_DECISIONS;

export interface Reviewed extends Omit<Decision, 'restsOn'> {
  readonly agent: string;
  readonly restsOn: readonly (Cited & { readonly since: Since })[];
  /** True if it cites text that has since been changed or rejected, and no later decision replaces it. */
  readonly isShaken: boolean;
  readonly supersededBy: string | undefined;
  readonly isShared: boolean;
}

export async function sinceFor(fleet: Fleet, agent: Agent): Promise<(cited: Cited) => Since> {
  const view = nextView(fleet, agent);
  const groups = groupsOf(fleet, agent, await workOf(fleet, agent), view);
  const standingIn = memoised((path: string) =>
    (groups.get(path)?.read() ?? []).filter(({ status }) => status !== 'superseded'),
  );
  const idsIn = memoised((path: string) => new Set(standingIn(path).map(idOf)));
  const withheld = withheldIn(agent.standing.expected);
  return ({ id, path, text, fact }) => {
    if (idsIn(path).has(id)) return 'stands';
    if (view.rejected.has(fact)) return 'rejected';
    // Text that was only moved, for example by Share with all, is still current.
    if (
      [...groups.keys()].some((other) =>
        standingIn(other).some(
          (entry) => entry.text.startsWith(text.slice(0, -1)) && idOf({ path, text: entry.text }) === id,
        ),
      )
    )
      return 'stands';
    if (path === DECISIONS && isSharedIn(fleet.files[DECISIONS_FILE], /\(decision (\w+)\)$/.exec(text)?.[1]))
      return 'stands';
    return text.includes(MASK) || withheld.includes(path) ? 'unknown' : 'changed';
  };
}

/** Lists the newest first. */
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
      isShared: isSharedIn(fleet.files[DECISIONS_FILE], decision.id),
    };
  });
}
