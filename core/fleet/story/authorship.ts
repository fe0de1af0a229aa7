// Finds who wrote a line of the fleet, and how it was decided.
import { getAgentFolder } from '../../../shared/base/paths/fleet-layout.ts';
import { findMostSimilar, isDistinctive } from '../../../shared/review/history/earlier-line.ts';
import {
  findAddedLine,
  getMethod,
  selectChanges,
  type Origin,
  type ScopedChange,
} from '../../../shared/review/history/origin.ts';
import type { LineDecision, LineEvent, LineStory, LineWriter } from '../../../shared/review/history/story.ts';
import { describeRule } from '../../../shared/sync/fleet/standing-rule.ts';
import { readSnapshot } from '../../protocol/snapshots.ts';
import { findDeployment } from '../agents/agent.ts';
import { readAddedDecisions } from '../agents/decisions.ts';
import type { LineEdit } from '../history/line-history.ts';
import type { StoryAgent } from './agent.ts';
import { getEditTime, hasSameWording, isWriting, toLineEvent } from './events.ts';
import { findFirstSnapshot, toAgentWriter } from './snapshots.ts';

const WRITER_KINDS: Partial<Record<Origin['kind'], LineWriter['kind']>> = {
  steward: 'steward',
  draft: 'steward',
  undo: 'steward',
  folder: 'other-tool',
  uncommitted: 'other-tool',
  import: 'import',
  template: 'template',
  task: 'task',
};

async function readDecidedChange({ fleet }: StoryAgent, edit: LineEdit): Promise<ScopedChange | undefined> {
  const { origin, step, path, key } = edit;
  const decisions =
    origin.kind === 'decision'
      ? origin.decisions
      : origin.kind === 'record' && step
        ? await readAddedDecisions(fleet.store, step.commit, {})
        : [];
  const changes = selectChanges(decisions, { files: [path], line: key.text });
  // If the line could be from several changes, it counts as read only if they all were.
  return changes.find((change) => getMethod(change) !== 'read') ?? changes[0];
}

/** Looks in the snapshots of the agent whose change it was, which for a shared line may be another agent. */
async function findDecidedWriter(
  agent: StoryAgent,
  edit: LineEdit,
  decided: ScopedChange,
  text: string,
): Promise<LineWriter> {
  const { decision, change } = decided;
  const isOwnFile = edit.path.startsWith(getAgentFolder(agent.name));
  const first = await findFirstSnapshot(agent.fleet, {
    agent: decided.agent,
    // A record of notes does not say which of its changes has the line.
    path: change && (!isOwnFile || findAddedLine(change, text)) ? change.path : agent.getWorkspacePath(edit.path),
    key: { text, copy: edit.key.copy },
    snapshot: decision.snapshot,
    time: getEditTime(edit),
  });
  return toAgentWriter(decided.agent, first);
}

/** The steward may have restored the agent's text from a snapshot, or copied it from the inbox. No deployment had it then. */
async function findCopiedWriter(agent: StoryAgent, edit: LineEdit): Promise<LineWriter | undefined> {
  const { fleet, name, loaded } = agent;
  const [path, { key }, time] = [agent.getWorkspacePath(edit.path), edit, getEditTime(edit)];
  const first = isDistinctive(key.text) ? await findFirstSnapshot(fleet, { agent: name, path, key, time }) : undefined;
  const stored = first && (await readSnapshot(fleet.store, first.id, name));
  if (!stored || 'fault' in stored) return undefined;
  const deployed = (await findDeployment(fleet, loaded, stored.snapshot.applied))?.approved;
  const isDelivered = !deployed || Object.values(deployed).some((text) => text.includes(key.text));
  return isDelivered ? undefined : toAgentWriter(name, first);
}

interface Writing {
  readonly writer: LineWriter;
  /** If the steward reworded a change while accepting it: what the agent had written. */
  readonly proposal?: LineEvent | undefined;
  readonly isReworded?: boolean;
}

async function findWriting(agent: StoryAgent, edit: LineEdit): Promise<Writing> {
  const [{ origin, key }, time, decided] = [edit, getEditTime(edit), await readDecidedChange(agent, edit)];
  if (!decided) {
    if (origin.kind === 'record') return { writer: { kind: 'agent', agent: origin.agents[0] } };
    const kind = WRITER_KINDS[origin.kind] ?? 'unknown';
    const mayBeCopied = ['steward', 'other-tool', 'unknown'].includes(kind) && origin.kind !== 'draft';
    return { writer: (mayBeCopied ? await findCopiedWriter(agent, edit) : undefined) ?? { kind, time } };
  }
  const agentsLine = findAddedLine(decided.change, key.text);
  const isEdited = decided.decision.action === 'edit' && agentsLine === undefined;
  // Format 1 kept no lines, and did not tell a rewording from a share. There, the snapshots say whose wording it is.
  if (!isEdited || getMethod(decided) === 'unknown') {
    const writer = await findDecidedWriter(agent, edit, decided, agentsLine ?? key.text);
    if (!isEdited || writer.time) return { writer };
  }
  const added = decided.change?.added ?? [];
  const text = added.length === 1 ? added[0] : findMostSimilar(key.text, added);
  const writer = text === undefined ? undefined : await findDecidedWriter(agent, edit, decided, text);
  const by = `${decided.agent}, before you reworded it`;
  return {
    writer: { kind: 'steward', time },
    isReworded: true,
    proposal: text === undefined ? undefined : { kind: edit.kind, text, path: edit.path, by, time: writer?.time },
  };
}

export function toLineDecision(decided: ScopedChange, time?: string): LineDecision {
  const { action, computer, rule } = decided.decision;
  return {
    how: action === 'record' ? 'recorded' : getMethod(decided),
    time: decided.decision.time ?? time,
    computer: computer?.name,
    rule: rule && describeRule(rule),
    isShare: action === 'share' || undefined,
  };
}

/**
 * The edit that let the line into a reviewed file, or else into its note. `edits` are those to the present wording.
 * Moving or restoring a line keeps the decision that let it in.
 */
function findDecisiveEdit(agent: StoryAgent, edits: readonly LineEdit[]): LineEdit | undefined {
  const outsideNotes = edits.filter(({ origin, path }) => origin.kind !== 'record' && !agent.isNote(path));
  const candidates = outsideNotes.length > 0 ? outsideNotes : edits;
  return candidates.find(({ origin, kind }) => origin.kind === 'decision' && kind !== 'moved') ?? candidates.at(-1);
}

async function readDecision(agent: StoryAgent, edit: LineEdit): Promise<LineDecision> {
  const [{ kind }, time, decided] = [edit.origin, getEditTime(edit), await readDecidedChange(agent, edit)];
  if (kind === 'record') return { ...(decided ? toLineDecision(decided, time) : { time }), how: 'recorded' };
  if (!decided) return { how: kind === 'import' || kind === 'git' ? kind : 'own', time };
  const decision = toLineDecision(decided, time);
  // The card of a rename shows none of the file's lines.
  return decision.how === 'read' && decided.change?.kind === 'rename' ? { ...decision, how: 'bulk' } : decision;
}

/** `edits` are the line's edits in the fleet, newest first. */
export async function findAuthorship(
  agent: StoryAgent,
  edits: readonly LineEdit[],
): Promise<Pick<LineStory, 'writer' | 'decision' | 'history'>> {
  const history = edits.map((edit) => toLineEvent(edit, agent.isNote(edit.path)));
  const isPresentWording = (edit: LineEdit): boolean => hasSameWording(edit, edits[0] ?? edit);
  const at = edits.findIndex((edit) => isWriting(edit) && isPresentWording(edit));
  const [edit, event] = [edits[at], history[at]];
  if (!edit || !event) return { writer: { kind: 'unknown' }, history };
  const { writer, proposal, isReworded } = await findWriting(agent, edit);
  const decisive = findDecisiveEdit(agent, edits.slice(0, at + 1).filter(isPresentWording)) ?? edit;
  const decision = await readDecision(agent, decisive);
  return {
    writer,
    decision: isReworded && decisive === edit ? { ...decision, how: 'reworded' } : decision,
    history: proposal ? history.toSpliced(at, 1, { ...event, kind: 'reworded' }, proposal) : history,
  };
}
