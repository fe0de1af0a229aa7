// Reading one file, and the ways in which it can come to nothing.
import { inMegabytes } from '../../base/limits.ts';
import { isMarkdown } from '../../base/paths/paths.ts';
import { asDecoded } from '../../base/text/raw-bytes.ts';
import { unsent, type BootFile } from '../common/boot/boot.ts';
import type { Surroundings } from '../common/coding/profile.ts';
import { cleaned, type Cleaned } from './cleaned.ts';

const LARGEST_FILE = 4 * 1024 * 1024;

export function opened(around: Surroundings, path: string): Cleaned | BootFile {
  const stat = around.stat(path);
  const text = around.read(path);
  // No unit takes more than three bytes, so most files need no measuring.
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

/** A file that the runtime does not open. Nor does Steward, unless it is the agent's markdown: an import may name anything. */
export function passedOver(around: Surroundings, path: string, reason: string): BootFile {
  const name = around.nameOf(path);
  const text = isMarkdown(name) && !/^(?:~|[a-z]:)?\//i.test(name) ? around.read(path) : undefined;
  return unsent(name, 'not-loaded', reason, text === undefined ? around.stat(path)?.bytes : asDecoded(text).length);
}
