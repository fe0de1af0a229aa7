// The story of a line in the editor. A plain folder has only its git history, if any, and its preview.
import { toProblem } from '../../../shared/base/errors.ts';
import { buildForecast } from '../../../shared/preview/boot/forecast.ts';
import { getLineKey } from '../../../shared/review/history/blame.ts';
import { traceLine } from '../../../shared/review/history/line-loading.ts';
import type { LineStory } from '../../../shared/review/history/story.ts';
import { openHistory } from '../../fleet/history/source.ts';
import { getEditTime, isWriting, readLineEdits, toLineEvent } from '../../fleet/story/events.ts';
import { explainFleetLine, getQueriedLine, type LineQuery } from '../../fleet/story/why.ts';
import type { Context } from '../../platform/context.ts';
import { readText, requireFolder } from '../../platform/disk/folder.ts';
import { isFleet } from '../../platform/disk/is-fleet.ts';
import { getMember, readMembers, type ProjectChoice } from './members.ts';

export async function explainLine(context: Context, query: LineQuery & ProjectChoice): Promise<LineStory> {
  const [root, { agent, path: source, line, draft }] = [requireFolder(query.root), query];
  if (isFleet(root)) return explainFleetLine(context, query);
  const saved = readText(root, source);
  const [text, key] = [getQueriedLine(draft ?? saved, query), getLineKey(draft ?? saved, line)];
  const { folder, bootInput } = getMember((await readMembers(context, query)).members, agent);
  const history = await openHistory(context, root).catch((error: unknown) => {
    // A plain folder may not be in a repository.
    if (toProblem(error).kind !== 'missing') throw error;
  });
  const { edits = [], hasOlder = false } = history
    ? await readLineEdits(history, { path: source, key }, { saved, draft })
    : {};
  const [path, writing] = [source.slice(folder.length), edits.find(isWriting)];
  const isDraft = writing?.origin.kind === 'draft';
  const forecast = buildForecast(bootInput, { drafts: draft === undefined ? {} : { [source]: draft } });
  return {
    agent,
    path,
    source,
    line,
    text,
    state: 'unmanaged',
    writer: { kind: isDraft ? 'steward' : 'unknown', time: writing && getEditTime(writing) },
    rejections: [],
    history: edits.map((edit) => toLineEvent(edit, false)),
    hasOlderHistory: hasOlder,
    sessions: traceLine(agent, forecast, path, key).map((cell) => ({ ...cell, receipt: 'none' })),
    hasReceipts: false,
  };
}
