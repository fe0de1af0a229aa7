// Finds what a failed merge leaves in a file.
import type { TextRange } from '../../base/text/lines.ts';

/**
 * A line of `=` alone is left out: it also underlines headings and divides reports. Without a label, a line of `>`
 * is still a marker, since nobody nests an empty quote seven deep.
 */
const CONFLICT_MARKER = /^[ \t]{0,40}(?:<{7}|>{7}|\|{7}(?= [^|\n]+$))(?: (?![^\n]*(?:<<<|>>>))[^\n]*)?$/m;

export function findConflictMarker(text: string): TextRange | undefined {
  const match = CONFLICT_MARKER.exec(text);
  return match ? { from: match.index, to: match.index + match[0].length } : undefined;
}
