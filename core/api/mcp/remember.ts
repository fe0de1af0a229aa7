// The tool with which an agent saves a fact.
import { z } from 'zod';
import { StewardError } from '../../../shared/base/errors.ts';
import { appendLines } from '../../../shared/base/text/markdown.ts';
import { SimilarLineIndex } from '../../../shared/documents/flags/similar-lines.ts';
import {
  getSearchEntries,
  hashFact,
  hasWords,
  withOrigin,
  withoutOrigin,
} from '../../../shared/review/search/entry.ts';
import { locateSyncedFile } from '../../agent/workspace/synced-folders.ts';
import { getToday } from '../../platform/context.ts';
import { appendAtomically } from '../../platform/disk/append.ts';
import { checkWritable, readText, resolveSafePath } from '../../platform/disk/folder.ts';
import { scanForSecrets } from '../../platform/secrets/scan.ts';
import { defineTool, session, textArgument } from './tool.ts';

/** No runtime loads or protects a file with this name. It is reviewed, unlike a note. */
const REMEMBERED_FILE = 'remembered.md';

export const remember = defineTool(
  'Save one lasting fact. Your steward reviews it. Until then, search marks it as unreviewed.',
  {
    text: textArgument(2_000, 'The fact, written so that it makes sense by itself').refine(hasWords, 'It has no words'),
    source: textArgument(300, 'Where it is from').optional(),
    confidence: z.union([z.number().min(0).max(1), z.enum(['low', 'medium', 'high'])]).optional(),
    session,
  },
  async ({ context, memory }, { text, source, confidence, session: kind }) => {
    const [secret] = await scanForSecrets(`${text}\n${source ?? ''}`);
    if (secret)
      throw new StewardError(
        'refused',
        `That contains what looks like ${secret.kind}.`,
        'Write down where the secret is kept, not the secret itself.',
      );
    const line = withOrigin(text.replace(/^\s*[-*+]\s+/, ''), getToday(context), [
      ...(source ? [`source: ${source}`] : []),
      ...(confidence === undefined ? [] : [`confidence: ${confidence}`]),
    ]);

    return memory.workspaceState.ledger.locked(async () => {
      const { rejected, isNote, profile, syncedFolders } = await memory.loadSyncedState();
      const name = `${profile.codingAgent ? '@home/' : ''}${REMEMBERED_FILE}`;
      const location = locateSyncedFile(syncedFolders, name);
      const [file, before = ''] = [resolveSafePath(...location), readText(...location)];
      const matches = (await memory.createSearcher(true))(text, 20)
        .map(({ entry }) => entry)
        // Nobody reviews a note, so a fact that is only there is still worth saving.
        .filter(({ status, path }) => status !== 'superseded' && (!isNote(path) || path === name));
      const duplicate = [
        ...matches,
        ...getSearchEntries({ path: name, text: before, approved: undefined, rejected }),
      ].find((entry) => hashFact(entry.text) === hashFact(line));
      const rejection = rejected.get(hashFact(line));
      // A group session must not learn what is in private memory, or why the steward rejected something.
      if (kind !== 'private' && (duplicate ?? rejection)) return 'There is no need to note that.';
      if (duplicate?.status === 'approved') return `That is known already, in ${duplicate.path}: ${duplicate.text}`;
      if (duplicate) return `That is noted already, in ${duplicate.path}, and waits for review: ${duplicate.text}`;
      if (rejection) {
        const why = rejection.reason ? `The reason: ${rejection.reason}` : 'No reason was given.';
        return `Your steward rejected that on ${rejection.time.slice(0, 10)}, so it was not added. ${why}`;
      }
      const after = appendLines(before || '# Remembered\n', [`- ${line}`]);
      checkWritable(...location, after);
      appendAtomically(file, after.slice(before.length));
      // The same words in another order can be a correction, so a similar fact is still saved.
      const similar =
        kind === 'private' &&
        new SimilarLineIndex(matches.map((entry) => ({ ...entry, text: withoutOrigin(entry.text) }))).findDuplicate(
          text,
        );
      return `Noted in ${REMEMBERED_FILE}. It waits for your steward’s review.${similar ? ` ${similar.path} has something similar: ${similar.text}` : ''}`;
    });
  },
);
