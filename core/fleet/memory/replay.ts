// Reconstructs an agent's state at a past moment, from its machine's snapshots and its ledger.
import { StewardError } from '../../../shared/base/errors.ts';
import { diffFiles } from '../../../shared/base/paths/files.ts';
import type { BaseConstraint } from '../../../shared/documents/constraints/constraint.ts';
import {
  filterEventsByKind,
  type CitedEntry,
  type LedgerEvent,
  type RecordedEvent,
  type TimedEvent,
} from '../../../shared/documents/ledger/event.ts';
import { getPromptConstraints } from '../../../shared/documents/preflight/validate-constraints.ts';
import { buildBootSource } from '../../../shared/preview/boot/forecast.ts';
import type { CitationState } from '../../../shared/review/memory/search-result.ts';
import { isAttemptedOrUnknown, type BootFile } from '../../../shared/runtimes/common/boot/boot.ts';
import { computeBoot } from '../../../shared/runtimes/common/boot/unknown-files.ts';
import { formatProfileTitle, getProfile } from '../../../shared/runtimes/runtimes.ts';
import { getConstraintsText } from '../../../shared/sync/fleet/render.ts';
import { planDisk } from '../../../shared/sync/protocol/machine.ts';
import { getDiskState, getSnapshotRuntime, type Snapshot } from '../../../shared/sync/protocol/snapshot.ts';
import type { Oid } from '../../platform/git/formats.ts';
import { walkCommits } from '../../platform/git/walk.ts';
import { readSnapshot, type StoredSnapshot } from '../../protocol/snapshots.ts';
import { findDeployment, type LoadedAgent } from '../agents/agent.ts';
import { describeLedgerProblem, readReportedChains } from '../ledger/chains.ts';
import { readAgentEvents } from '../ledger/events.ts';
import type { Fleet } from '../repository/fleet.ts';
import {
  createCitationChecker,
  createNoteLabeller,
  listAgentDecisions,
  type CheckedAgentDecision,
} from './agent-decisions.ts';

const MAX_EVENTS = 50;
const MAX_DECISIONS = 20;

export interface AgentReplay {
  readonly agent: string;
  readonly at: string;
  /** The time of the last snapshot before `at`. The files come from that snapshot. */
  readonly snapshotAt: string;
  readonly deployment: number;
  readonly boot: {
    readonly runtime: string;
    readonly prompt: string;
    readonly files: readonly Pick<BootFile, 'name' | 'status' | 'survival'>[];
    readonly last: RecordedEvent<'boot'> | undefined;
  };
  readonly constraints: readonly BaseConstraint[];
  /** Events and decisions are listed newest first. */
  readonly events: readonly TimedEvent[];
  readonly hasEarlier: boolean;
  /** For each entry that the events cite, by id: what has happened to it since. */
  readonly since: Readonly<Record<string, CitationState>>;
  readonly decisions: readonly CheckedAgentDecision[];
  /** Why the ledger cannot be trusted, if there is a problem. */
  readonly ledgerProblem: string | undefined;
}

function mapCitations(event: LedgerEvent, change: (cited: CitedEntry) => CitedEntry): LedgerEvent {
  if (event.kind === 'retrieval') return { ...event, entries: event.entries.map(change) };
  return event.kind === 'decision' ? { ...event, restsOn: event.restsOn.map(change) } : event;
}

function hasPendingWrites(snapshot: Snapshot): boolean {
  const [onDisk, planned] = [getDiskState(snapshot), planDisk(snapshot)];
  return onDisk.block !== planned.block || Object.keys(diffFiles(onDisk.files, planned.files)).length > 0;
}

/**
 * Finds the last snapshot before `until`. A machine logs a deployment in its ledger just before it commits the files,
 * so the ledger decides which deployment was active: at least number `applied`, and lower than `next`.
 */
async function findSnapshotAtTime(
  fleet: Fleet,
  agent: LoadedAgent,
  until: number,
  applied = 0,
  next = Infinity,
): Promise<StoredSnapshot | undefined> {
  const [{ store }, { reported, syncState }] = [fleet, agent];
  const keys = new Set([reported?.manifest.key, ...(await readReportedChains(fleet, agent)).keys()]);
  async function read(oid: Oid | undefined): Promise<StoredSnapshot | undefined> {
    const stored = oid ? await readSnapshot(store, oid, syncState.name) : undefined;
    return stored && !('fault' in stored) && keys.has(stored.manifest.key) ? stored : undefined;
  }
  const later: Oid[] = [];
  let best: StoredSnapshot | undefined;
  for await (const [oid, { committer }] of walkCommits(store, reported?.oid)) {
    best = committer.timestamp * 1_000 > until ? undefined : await read(oid);
    if (best && Date.parse(best.manifest.time) <= until && best.snapshot.applied < next) break;
    best = undefined;
    later.push(oid);
  }
  while (later.length > 0 && (best?.snapshot.applied ?? 0) < applied) best = (await read(later.pop())) ?? best;
  // A sync round commits once before it writes the files, and once after.
  const afterWrite = best && hasPendingWrites(best.snapshot) ? await read(later.pop()) : undefined;
  const isSameSync =
    afterWrite?.snapshot.applied === best?.snapshot.applied &&
    afterWrite?.manifest.sets.ledger === best?.manifest.sets.ledger;
  return isSameSync && afterWrite && !hasPendingWrites(afterWrite.snapshot) ? afterWrite : best;
}

export async function replayAgent(fleet: Fleet, agent: LoadedAgent, moment: Date | 'now'): Promise<AgentReplay> {
  const { name } = agent.syncState;
  const allEvents = await readAgentEvents(fleet, agent);
  const time = (moment === 'now' ? fleet.context.now() : moment).toISOString();
  // Everything that has been pulled is in the past, even if the machine's clock is ahead.
  const until = moment === 'now' ? Infinity : moment.getTime();
  const pastEvents = allEvents.filter((each) => Date.parse(each.time) <= until);
  const applied = filterEventsByKind(pastEvents, 'deployment').at(-1);
  const next = filterEventsByKind(allEvents.slice(pastEvents.length), 'deployment')[0];
  const stored = await findSnapshotAtTime(fleet, agent, until, applied?.number, next?.number);
  if (!stored)
    throw new StewardError(
      'missing',
      `${name}’s machine sent no snapshot before ${time}.`,
      agent.reported ? 'Give a later time.' : 'Let its machine join the fleet, then run `steward pull`.',
    );
  const { snapshot } = stored;
  const { approved = {} } = (await findDeployment(fleet, agent, snapshot.applied)) ?? {};
  const profile = getProfile(getSnapshotRuntime(snapshot));
  const source = buildBootSource(snapshot, getDiskState(snapshot), profile, time.slice(0, 10), approved);
  const { prompt, files } = computeBoot(profile, source, 'main');

  const labelNote = createNoteLabeller(fleet, agent);
  const events = pastEvents
    .slice(-MAX_EVENTS)
    .toReversed()
    .map((each) => ({ ...each, event: mapCitations(each.event, labelNote) }));
  const cited = filterEventsByKind(events, 'retrieval').flatMap(({ entries }) => entries);
  const checkCitation = await createCitationChecker(fleet, agent);
  return {
    agent: name,
    at: time,
    snapshotAt: stored.manifest.time,
    deployment: snapshot.applied,
    boot: {
      runtime: formatProfileTitle(profile),
      prompt,
      files: files
        .filter(isAttemptedOrUnknown)
        .map((file) => ({ name: file.name, status: file.status, survival: file.survival })),
      last: filterEventsByKind(pastEvents, 'boot').at(-1),
    },
    constraints: getPromptConstraints(getConstraintsText(approved), name),
    events,
    hasEarlier: pastEvents.length > events.length,
    since: Object.fromEntries(cited.map((entry) => [entry.id, checkCitation(entry)])),
    decisions: (await listAgentDecisions(fleet, agent))
      .filter((each) => Date.parse(each.time) <= until)
      .slice(0, MAX_DECISIONS),
    ledgerProblem: describeLedgerProblem(fleet, name),
  };
}
