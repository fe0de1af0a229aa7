// "Share with all" moves an entry from an agent's own file to the memory that every agent gets.
import { assertDefined, StewardError } from '../../base/errors.ts';
import { getAgentFolder, SHARED_FOLDER } from '../../base/paths/fleet-layout.ts';
import { splitLineTexts } from '../../base/text/lines.ts';
import { appendLines, getHeadingLevel, getIndent, isComment } from '../../base/text/markdown.ts';
import { getUnitTexts } from '../../base/text/units.ts';
import { FILE_TEMPLATES } from '../../documents/templates.ts';
import { stripHomePrefix } from '../../runtimes/common/boot/host.ts';
import { getFolderFiles, type FleetFiles } from '../../sync/fleet/render.ts';
import type { Change } from '../../sync/steward/change.ts';
import { getIncomingRows, type InboxItem } from './inbox.ts';

const SHARED_MEMORY_NAME = 'memory/shared.md';
export const SHARED_MEMORY_FILE = SHARED_FOLDER + SHARED_MEMORY_NAME;

export const canShare = ({ kind, path, movedTo, shared, added, removed, held, heldBecause }: Change): boolean =>
  (kind === 'edit' || movedTo !== undefined) &&
  !(held && removed.length > 0) &&
  !shared &&
  stripHomePrefix(path) !== SHARED_MEMORY_NAME &&
  heldBecause !== 'block' &&
  added.some((line) => !getHeadingLevel(line));

/** The added lines, without their nesting and without the runtime's label comments. */
function getLinesToShare({ rows }: InboxItem): string[] {
  const lines = getIncomingRows(rows)
    .filter((row) => !isComment(row.text))
    .flatMap((row) => splitLineTexts(row.text));
  const indent = getIndent(lines[0] ?? '');
  return lines.map((line) => line.slice(Math.min(indent, getIndent(line))));
}

/** The text of shared memory with these changes' entries appended, unless they are already there. */
export function appendToSharedMemory({ files }: FleetFiles, items: readonly InboxItem[]): string {
  const invalid = items.find((item) => item.wipe ?? !canShare(item.change));
  if (invalid) {
    throw new StewardError(
      'invalid',
      `That change to ${invalid.change.path} cannot be shared. Only a new entry in one of the agent’s own files can be shared.`,
      'Accept or reject it.',
    );
  }
  const { agent } = assertDefined(items[0]).change;
  const ownPaths = Object.keys(getFolderFiles(files, getAgentFolder(agent)));
  if (ownPaths.map(stripHomePrefix).includes(SHARED_MEMORY_NAME)) {
    throw new StewardError(
      'refused',
      `${agent} has its own ${SHARED_MEMORY_NAME} instead of the shared one, so it would lose this entry.`,
      'Rename that file, or accept the change where it is.',
    );
  }
  const start =
    files[SHARED_MEMORY_FILE] ?? assertDefined(FILE_TEMPLATES.find(({ path }) => path === SHARED_MEMORY_NAME)).text;
  const entries = items.filter(({ destination }) => !destination).map(getLinesToShare);
  return entries.reduce((text, entry) => {
    const isThere = `\n${getUnitTexts(text).join('\n')}\n`.includes(`\n${entry.join('\n')}\n`);
    return isThere ? text : appendLines(text, entry);
  }, start);
}
