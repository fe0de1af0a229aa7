// Puts together the story of one line of an agent.
import { CONSTRAINTS_FILE, getAgentFolder } from '../../../shared/base/paths/fleet-layout.ts';
import { buildForecast, type Forecast } from '../../../shared/preview/boot/forecast.ts';
import { buildAgentBootInput } from '../../../shared/preview/boot/input.ts';
import { findLine, getLineKey, type LineKey } from '../../../shared/review/history/blame.ts';
import type { LineStory } from '../../../shared/review/history/story.ts';
import { getOutgoingRows, type InboxItem } from '../../../shared/review/inbox/inbox.ts';
import { getToday } from '../../platform/context.ts';
import { openHistory } from '../history/source.ts';
import type { StoryAgent } from './agent.ts';
import { findAuthorship } from './authorship.ts';
import { findLineConstraint } from './constraint.ts';
import { findLineDeployment, isLineLive } from './deployment.ts';
import { isWriting, readLineEdits, toLineEvent } from './events.ts';
import type { FoundLine } from './find-lines.ts';
import { traceWithReceipts } from './receipts.ts';
import { findRejections, listRejections } from './rejections.ts';
import { findFirstSnapshot, toAgentWriter } from './snapshots.ts';

type LinePast = Pick<LineStory, 'writer' | 'history' | 'hasOlderHistory'> &
  Partial<Pick<LineStory, 'state' | 'decision' | 'deployment' | 'constraint'>>;

async function readFleetPast(
  agent: StoryAgent,
  found: FoundLine,
  key: LineKey,
  forecast: Forecast,
  draft?: string,
): Promise<LinePast> {
  const { path, source, line = 0, fileText = '' } = found;
  const texts = { saved: agent.fleet.files[source], draft };
  const { edits, hasOlder } = await readLineEdits(agent.history, { path: source, key }, texts);
  const authorship = await findAuthorship(agent, edits);
  const untilWritten = edits.slice(0, edits.findIndex(isWriting) + 1);
  const earlierPlaces = untilWritten.map((edit) => ({ path: agent.getWorkspacePath(edit.path), key: edit.key }));
  const isDraft = edits[0]?.origin.kind === 'draft';
  return {
    ...authorship,
    // A file that is reviewed now may still have text from when it was a note.
    ...(authorship.decision?.how === 'recorded' && { state: 'note' }),
    ...(isDraft && { state: 'draft', decision: undefined }),
    hasOlderHistory: hasOlder,
    deployment: await findLineDeployment(agent, { path, key, fileText }, earlierPlaces),
    constraint: source === CONSTRAINTS_FILE ? await findLineConstraint(agent, texts, line, forecast) : undefined,
  };
}

/** For a line that is not in the fleet, only the agent's snapshots know its past. */
async function readMachinePast(agent: StoryAgent, found: FoundLine, key: LineKey): Promise<LinePast> {
  const [{ fleet, name }, { path, state }] = [agent, found];
  const machine = await openHistory(fleet.context, fleet.root, name);
  const { edits, hasOlder } = await readLineEdits(machine, { path: getAgentFolder(name) + path, key });
  const { snapshot, time } = (state === 'rejected' && findRejections(agent, found)[0]?.decision) || {};
  const first =
    edits.find(isWriting)?.step ?? (await findFirstSnapshot(fleet, { agent: name, path, key, snapshot, time }));
  return {
    writer: toAgentWriter(name, first),
    history: edits.map((edit) => toLineEvent(edit, false)),
    hasOlderHistory: hasOlder,
  };
}

/** The undecided change that would take a line out of the fleet's file. */
const findRemoval = (
  { inbox }: StoryAgent,
  { source, text }: FoundLine,
  savedLine: number | undefined,
): InboxItem | undefined =>
  inbox.find(({ change, layer, rows }) => {
    if (layer.source !== source || change.held || !change.removed.includes(text)) return false;
    const hasLine = (row: (typeof rows)[number]): boolean =>
      row.approved !== undefined &&
      savedLine !== undefined &&
      savedLine >= row.approved.line &&
      savedLine < row.approved.line + row.text.split('\n').length;
    return change.kind === 'delete' || getOutgoingRows(rows).some(hasLine);
  });

/** `draft` is the unsaved text of the line's file. */
export async function tellStory(agent: StoryAgent, found: FoundLine, draft?: string): Promise<LineStory> {
  const { fleet, name, loaded } = agent;
  const { path, source, line, text, state, fileText } = found;
  const key = line === undefined ? { text, copy: 0 } : getLineKey(fileText, line);
  const bootInput = buildAgentBootInput(loaded.syncState, fleet, getToday(fleet.context), (each) => each === path);
  const forecast = buildForecast(bootInput, { drafts: draft === undefined ? {} : { [source]: draft } });
  const isInFleet = state === 'approved' || state === 'note';
  const past: LinePast = isInFleet
    ? await readFleetPast(agent, found, key, forecast, draft)
    : state === 'unmanaged'
      ? { writer: { kind: 'unknown' }, history: [], hasOlderHistory: false }
      : await readMachinePast(agent, found, key);
  const change = (isInFleet ? findRemoval(agent, found, findLine(fleet.files[source], key)) : found.item)?.change;
  const isDelivered = state !== 'held' && state !== 'rejected' && (!isInFleet || agent.sources[path] === source);
  return {
    agent: name,
    path,
    source,
    line,
    text,
    state,
    ...past,
    change: change && { id: change.id, heldBecause: change.heldBecause },
    rejections: listRejections(agent, found, past.decision),
    isLive: state === 'unmanaged' ? undefined : isLineLive(agent, path, text),
    sessions: isDelivered ? await traceWithReceipts(agent, forecast, path, key) : [],
    hasReceipts: loaded.reported?.snapshot.machine?.hook?.seesPrompts ?? false,
  };
}
