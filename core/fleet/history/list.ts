// Modules that need the fleet's settings are imported only when used, so that git can start listing commits sooner.
import { z } from 'zod';
import { shortHash } from '../../../shared/base/text/hash.ts';
import type { AuditEvent, HistoryVersion } from '../../../shared/review/history/version.ts';
import { SIZE_UNITS } from '../../../shared/runtimes/common/boot/boot.ts';
import { detectWipe } from '../../../shared/sync/merge/detect-wipe.ts';
import type { Context } from '../../platform/context.ts';
import { requireFolder } from '../../platform/disk/folder.ts';
import { isFleet } from '../../platform/disk/is-fleet.ts';
import type { Commit, Oid } from '../../platform/git/formats.ts';
import { walkCommits } from '../../platform/git/walk.ts';
import type { Fleet } from '../repository/fleet.ts';
import { openHistory, type HistorySource } from './source.ts';
import { diffCommits, readCommitEdits, walkHistory, type HistoryStep } from './steps.ts';
import { findWipes, toHistoryVersion } from './versions.ts';

export const historyQuerySchema = z.object({
  root: z.string(),
  /** A file, or a folder that ends in `/`. */
  path: z.string().default(''),
  machine: z.string().optional(),
  wipes: z.boolean().optional(),
  limit: z.number().int().positive(),
  unit: z.enum(SIZE_UNITS).optional(),
});
type HistoryQuery = z.infer<typeof historyQuerySchema>;

/** A quick check that avoids the slow search for renames. Most commits only add a file or append to one. */
async function mayContainWipe(source: HistorySource, id: Oid, commit: Commit, prefix: string): Promise<boolean> {
  const { store } = source;
  for (const parent of commit.parent) {
    for (const [file, oldBlob, newBlob] of await diffCommits(source, parent, id)) {
      if (!oldBlob || !file.startsWith(prefix)) continue;
      const [before, after] = [await store.readText(oldBlob), newBlob && (await store.readText(newBlob))];
      if (!after?.startsWith(before) && detectWipe(before, after)) return true;
    }
  }
  return false;
}

/** Yields the steps in which a file lost much of its text, without their other edits. */
async function* walkLosses(source: HistorySource, prefix: string): AsyncGenerator<HistoryStep> {
  for await (const [id, commit] of walkCommits(source.store, source.head)) {
    if (!(await mayContainWipe(source, id, commit, prefix))) continue;
    const step = {
      id,
      commit,
      edits: await readCommitEdits(source, id, commit, (file, isNew) => !isNew && file.startsWith(prefix)),
    };
    const edits = [...(await findWipes(source, step)).keys()];
    if (edits.length > 0) yield { ...step, edits };
  }
}

/** Lists the newest first. A loss that was decided, recorded or deployed appears in two sources, and only the first counts. */
async function listWipes(
  sources: readonly HistorySource[],
  { path, limit, unit }: HistoryQuery,
): Promise<{ versions: HistoryVersion[]; more: boolean }> {
  const versions: HistoryVersion[] = [];
  const firstSource = new Map<string, HistorySource>();
  for (const source of sources) {
    let wipeCount = 0;
    for await (const step of walkLosses(source, path)) {
      const edits = step.edits.filter((edit) => {
        const key = shortHash(edit.path, edit.before, edit.after);
        if (!firstSource.has(key)) firstSource.set(key, source);
        return firstSource.get(key) === source;
      });
      const version = edits.length > 0 ? await toHistoryVersion(source, { ...step, edits }, unit) : undefined;
      if (!version?.files.some(({ wipe }) => wipe)) continue;
      versions.push(version);
      if (++wipeCount > limit) break;
    }
  }
  const sorted = sources.length > 1 ? versions.toSorted((a, b) => b.time.localeCompare(a.time)) : versions;
  return { versions: sorted.slice(0, limit), more: versions.length > limit };
}

async function readConfig(context: Context, folder: string): Promise<Fleet['config']> {
  const repository = await import('../repository/fleet.ts');
  return repository.Fleet.read(context, folder).config;
}

export async function listHistory(
  context: Context,
  input: HistoryQuery,
): Promise<{ versions: HistoryVersion[]; events: AuditEvent[]; more: boolean }> {
  const folder = requireFolder(input.root);
  if (input.machine !== undefined) {
    const { getAgentConfig } = await import('../../../shared/sync/fleet/config.ts');
    getAgentConfig(await readConfig(context, folder), input.machine);
  }
  const source = await openHistory(context, folder, input.machine);
  if (input.wipes) {
    // Also search the agents' snapshots, because a wipe there may never have reached the inbox.
    const agents =
      input.machine === undefined && isFleet(folder) ? Object.keys((await readConfig(context, folder)).agents) : [];
    const machines = await Promise.all(agents.map((agent) => openHistory(context, folder, agent)));
    return { ...(await listWipes([source, ...machines], input)), events: [] };
  }
  const versions: HistoryVersion[] = [];
  let more = false;
  for await (const step of walkHistory(source, input.path)) {
    if ((more = versions.length === input.limit)) break;
    versions.push(await toHistoryVersion(source, step, input.unit));
  }
  const hasAuditEvents = input.machine === undefined && /^(?:agents\/[^/]+\/)?$/.test(input.path);
  if (!hasAuditEvents || !isFleet(folder)) return { versions, events: [], more };
  const { listAuditEvents } = await import('./audit-events.ts');
  return { versions, ...(await listAuditEvents(source, folder, input.path, { versions, more }, input.limit)) };
}
