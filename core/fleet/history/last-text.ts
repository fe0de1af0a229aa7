import { problemOf } from '../../../shared/base/errors.ts';
import type { Context } from '../../platform/context.ts';
import { replacedIn, textOfCopy } from '../../platform/disk/replaced.ts';
import { timeOf } from '../../platform/git/walk.ts';
import { sourceAt } from './source.ts';
import { stepsIn } from './steps.ts';

async function lastCommitted(
  context: Context,
  root: string,
  file: string,
): Promise<{ text: string | undefined; time: string } | undefined> {
  const source = await sourceAt(context, root);
  for await (const { id, edits } of stepsIn(source, file)) {
    const edit = edits.find(({ path }) => path === file) ?? edits[0];
    const [text, commit] =
      edit?.path === file && edit.after !== undefined ? [edit.after, id] : [edit?.before, edit?.previous];
    return { text, time: timeOf(await source.store.readCommit(commit ?? id)) };
  }
  return undefined;
}

/** The newest text that is known of a file that is no longer on disk: from git, or from the copies that Steward keeps. */
export async function lastText(context: Context, root: string, file: string): Promise<string | undefined> {
  const [copy] = replacedIn(context, root, file);
  const committed = await lastCommitted(context, root, file).catch((error: unknown) => {
    // A plain folder need not be in a repository.
    if (problemOf(error).kind !== 'missing') throw error;
  });
  return copy && (!committed || Date.parse(copy.time) >= Date.parse(committed.time))
    ? textOfCopy(copy)
    : committed?.text;
}
