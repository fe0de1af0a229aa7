// Finds the version that last wrote each line of a file.
import { StewardError } from '../../../shared/base/errors.ts';
import { blameLines } from '../../../shared/review/history/blame.ts';
import type { Origin } from '../../../shared/review/history/origin.ts';
import type { HistoryVersion } from '../../../shared/review/history/version.ts';
import type { Context } from '../../platform/context.ts';
import { readText } from '../../platform/disk/folder.ts';
import { openHistory, type HistorySource } from './source.ts';
import { readTextAtCommit, walkHistory, type HistoryEdit, type HistoryStep } from './steps.ts';
import { describeVersion } from './versions.ts';

/** An edit that is not committed has no `step`. */
export interface FileEdit extends HistoryEdit {
  readonly step?: HistoryStep;
}

/** Yields a file's edits, newest first and across renames. With `current`, starts with what is not committed yet. */
export async function* walkFileEdits(
  source: HistorySource,
  file: string,
  current?: string,
  line?: string,
): AsyncGenerator<FileEdit> {
  if (current !== undefined)
    yield { path: file, before: source.head && (await readTextAtCommit(source, source.head, file)), after: current };
  let name = file;
  for await (const step of walkHistory(source, file, line)) {
    const [edit] = [name, file].flatMap((path) => step.edits.filter((each) => each.path === path));
    if (!edit) continue;
    yield { ...edit, step };
    name = edit.renamedFrom ?? name;
  }
}

/** A line that is in no version yet has only its number and text. */
type BlamedLine = { readonly line: number; readonly text: string } & Partial<Omit<HistoryVersion, 'files'>>;

export async function blameFile(context: Context, root: string, file: string): Promise<BlamedLine[]> {
  const [source, current] = [await openHistory(context, root), readText(root, file)];
  if (current === undefined)
    throw new StewardError('missing', `${file} does not exist.`, '`steward history` shows whether it ever did.');
  const [isNote, origins, lines] = [await source.isNote(file), new Map<HistoryStep, Origin>(), [] as BlamedLine[]];
  for (const { text, step: edit } of await blameLines(current, walkFileEdits(source, file, current))) {
    const [place, step] = [{ line: lines.length + 1, text }, edit?.step];
    const origin = step && (origins.get(step) ?? (await source.readOrigin(step.commit)));
    if (origin) origins.set(step, origin);
    lines.push({
      ...place,
      ...(origin && describeVersion(step, origin, { files: [edit?.path ?? file], line: text, isNote })),
    });
  }
  return lines;
}
