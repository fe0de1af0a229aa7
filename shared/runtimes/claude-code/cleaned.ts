// What the runtime does to every file before it counts or sends it.
import { asDecoded } from '../../base/text/raw-bytes.ts';
import type { BootFile, Removal } from '../common/boot/boot.ts';
import { loaded } from '../common/coding/loaded.ts';
import { scan, type Scan } from './markdown.ts';
import { originOf, sliced, traced, trimmed, withLineFeeds, without, type Traced } from './traced.ts';

export interface Cleaned extends Omit<Scan, 'comments'> {
  readonly decoded: string;
  readonly frontMatter: string;
  readonly body: Traced;
  readonly removed: readonly Removal[];
}

/** It ends at the next three dashes, even in the middle of a line, and need not be YAML. */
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
    // Line endings change only in a file that loses a comment.
    body: trimmed(comments.length > 0 ? without(lexed, comments) : rest),
    removed: [
      ...(end > 0 ? [{ from: 0, to: end, reason: 'Front matter is not sent' }] : []),
      ...comments.map((range) => ({ ...originOf(lexed, range), reason: 'A comment that starts a block is not sent' })),
    ],
    ...forImports,
  };
}

type Told = Pick<BootFile, 'reason'> & Partial<BootFile> & { readonly injected: string };

/** A file that arrives up to `end`, less what is removed. */
export function arrived(name: string, { decoded, removed }: Cleaned, told: Told, end = decoded.length): BootFile {
  const kept = end < decoded.length ? [{ from: 0, to: end }] : undefined;
  return loaded(name, decoded, { written: decoded.length, charged: told.injected.length, ...told, removed, kept });
}
