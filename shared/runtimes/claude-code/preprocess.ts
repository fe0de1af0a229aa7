// What Claude Code does to every file before it measures or sends it.
import { formatMegabytes } from '../../base/limits.ts';
import { isMarkdown } from '../../base/paths/file-kinds.ts';
import { replaceRawBytes } from '../../base/text/raw-bytes.ts';
import { createUnsentFile, type BootFile, type RemovedRange } from '../common/boot/boot.ts';
import { createLoadedFile, type LoadedFields } from '../common/coding/boot-files.ts';
import type { LoadContext } from '../common/coding/profile.ts';
import { MappedText } from './mapped-text.ts';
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
  const rest = new MappedText(decoded).slice(end);
  const input = /<!--|@/.test(rest.text) ? rest.withLineFeeds() : rest;
  const { comments, ...forImports } = scanMarkdown(input.text);
  return {
    decoded,
    frontMatter: yaml,
    // Line endings are normalized only in a file that has a comment removed.
    body: (comments.length > 0 ? input.without(comments) : rest).trim(),
    removed: [
      ...(end > 0 ? [{ from: 0, to: end, reason: 'Front matter is not sent' }] : []),
      ...comments.map((each) => ({ ...input.toFileRange(each), reason: 'A comment that starts a block is not sent' })),
    ],
    ...forImports,
  };
}

type SentFields = LoadedFields & { readonly injected: string };

export function createSentFile(name: string, { decoded, removed }: PreprocessedFile, fields: SentFields): BootFile {
  return createLoadedFile(name, decoded, { budgetUsed: fields.injected.length, removed, ...fields });
}

const MAX_FILE_BYTES = 4 * 1024 * 1024;

export function readAndPreprocess(context: LoadContext, path: string): PreprocessedFile | BootFile {
  const stat = context.stat(path);
  const text = context.read(path);
  // A UTF-16 code unit takes at most three bytes, so most files need not be measured.
  const bytes = text !== undefined && text.length * 3 <= MAX_FILE_BYTES ? 0 : (stat?.bytes ?? 0);
  const drop = (reason: string): BootFile => createUnsentFile(context.getName(path), 'dropped', reason, bytes);
  if (bytes > MAX_FILE_BYTES) return drop(`Over ${formatMegabytes(MAX_FILE_BYTES)}, so all of it is left out`);
  return text === undefined ? drop('It cannot be read') : preprocessFile(text);
}

export function createEmptyFile(name: string, { decoded, removed }: PreprocessedFile): BootFile {
  const reason = removed.length > 0 ? 'It contains only front matter or comments' : 'It is empty';
  return { ...createUnsentFile(name, 'not-loaded', reason, decoded.length), removed, isEmpty: removed.length === 0 };
}

/** A file that Claude Code does not open. An import can name any file, so only the agent's markdown is read for its size. */
export function createSkippedFile(context: LoadContext, path: string, reason: string): BootFile {
  const name = context.getName(path);
  const text = isMarkdown(name) && !/^(?:~|[a-z]:)?\//i.test(name) ? context.read(path) : undefined;
  const size = text === undefined ? context.stat(path)?.bytes : replaceRawBytes(text).length;
  return createUnsentFile(name, 'not-loaded', reason, size);
}
