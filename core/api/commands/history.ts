// Code that needs the fleet's settings is imported only when used, so that git can start listing commits sooner.
import fs from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { LIMITS } from '../../../shared/base/limits.ts';
import { CURRENT_VERSION } from '../../../shared/review/history/version.ts';
import { buildFileDifference } from '../../../shared/sync/steward/difference.ts';
import { getTextVersion } from '../../fleet/files/version-check.ts';
import { blameFile } from '../../fleet/history/blame.ts';
import { historyQuerySchema, listHistory } from '../../fleet/history/list.ts';
import { checkHistoryPath, readLastKnownText, readTextAtVersion } from '../../fleet/history/old-text.ts';
import { tryOrUndefined } from '../../platform/disk/errors.ts';
import { readText, requireFolder } from '../../platform/disk/folder.ts';
import { listReplacedCopies } from '../../platform/disk/replaced.ts';
import { command } from './command.ts';

const root = z.string();
const path = z.string();
/** A hash of the state that the user was shown, from `history.compare` or a dry run. */
const seen = z.string().optional();

export const historyCommands = {
  'history.list': command(historyQuerySchema, listHistory),

  /** Each current line of a file, with the version that wrote it. A line that is in no version yet has no `id`. */
  'history.lines': command(z.object({ root, path }), async (context, input) => ({
    lines: await blameFile(context, requireFolder(input.root), checkHistoryPath(input.path)),
  })),

  /** The story of each line of an agent that has `text`. `file` and `line` narrow the search. */
  'history.why': command(
    z.object({
      root,
      agent: z.string(),
      text: z.string(),
      file: z.string().optional(),
      line: z.number().int().positive().optional(),
      limit: z.number().int().positive(),
    }),
    async (context, input) => (await import('../../fleet/story/why.ts')).explainPhrase(context, input),
  ),

  /** The story of one line of the editor. `draft` is the file's unsaved text. */
  'history.story': command(
    z.object({
      root,
      runtimes: z.record(z.string(), z.string()).optional(),
      agent: z.string(),
      path,
      line: z.number().int().positive(),
      draft: z.string().optional(),
    }),
    async (context, input) =>
      (await import('../project/line-story.ts')).explainLine(context, { ...input, path: checkHistoryPath(input.path) }),
  ),

  /** Copies of texts that Steward replaced or deleted, and that are in no history. Each id can be compared or restored like a version. */
  'history.replaced': command(
    z.object({ root, path: path.default(''), limit: z.number().int().positive() }),
    (context, input) => {
      const folder = requireFolder(input.root);
      const copies = listReplacedCopies(context, folder, input.path);
      const replaced = copies
        .slice(0, input.limit)
        .map((copy) => ({ ...copy, missing: !fs.existsSync(join(folder, copy.path)) }));
      return { replaced, more: copies.length > input.limit };
    },
  ),

  /** For a file that is no longer on disk. Null if Steward has no text for it. */
  'history.lastText': command(z.object({ root, path }), async (context, input) => ({
    text: (await readLastKnownText(context, requireFolder(input.root), checkHistoryPath(input.path))) ?? null,
  })),

  /** A `from` of null means no file. */
  'history.compare': command(
    z.object({ root, path, from: z.string().nullable(), to: z.string() }),
    async (context, input) => {
      const [folder, file] = [requireFolder(input.root), checkHistoryPath(input.path)];
      // Past versions can be compared even if the path is unreadable now, as when a folder has replaced the file.
      const onDisk = [input.from, input.to].includes(CURRENT_VERSION)
        ? readText(folder, file)
        : tryOrUndefined(() => readText(folder, file));
      const read = async (version: string): Promise<string | undefined> =>
        version === CURRENT_VERSION ? onDisk : readTextAtVersion(context, folder, version, file);
      const [before, after] = [input.from === null ? undefined : await read(input.from), await read(input.to)];
      return { ...buildFileDifference(file, before, after, false, LIMITS.editableLines), seen: getTextVersion(onDisk) };
    },
  ),

  'history.restore': command(z.object({ root, path, version: z.string(), seen }), async (context, input) =>
    (await import('../../fleet/history/restore.ts')).restoreFile(context, input),
  ),

  'history.rollBack': command(
    z.object({ root, agent: z.string(), version: z.string(), seen, dryRun: z.boolean().optional() }),
    async (context, input) => (await import('../../fleet/history/restore.ts')).rollBackToVersion(context, input),
  ),
};
