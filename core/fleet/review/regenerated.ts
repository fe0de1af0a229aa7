// A report that the agent writes afresh every day is sometimes shorter than the last one. That is no wipe.
import { getAgentFolder } from '../../../shared/base/paths/fleet-layout.ts';
import { DAY_MS, formatLocalDay } from '../../../shared/base/text/time.ts';
import type { InboxItem } from '../../../shared/review/inbox/inbox.ts';
import { isRewrite } from '../../../shared/review/inbox/notes.ts';
import { walkFileEdits } from '../repository/file-edits.ts';
import type { Fleet } from '../repository/fleet.ts';

/** A note is regenerated if the agent rewrote it this often before, within these days. */
const MIN_REWRITES = 2;
const DAYS = 30;

/** Counts the rewrites since the last pull, from the texts that the machine saved. The newest one is left out. */
function countUnrecordedRewrites({ layer, wipes = [] }: InboxItem): number {
  const texts = [layer.approved, ...wipes.map(({ doc }) => doc.source)];
  return texts.slice(1).filter((text, at) => isRewrite(texts[at], text)).length;
}

/** Of these wipes, returns those that only replace a regenerated note with its next version. */
export async function findRegenerated(
  fleet: Fleet,
  agent: string,
  wipes: readonly InboxItem[],
): Promise<Set<InboxItem>> {
  const rewrites = wipes.filter(({ layer, wipes: saved }) =>
    isRewrite(saved?.at(-1)?.doc.source ?? layer.approved, layer.live?.text),
  );
  const counts = new Map(rewrites.map((item) => [item.layer.source, countUnrecordedRewrites(item)]));
  const isOpen = (source: string): boolean => (counts.get(source) ?? Infinity) < MIN_REWRITES;
  const since = formatLocalDay(new Date(fleet.context.now().getTime() - DAYS * DAY_MS));
  const isFromAgent = (kind: string | undefined): boolean => kind === 'record' || kind === 'decision';
  const edits = [...counts.keys()].some(isOpen) ? walkFileEdits(fleet, getAgentFolder(agent), since, isFromAgent) : [];
  for await (const { source, before, after } of edits) {
    if (!before || !after || !isOpen(source)) continue;
    if (!isRewrite(await fleet.store.readText(before), await fleet.store.readText(after))) continue;
    counts.set(source, (counts.get(source) ?? 0) + 1);
    if (![...counts.keys()].some(isOpen)) break;
  }
  return new Set(rewrites.filter(({ layer }) => !isOpen(layer.source)));
}
