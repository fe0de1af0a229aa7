// The digest: what each agent wrote in its notes, day by day. It is read from the commits that recorded them.
import { groupBy } from '../../../shared/base/collections.ts';
import { StewardError } from '../../../shared/base/errors.ts';
import type { Policy } from '../../../shared/base/paths/file-kinds.ts';
import { getAgentFolder, getContentFolder, isContentFile } from '../../../shared/base/paths/fleet-layout.ts';
import { compareNatural } from '../../../shared/base/text/sort.ts';
import { findRenames } from '../../../shared/sync/merge/renames.ts';
import { listNewLines } from '../../../shared/sync/steward/authorship.ts';
import { buildFileDifference, type FileDifference } from '../../../shared/sync/steward/difference.ts';
import type { GitStore } from '../../platform/git/store.ts';
import { walkFileEdits, type FileEdit } from '../repository/file-edits.ts';
import type { Fleet } from '../repository/fleet.ts';
import { createAgentFileLookup } from './policy.ts';

/** What happened to one note on one day. */
export interface RecordedNote {
  /** Its path in the workspace, and in the fleet. */
  readonly path: string;
  readonly source: string;
  readonly kind: 'new' | 'edited' | 'deleted' | 'renamed';
  /** Its earlier path in the workspace. */
  readonly renamedFrom?: string | undefined;
  /** Numbers of lines. */
  readonly added: number;
  readonly removed: number;
  /** Whether a boot file names it. */
  readonly isNamed: boolean;
  /** Its policy now, which may have changed since. */
  readonly policy: Policy;
  /** The fleet file and the version that have its text from before that day's changes. Absent for a new note. */
  readonly before?: { readonly path: string; readonly version: string } | undefined;
}

export interface NotesOfDay {
  readonly agent: string;
  /** As YYYY-MM-DD, in this computer's time zone. It is the day of the pull. */
  readonly day: string;
  readonly notes: readonly RecordedNote[];
}

/** Lists each note's net edit for each day from `since` on, newest first. */
async function listNoteEdits(fleet: Fleet, folder: string, since: string): Promise<FileEdit[]> {
  const edits = new Map<string, FileEdit>();
  for await (const edit of walkFileEdits(fleet, folder, since, (kind) => kind === 'record')) {
    const later = edits.get(edit.day + edit.source);
    edits.set(edit.day + edit.source, later ? { ...edit, after: later.after } : edit);
  }
  return [...edits.values()].filter(({ before, after }) => before !== after);
}

interface NoteTexts extends FileEdit {
  readonly oldSource: string;
  readonly oldText: string | undefined;
  readonly text: string | undefined;
}

/** Reads the texts of one agent's edits on one day, and joins the two halves of each rename. */
async function readNoteTexts(store: GitStore, edits: readonly FileEdit[]): Promise<NoteTexts[]> {
  const [before, after]: [Record<string, string>, Record<string, string>] = [{}, {}];
  for (const edit of edits) {
    if (edit.before) before[edit.source] = await store.readText(edit.before);
    if (edit.after) after[edit.source] = await store.readText(edit.after);
  }
  const renames = findRenames(before, after);
  const origins = new Map(edits.map((edit) => [renames.get(edit.source), edit]));
  return edits.flatMap((edit) => {
    const { source: oldSource, version } = origins.get(edit.source) ?? edit;
    return renames.has(edit.source)
      ? []
      : { ...edit, version, oldSource, oldText: before[oldSource], text: after[edit.source] };
  });
}

async function createNoteDescriber(fleet: Fleet, agent: string): Promise<(note: NoteTexts) => RecordedNote> {
  const findFile = await createAgentFileLookup(fleet, agent);
  return ({ source, oldSource, oldText, text, version }) => {
    const { path, reach } = findFile(source);
    const renamedFrom = oldSource === source ? undefined : findFile(oldSource).path;
    return {
      path,
      source,
      kind: oldText === undefined ? 'new' : text === undefined ? 'deleted' : renamedFrom ? 'renamed' : 'edited',
      renamedFrom,
      added: listNewLines(oldText, text).length,
      removed: listNewLines(text, oldText).length,
      isNamed: reach.isNamed,
      policy: reach.policy,
      before: oldText === undefined ? undefined : { path: oldSource, version },
    };
  };
}

/** Newest day first. In a day, the notes that a boot file names come first. */
export async function readDigest(fleet: Fleet, agents: readonly string[], since: string): Promise<NotesOfDay[]> {
  const byFolder = groupBy(await listNoteEdits(fleet, 'agents/', since), ({ source }) => getContentFolder(source));
  const days: NotesOfDay[] = [];
  for (const agent of agents.toSorted()) {
    const edits = byFolder.get(getAgentFolder(agent));
    if (!edits) continue;
    const describeNote = await createNoteDescriber(fleet, agent);
    for (const [day, ofDay] of groupBy(edits, (edit) => edit.day)) {
      const notes = (await readNoteTexts(fleet.store, ofDay)).map(describeNote);
      notes.sort((a, b) => Number(b.isNamed) - Number(a.isNamed) || compareNatural(a.path, b.path));
      days.push({ agent, day, notes });
    }
  }
  return days.toSorted((a, b) => b.day.localeCompare(a.day));
}

/** `source` is the note's path in the fleet. */
export async function readNoteDifference(fleet: Fleet, source: string, day: string): Promise<FileDifference> {
  const edits = isContentFile(source) ? await listNoteEdits(fleet, getContentFolder(source), day) : [];
  const notes = await readNoteTexts(
    fleet.store,
    edits.filter((edit) => edit.day === day),
  );
  const note = notes.find((each) => each.source === source);
  if (note) return buildFileDifference(source, note.oldText, note.text, false, Infinity);
  throw new StewardError(
    'missing',
    `No change to ${source} was recorded on ${day}.`,
    'Run `steward notes` to list the notes.',
  );
}
