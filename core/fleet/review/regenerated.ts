// A report that the agent writes afresh every day is sometimes shorter than the last one. That is no wipe.
import type { FileText } from '../../../shared/base/paths/files.ts';
import { getAgentFolder } from '../../../shared/base/paths/fleet-layout.ts';
import { DAY_MS, formatLocalDay } from '../../../shared/base/text/time.ts';
import type { InboxItem } from '../../../shared/review/inbox/inbox.ts';
import { listNewLines } from '../../../shared/sync/steward/authorship.ts';
import { walkFileEdits } from '../repository/file-edits.ts';
import type { Fleet } from '../repository/fleet.ts';

/** How far back an earlier rewrite counts. */
const DAYS = 30;

/** A day's log should only grow. An agent that keeps overwriting it is making the same mistake each time. */
const isDatedLog = (path: string): boolean => /^(?:@home\/)?memory\/\d{4}-\d\d-\d\d[^/]*$/.test(path);

const MIN_REPLACED_SHARE = 0.4;

/** Whether much of a text gave way to new text. A text that was only emptied or cut short was not rewritten. */
function isRewrite(before: FileText, after: FileText): boolean {
  const isMuchNew = (old: FileText, next: FileText): boolean =>
    listNewLines(old, next).join('').length > listNewLines('', next).join('').length * MIN_REPLACED_SHARE;
  return isMuchNew(after, before) && isMuchNew(before, after);
}

const isAppended = (before: FileText, after: FileText): boolean =>
  before !== undefined && listNewLines(after, before).length === 0 && listNewLines(before, after).length > 0;

/** The fleet's text, then those that the machine saved before each rewrite since the last pull. */
const listEarlierTexts = ({ layer, wipes = [] }: InboxItem): FileText[] => [
  layer.approved,
  ...wipes.map(({ doc }) => doc.source),
];

function countSteps(item: InboxItem, isCounted: typeof isRewrite): number {
  const texts = listEarlierTexts(item);
  return texts.slice(1).filter((text, at) => isCounted(texts[at], text)).length;
}

/** Of these fleet files, finds those that the agent has rewritten lately, and has not appended to since. */
async function findRewritten(fleet: Fleet, agent: string, sources: readonly string[]): Promise<Set<string>> {
  const [unknown, rewritten] = [new Set(sources), new Set<string>()];
  if (unknown.size === 0) return rewritten;
  const since = formatLocalDay(new Date(fleet.context.now().getTime() - DAYS * DAY_MS));
  const isFromAgent = (kind: string | undefined): boolean => kind === 'record' || kind === 'decision';
  for await (const { source, before, after } of walkFileEdits(fleet, getAgentFolder(agent), since, isFromAgent)) {
    if (!before || !after || !unknown.has(source)) continue;
    const texts = [await fleet.store.readText(before), await fleet.store.readText(after)] as const;
    if (isRewrite(...texts)) rewritten.add(source);
    if (rewritten.has(source) || isAppended(...texts)) unknown.delete(source);
    if (unknown.size === 0) break;
  }
  return rewritten;
}

/** Of these wipes, returns those that replace a note with new text, as the agent has done before. */
export async function findRegenerated(
  fleet: Fleet,
  agent: string,
  wipes: readonly InboxItem[],
): Promise<Set<InboxItem>> {
  const rewrites = wipes.filter(
    (item) =>
      !isDatedLog(item.layer.path) &&
      countSteps(item, isAppended) === 0 &&
      isRewrite(listEarlierTexts(item).at(-1), item.layer.live?.text),
  );
  const rewritten = await findRewritten(
    fleet,
    agent,
    rewrites.map(({ layer }) => layer.source),
  );
  // Nobody has seen the rewrites since the last pull, so one of those is not enough.
  return new Set(rewrites.filter((item) => rewritten.has(item.layer.source) || countSteps(item, isRewrite) >= 2));
}
