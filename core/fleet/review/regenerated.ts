// A report that the agent writes afresh every day is sometimes shorter than the last one. That is no wipe.
import { getAgentFolder } from '../../../shared/base/paths/fleet-layout.ts';
import { DAY_MS, formatLocalDay } from '../../../shared/base/text/time.ts';
import type { InboxItem } from '../../../shared/review/inbox/inbox.ts';
import { isRewrite } from '../../../shared/review/inbox/notes.ts';
import { walkFileEdits } from '../repository/file-edits.ts';
import type { Fleet } from '../repository/fleet.ts';

/** How far back an earlier rewrite counts. */
const DAYS = 30;

/** A day's log should only grow. An agent that keeps overwriting it is making the same mistake each time. */
const isDatedLog = (path: string): boolean => /^(?:@home\/)?memory\/\d{4}-\d\d-\d\d[^/]*$/.test(path);

/** Whether the machine saved two other rewrites since the last pull. Nobody has seen those, so one is not enough. */
function hasUnrecordedRewrites({ layer, wipes = [] }: InboxItem): boolean {
  const texts = [layer.approved, ...wipes.map(({ doc }) => doc.source)];
  return texts.slice(1).filter((text, at) => isRewrite(texts[at], text)).length >= 2;
}

/** Of these wipes, returns those that replace a note with new text, as the agent has done before. */
export async function findRegenerated(
  fleet: Fleet,
  agent: string,
  wipes: readonly InboxItem[],
): Promise<Set<InboxItem>> {
  const rewrites = wipes.filter(
    ({ layer, wipes: saved }) =>
      !isDatedLog(layer.path) && isRewrite(saved?.at(-1)?.doc.source ?? layer.approved, layer.live?.text),
  );
  const unexplained = new Set(rewrites.flatMap((item) => (hasUnrecordedRewrites(item) ? [] : item.layer.source)));
  const since = formatLocalDay(new Date(fleet.context.now().getTime() - DAYS * DAY_MS));
  const isFromAgent = (kind: string | undefined): boolean => kind === 'record' || kind === 'decision';
  const edits = unexplained.size > 0 ? walkFileEdits(fleet, getAgentFolder(agent), since, isFromAgent) : [];
  for await (const { source, before, after } of edits) {
    if (!before || !after || !unexplained.has(source)) continue;
    if (isRewrite(await fleet.store.readText(before), await fleet.store.readText(after))) unexplained.delete(source);
    if (unexplained.size === 0) break;
  }
  return new Set(rewrites.filter(({ layer }) => !unexplained.has(layer.source)));
}
