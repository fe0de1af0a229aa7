// Reads a line's edits, and turns them into the events of its story.
import { describeOrigin } from '../../../shared/review/history/origin.ts';
import type { LineEvent } from '../../../shared/review/history/story.ts';
import { getCommitTime } from '../../platform/git/walk.ts';
import { walkLineEdits, type LineEdit } from '../history/line-history.ts';

/** A figure that an agent updates daily has hundreds of earlier wordings. */
const MAX_EDITS = 20;

interface LineEdits {
  /** Newest first. */
  readonly edits: readonly LineEdit[];
  readonly hasOlder: boolean;
}

export const hasSameWording = (a: LineEdit, b: LineEdit): boolean => a.key.text.trim() === b.key.text.trim();

export const isWriting = ({ kind }: LineEdit): boolean => kind === 'written' || kind === 'reworded';

/** A person who goes back to an earlier wording, with an undo or a restore, has not written it. */
function markRestored(edits: readonly LineEdit[]): LineEdit[] {
  return edits.map((edit, at) => {
    const isByAgent = ['decision', 'record', 'machine'].includes(edit.origin.kind);
    const isOldWording = edits.slice(at + 1).some((older) => isWriting(older) && hasSameWording(older, edit));
    return edit.kind === 'reworded' && !isByAgent && isOldWording ? { ...edit, kind: 'restored' } : edit;
  });
}

export async function readLineEdits(...search: Parameters<typeof walkLineEdits>): Promise<LineEdits> {
  const edits: LineEdit[] = [];
  for await (const edit of walkLineEdits(...search)) {
    if (edits.length >= MAX_EDITS && edits.some(isWriting)) return { edits: markRestored(edits), hasOlder: true };
    edits.push(edit);
  }
  return { edits: markRestored(edits), hasOlder: false };
}

export const getEditTime = ({ step }: LineEdit): string | undefined => step && getCommitTime(step.commit);

export function toLineEvent(edit: LineEdit, isNote: boolean): LineEvent {
  const { kind, key, path, from, origin, step } = edit;
  return {
    kind,
    text: key.text,
    path,
    from,
    by: describeOrigin(origin, { files: [path], line: key.text, isNote }).by,
    time: getEditTime(edit),
    version: step?.id,
    machine: origin.kind === 'machine' ? origin.agents[0] : undefined,
  };
}
