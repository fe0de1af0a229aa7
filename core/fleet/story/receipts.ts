// Checks whether a real prompt had a line. A receipt has no text, so the boot is calculated from the snapshots around it.
import { formatLocalDay } from '../../../shared/base/text/time.ts';
import { getDifferingFiles, type Receipt } from '../../../shared/documents/receipts/receipt.ts';
import { bootForecast, buildBootSource, isTextInBlock, type Forecast } from '../../../shared/preview/boot/forecast.ts';
import type { TraceCell } from '../../../shared/preview/trace/trace.ts';
import { followLinesBack, type LineKey } from '../../../shared/review/history/blame.ts';
import { traceLine } from '../../../shared/review/history/line-loading.ts';
import type { LineSession } from '../../../shared/review/history/story.ts';
import { findBootFile } from '../../../shared/runtimes/common/boot/boot.ts';
import { getProfile } from '../../../shared/runtimes/runtimes.ts';
import { getDiskState, getSnapshotRuntime, type Snapshot } from '../../../shared/sync/protocol/snapshot.ts';
import type { Oid } from '../../platform/git/formats.ts';
import { walkCommits } from '../../platform/git/walk.ts';
import { readSnapshot } from '../../protocol/snapshots.ts';
import type { StoryAgent } from './agent.ts';

/** The last snapshot before the receipt and the first after it. Commit times are in seconds, so there may be some between. */
async function readSnapshotsAround({ fleet, name, loaded }: StoryAgent, receipt: Receipt): Promise<Snapshot[]> {
  const second = Math.floor(Date.parse(receipt.time) / 1000);
  let ids: Oid[] = [];
  for await (const [id, { committer }] of walkCommits(fleet.store, loaded.reported?.oid)) {
    ids = committer.timestamp > second ? [id] : [...ids, id];
    if (committer.timestamp < second) break;
  }
  const stored = await Promise.all(ids.map((id) => readSnapshot(fleet.store, id, name)));
  return stored.flatMap((each) =>
    'fault' in each || each.snapshot.applied !== receipt.deployment ? [] : each.snapshot,
  );
}

async function checkReceipt(
  agent: StoryAgent,
  forecast: Forecast,
  receipt: Receipt,
  path: string,
  key: LineKey,
): Promise<LineSession['receipt']> {
  const carrier = isTextInBlock(forecast, path) ? forecast.profile.blockFile : path;
  const size = receipt.files.find(({ name }) => name === carrier)?.preview?.size;
  if (size === undefined) return 'none';
  const today = formatLocalDay(new Date(receipt.time));
  // The size tells which snapshots have the file as it was in that prompt.
  const forecasts = (await readSnapshotsAround(agent, receipt))
    .map((snapshot): Forecast => {
      const profile = getProfile(getSnapshotRuntime(snapshot));
      const source = buildBootSource(snapshot, getDiskState(snapshot), profile, today, {});
      return { ...forecast, profile, source, staleReason: undefined };
    })
    .filter((each) => findBootFile(bootForecast(each, receipt.session), carrier)?.injected?.trimEnd().length === size);
  const loadsLine = (then: Forecast): boolean => {
    const [before, after] = [then, forecast].map(({ source }) => source.files[path] ?? undefined);
    const keyThen = followLinesBack({ before, after })(key);
    const cells = keyThen ? traceLine(agent.name, then, path, keyThen) : [];
    return cells.some(({ session, status }) => session === receipt.session && status === 'loaded');
  };
  if (forecasts.length === 0 || !forecasts.every(loadsLine)) return 'none';
  return getDifferingFiles(receipt).some(({ name }) => name === carrier) ? 'differs' : 'confirmed';
}

/** Traces a line of the workspace, and adds what the newest receipt of each session kind says about it. */
export async function traceWithReceipts(
  agent: StoryAgent,
  forecast: Forecast,
  path: string,
  key: LineKey,
): Promise<LineSession[]> {
  const receipts = agent.loaded.reported?.snapshot.machine?.hook?.receipts ?? [];
  const withReceipt = async (cell: TraceCell): Promise<LineSession> => {
    const newest = receipts.find(({ session }) => session === cell.session);
    // A prompt that had the line does not confirm a preview that lacks it.
    const receipt =
      newest && cell.status === 'loaded' ? await checkReceipt(agent, forecast, newest, path, key) : 'none';
    return { ...cell, receipt, receiptTime: receipt === 'none' ? undefined : newest?.time };
  };
  return Promise.all(traceLine(agent.name, forecast, path, key).map(withReceipt));
}
