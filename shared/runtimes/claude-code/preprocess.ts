// What Claude Code does to every file before it measures or sends it.
import { formatMegabytes } from '../../base/limits.ts';
import { isMarkdown } from '../../base/paths/file-kinds.ts';
import { replaceRawBytes } from '../../base/text/raw-bytes.ts';
import { createUnsentFile, type BootFile, type RemovedRange } from '../common/boot/boot.ts';
import { createLoadedFile } from '../common/coding/boot-files.ts';
import type { LoadContext } from '../common/coding/profile.ts';
import {
  createMappedText,
  sliceMappedText,
  toSourceRange,
  trimMappedText,
  withLineFeeds,
  withoutRanges,
  type MappedText,
} from './mapped-text.ts';
import { scanMarkdown, type MarkdownScan } from './markdown.ts';

export interface PreprocessedFile extends Omit<MarkdownScan, 'comments'> {
  readonly decoded: string;
  readonly frontMatter: string;
  readonly body: MappedText;
  readonly removed: readonly RemovedRange[];
}

/** Front matter ends at the next three dashes, even in the middle of a line. It need not be valid YAML. */
function findFrontMatter(text: string): { yaml: string; end: number } {
  const opening = /^\ufeff?---\s*\n/.exec(text)?.[0].length;
  const closing = opening === undefined ? -1 : text.indexOf('---', opening);
  if (closing < 0) return { yaml: '', end: 0 };
  return { yaml: text.slice(opening, closing), end: text.length - text.slice(closing + 3).trimStart().length };
}

export function preprocessFile(text: string): PreprocessedFile {
  const decoded = replaceRawBytes(text);
  const { yaml, end } = findFrontMatter(decoded);
  const rest = sliceMappedText(createMappedText(decoded), end);
  const lexed = /<!--|@/.test(rest.text) ? withLineFeeds(rest) : rest;
  const { comments, ...forImports } = scanMarkdown(lexed.text);
  return {
    decoded,
    frontMatter: yaml,
    // Line endings are normalized only in a file that has a comment removed.
    body: trimMappedText(comments.length > 0 ? withoutRanges(lexed, comments) : rest),
    removed: [
      ...(end > 0 ? [{ from: 0, to: end, reason: 'Front matter is not sent' }] : []),
      ...comments.map((range) => ({
        ...toSourceRange(lexed, range),
        reason: 'A comment that starts a block is not sent',
      })),
    ],
    ...forImports,
  };
}

type SentFields = Pick<BootFile, 'reason'> & Partial<BootFile> & { readonly injected: string };

/** A file that reaches the prompt up to `end`, except for its removed ranges. */
export function createSentFile(
  name: string,
  { decoded, removed }: PreprocessedFile,
  fields: SentFields,
  end = decoded.length,
): BootFile {
  const kept = end < decoded.length ? [{ from: 0, to: end }] : undefined;
  return createLoadedFile(name, decoded, {
    written: decoded.length,
    charged: fields.injected.length,
    ...fields,
    removed,
    kept,
  });
}

const MAX_FILE_BYTES = 4 * 1024 * 1024;

export function readAndPreprocess(context: LoadContext, path: string): PreprocessedFile | BootFile {
  const stat = context.stat(path);
  const text = context.read(path);
  // A UTF-16 code unit takes at most three bytes, so most files need not be measured.
  const bytes = text !== undefined && text.length * 3 <= MAX_FILE_BYTES ? 0 : (stat?.bytes ?? 0);
  if (bytes > MAX_FILE_BYTES)
    return createUnsentFile(
      context.getName(path),
      'dropped',
      `Over ${formatMegabytes(MAX_FILE_BYTES)}, so all of it is left out`,
      bytes,
    );
  return text === undefined
    ? createUnsentFile(context.getName(path), 'dropped', 'It cannot be read', bytes)
    : preprocessFile(text);
}

export const createEmptyFile = (name: string, { decoded, removed }: PreprocessedFile): BootFile => ({
  ...createUnsentFile(
    name,
    'not-loaded',
    removed.length > 0 ? 'It contains only front matter or comments' : 'It is empty',
    decoded.length,
  ),
  removed,
});

/** A file that Claude Code does not open. An import can name any file, so Steward reads only the agent's markdown. */
export function createSkippedFile(context: LoadContext, path: string, reason: string): BootFile {
  const name = context.getName(path);
  const text = isMarkdown(name) && !/^(?:~|[a-z]:)?\//i.test(name) ? context.read(path) : undefined;
  return createUnsentFile(
    name,
    'not-loaded',
    reason,
    text === undefined ? context.stat(path)?.bytes : replaceRawBytes(text).length,
  );
}
