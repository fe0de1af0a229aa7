// What Claude Code does to every file before it measures or sends it.
import { inMegabytes } from '../../base/limits.ts';
import { isMarkdown } from '../../base/paths/file-kinds.ts';
import { asDecoded } from '../../base/text/raw-bytes.ts';
import { unsent, type BootFile, type Removal } from '../common/boot/boot.ts';
import { loaded } from '../common/coding/found.ts';
import type { Surroundings } from '../common/coding/profile.ts';
import { scan, type Scan } from './markdown.ts';
import { originOf, sliced, traced, trimmed, withLineFeeds, without, type Traced } from './traced.ts';

export interface Cleaned extends Omit<Scan, 'comments'> {
  readonly decoded: string;
  readonly frontMatter: string;
  readonly body: Traced;
  readonly removed: readonly Removal[];
}

/** Front matter ends at the next three dashes, even in the middle of a line. It need not be valid YAML. */
function frontMatterOf(text: string): { yaml: string; end: number } {
  const opening = /^\ufeff?---\s*\n/.exec(text)?.[0].length;
  const closing = opening === undefined ? -1 : text.indexOf('---', opening);
  if (closing < 0) return { yaml: '', end: 0 };
  return { yaml: text.slice(opening, closing), end: text.length - text.slice(closing + 3).trimStart().length };
}

export function cleaned(text: string): Cleaned {
  const decoded = asDecoded(text);
  const { yaml, end } = frontMatterOf(decoded);
  const rest = sliced(traced(decoded), end);
  const lexed = /<!--|@/.test(rest.text) ? withLineFeeds(rest) : rest;
  const { comments, ...forImports } = scan(lexed.text);
  return {
    decoded,
    frontMatter: yaml,
    // Line endings are normalized only in a file that has a comment removed.
    body: trimmed(comments.length > 0 ? without(lexed, comments) : rest),
    removed: [
      ...(end > 0 ? [{ from: 0, to: end, reason: 'Front matter is not sent' }] : []),
      ...comments.map((range) => ({ ...originOf(lexed, range), reason: 'A comment that starts a block is not sent' })),
    ],
    ...forImports,
  };
}

type Told = Pick<BootFile, 'reason'> & Partial<BootFile> & { readonly injected: string };

/** A file that reaches the prompt up to `end`, except for its removed ranges. */
export function arrived(name: string, { decoded, removed }: Cleaned, told: Told, end = decoded.length): BootFile {
  const kept = end < decoded.length ? [{ from: 0, to: end }] : undefined;
  return loaded(name, decoded, { written: decoded.length, charged: told.injected.length, ...told, removed, kept });
}

const LARGEST_FILE = 4 * 1024 * 1024;

export function opened(around: Surroundings, path: string): Cleaned | BootFile {
  const stat = around.stat(path);
  const text = around.read(path);
  // A UTF-16 code unit takes at most three bytes, so most files need not be measured.
  const bytes = text !== undefined && text.length * 3 <= LARGEST_FILE ? 0 : (stat?.bytes ?? 0);
  if (bytes > LARGEST_FILE)
    return unsent(around.nameOf(path), 'dropped', `Over ${inMegabytes(LARGEST_FILE)}, so all of it is left out`, bytes);
  return text === undefined ? unsent(around.nameOf(path), 'dropped', 'It cannot be read', bytes) : cleaned(text);
}

export const emptied = (name: string, { decoded, removed }: Cleaned): BootFile => ({
  ...unsent(
    name,
    'not-loaded',
    removed.length > 0 ? 'It holds only front matter or comments' : 'It is empty',
    decoded.length,
  ),
  removed,
});

/** A file that Claude Code does not open. An import can name any file, so Steward reads only the agent's markdown. */
export function passedOver(around: Surroundings, path: string, reason: string): BootFile {
  const name = around.nameOf(path);
  const text = isMarkdown(name) && !/^(?:~|[a-z]:)?\//i.test(name) ? around.read(path) : undefined;
  return unsent(name, 'not-loaded', reason, text === undefined ? around.stat(path)?.bytes : asDecoded(text).length);
}
