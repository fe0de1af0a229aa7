// Codex loads one file from each folder of the project. The files share one budget.
import { join } from '../../base/paths/machine-path.ts';
import { asDecoded } from '../../base/text/raw-bytes.ts';
import { count, number } from '../../base/text/wording.ts';
import type { BootFile } from '../common/boot/boot.ts';
import { nameOf } from '../common/boot/place.ts';
import type { BootSettings } from '../common/boot/settings.ts';
import { BLANK, fileAt, leftOut, loaded, type Found, type Turn } from '../common/coding/found.ts';
import type { Surroundings } from '../common/coding/profile.ts';
import { namesFor, projectFolders } from './names.ts';
import { fitting, isBlank } from './text.ts';

export const budgetOf = ({ totalLimit = 32_768 }: BootSettings): number => totalLimit;

/** Codex cuts at a byte offset. A character that is split reaches the prompt as one U+FFFD. */
function headOf({ raw = '', decoded, bytes }: Found, room: number): { injected: string; to: number } {
  if (bytes <= room) return { injected: decoded, to: decoded.length };
  const whole = fitting(raw, room);
  const text = asDecoded(raw.slice(0, whole.to));
  return { injected: whole.bytes < room ? `${text}\ufffd` : text, to: text.length };
}

function spend(file: Found, total: number, spentBefore: number): BootFile {
  const limit = total - spentBefore;
  const budget = `the ${count(total, 'byte')} that project files share`;
  if (file.raw !== undefined && isBlank(file.decoded)) return leftOut('bytes', file, BLANK);
  const { injected, to } = headOf(file, limit);
  if (isBlank(injected)) {
    const reason =
      limit === 0
        ? `Files nearer the root used up ${budget}`
        : `Only its blank start fits in what is left of ${budget}`;
    return { ...leftOut('bytes', file, reason, 'dropped'), spentBefore, limit };
  }
  return loaded(file.name, file.decoded, {
    injected,
    reason:
      file.bytes <= limit
        ? 'Loaded whole'
        : `Cut after byte ${number(limit)}, at the end of ${budget}; the model is not told`,
    written: file.bytes,
    charged: Math.min(file.bytes, limit),
    spentBefore,
    limit,
    kept: [{ from: 0, to }],
  });
}

function spendOn(files: readonly Found[], { settings }: Surroundings): Turn[] {
  const total = budgetOf(settings);
  const noneBecause = (reason: string): Turn[] => files.map((file) => [file.path, leftOut('bytes', file, reason)]);
  if (settings.codex?.untrusted) return noneBecause('The project is marked untrusted in Codex’s config');
  if (total === 0) return noneBecause('project_doc_max_bytes is 0, which turns project files off');

  const turns: Turn[] = [];
  let spent = 0;
  for (const file of files) {
    if (file.raw === undefined && spent < total)
      return noneBecause(`${file.name} cannot be read, and so Codex gives up on every project file`);
    const turn = spend(file, total, spent);
    turns.push([file.path, turn]);
    spent += turn.charged;
  }
  return turns;
}

export function projectTurns(surroundings: Surroundings): Turn[] {
  const settings = surroundings.settings.codex ?? {};
  const chosen: Found[] = [];
  const hidden: Turn[] = [];
  for (const folder of projectFolders(surroundings, surroundings.cwd, settings)) {
    const [first, ...others] = namesFor(settings).flatMap((name) => fileAt(surroundings, join(folder, name)) ?? []);
    if (!first) continue;
    chosen.push(first);
    const hider = nameOf(surroundings, first.path);
    const reason =
      first.raw !== undefined && isBlank(first.decoded)
        ? `Hidden by ${hider}, although that is blank: delete it`
        : `Hidden by ${hider}: Codex takes one file from each folder`;
    hidden.push(...others.map((file): Turn => [file.path, leftOut('bytes', file, reason)]));
  }
  return [...spendOn(chosen, surroundings), ...hidden];
}
