// Loads MEMORY.md, the index of the agent's own memory.
import { join } from '../../base/paths/machine-path.ts';
import { unite } from '../../base/text/lines.ts';
import { number } from '../../base/text/wording.ts';
import { unsent, type BootFile } from '../common/boot/boot.ts';
import type { Surroundings } from '../common/coding/profile.ts';
import { arrived, emptied, opened, passedOver, type Cleaned } from './cleaned.ts';
import { MEMORY_LINES, MEMORY_UNITS, memoryCut } from './memory-cut.ts';
import { isSent, type Entry } from './prompt.ts';
import { HIDDEN, sanitised } from './tags.ts';
import { originOf, rangesOf } from './traced.ts';

const NOTICE = 'Each line\'s leading "> " was added here: leave it out of edits to the file.';

/** A line that is already a quotation ends up with one quote mark, however many it had. */
const OWN_QUOTES = /^(?:> )+/gm;

const quoted = (text: string): string => `> ${text.trim().replace(OWN_QUOTES, '').replaceAll('\n', '\n> ')}`;

function sent(name: string, source: Cleaned): BootFile {
  const { body } = source;
  const cut = memoryCut(body.text);
  const text = body.text.slice(0, cut?.end);
  const safe = sanitised(cut ? `${text}\n\n${cut.warning}` : text);
  if (safe === '') return emptied(name, source);
  const hidden = unite(rangesOf(text, HIDDEN).map((range) => originOf(body, range)));
  const removed = [
    ...source.removed,
    ...hidden.map((range) => ({ ...range, reason: 'Invisible characters are taken out of memory' })),
    ...rangesOf(text, OWN_QUOTES).map((range) => ({
      ...originOf(body, range),
      reason: 'Every line of memory is sent with exactly one “> ”',
    })),
  ].toSorted((a, b) => a.from - b.from);
  const lines = text.split('\n').length;
  const room = `${lines} of ${MEMORY_LINES} lines and ${number(text.length)} of ${number(MEMORY_UNITS)} characters`;
  return arrived(
    name,
    { ...source, removed },
    {
      injected: `${NOTICE}\n\n${quoted(safe)}`,
      reason: cut?.reason ?? `Fits, with ${room}`,
      limit: MEMORY_UNITS,
      fullness: Math.max(lines / MEMORY_LINES, text.length / MEMORY_UNITS),
      markers: [NOTICE, ...(cut ? quoted(sanitised(cut.warning)).split('\n') : [])],
    },
    cut && body.origin(cut.end - 1) + 1,
  );
}

export const memoryPath = ({ roots }: Surroundings): string => join(roots['@memory'] ?? '', 'MEMORY.md');

function memoryFile(around: Surroundings, path: string): BootFile {
  const name = around.nameOf(path);
  if (around.stat(path)?.kind !== 'file') return unsent(name, 'missing', 'The agent has not written any memory yet');
  const { disabledBy, memoryOff } = around.settings.claudeCode ?? {};
  if (disabledBy) return passedOver(around, path, `Switched off by ${disabledBy}`);
  if (memoryOff) return passedOver(around, path, 'Auto memory is switched off');
  const source = opened(around, path);
  return 'status' in source ? source : sent(name, source);
}

/** Empty if a CLAUDE.md or a rule imports the index. It is then sent as that import, and is not cut. */
export function memoryOf(around: Surroundings, instructions: readonly Entry[]): Entry[] {
  const path = memoryPath(around);
  if (instructions.some((entry) => entry.path === path && isSent(entry))) return [];
  return [{ path, scope: 'memory', file: memoryFile(around, path) }];
}
