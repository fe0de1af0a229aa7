// "Share with all" moves an entry from an agent's own file to the memory that every agent gets.
import { StewardError, sure } from '../../base/errors.ts';
import { agentFolder, SHARED_FOLDER } from '../../base/paths/fleet-layout.ts';
import { lineTexts } from '../../base/text/lines.ts';
import { appended, headingLevel, indentOf, isComment } from '../../base/text/markdown.ts';
import { unitTexts } from '../../base/text/units.ts';
import { TEMPLATES } from '../../documents/templates.ts';
import { plainName } from '../../runtimes/common/boot/host.ts';
import { filesUnder, type FleetFiles } from '../../sync/fleet/render.ts';
import type { Change } from '../../sync/steward/change.ts';
import { incoming, type Item } from './inbox.ts';

const PATH = 'memory/shared.md';
export const SHARED_MEMORY = SHARED_FOLDER + PATH;

export const canShare = ({ kind, path, shared, added, removed, held, heldBecause }: Change): boolean =>
  kind === 'edit' &&
  !(held && removed.length > 0) &&
  !shared &&
  plainName(path) !== PATH &&
  heldBecause !== 'block' &&
  added.some((line) => !headingLevel(line));

/** The added lines, without their nesting and without the runtime's label comments. */
function entryOf({ rows }: Item): string[] {
  const lines = incoming(rows)
    .filter((row) => !isComment(row.text))
    .flatMap((row) => lineTexts(row.text));
  const indent = indentOf(lines[0] ?? '');
  return lines.map((line) => line.slice(Math.min(indent, indentOf(line))));
}

/** The text of shared memory with these changes' entries appended, unless they are already there. */
export function sharedWith({ files }: FleetFiles, items: readonly Item[]): string {
  const odd = items.find((item) => item.wipe ?? !canShare(item.change));
  if (odd) {
    throw new StewardError(
      'invalid',
      `That change to ${odd.change.path} is no new entry in a file of the agent’s own, so it cannot be shared.`,
      'Accept or reject it.',
    );
  }
  const { agent } = sure(items[0]).change;
  if (Object.keys(filesUnder(files, agentFolder(agent))).some((path) => plainName(path) === PATH)) {
    throw new StewardError(
      'refused',
      `${agent} has a ${PATH} of its own in place of the shared one, so it would lose this entry.`,
      'Rename that file, or accept the change where it is.',
    );
  }
  const start = files[SHARED_MEMORY] ?? sure(TEMPLATES.find(({ path }) => path === PATH)).text;
  return items.map(entryOf).reduce((text, entry) => {
    const isThere = `\n${unitTexts(text).join('\n')}\n`.includes(`\n${entry.join('\n')}\n`);
    return isThere ? text : appended(text, entry);
  }, start);
}
