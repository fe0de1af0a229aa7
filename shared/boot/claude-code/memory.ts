// The index of the agent's own memory.
import { join } from 'pathe';
import { unite } from '../../text/lines.ts';
import { number } from '../../text/wording.ts';
import { unsent, type BootFile } from '../boot.ts';
import type { Surroundings } from '../coding/profile.ts';
import { arrived, type Cleaned } from './cleaned.ts';
import { MEMORY_LINES, MEMORY_UNITS, memoryCut } from './memory-cut.ts';
import { emptied, opened, passedOver } from './opened.ts';
import type { Entry } from './prompt.ts';
import { HIDDEN, sanitised } from './sanitise.ts';
import { originOf, rangesOf } from './traced.ts';

const NOTICE = 'Each line\'s leading "> " was added here: leave it out of edits to the file.';

const quoted = (text: string): string => `> ${sanitised(text).replaceAll('\n', '\n> ')}`;

function sent(name: string, source: Cleaned): BootFile {
  const { body } = source;
  const cut = memoryCut(body.text);
  const text = body.text.slice(0, cut?.end);
  const hidden = unite(rangesOf(text, HIDDEN).map((range) => originOf(body, range)));
  const removed = [
    ...source.removed,
    ...hidden.map((range) => ({ ...range, reason: 'Invisible characters are taken out of memory' })),
  ].toSorted((a, b) => a.from - b.from);
  const room = `${text.split('\n').length} of ${MEMORY_LINES} lines and ${number(text.length)} of ${number(MEMORY_UNITS)} characters`;
  return arrived(
    name,
    { ...source, removed },
    {
      injected: `${NOTICE}\n\n${quoted(cut ? `${text}\n\n${cut.warning}` : text)}`,
      reason: cut?.reason ?? `Fits, with ${room}`,
      limit: MEMORY_UNITS,
      markers: [NOTICE, ...(cut ? quoted(cut.warning).split('\n') : [])],
    },
    cut && body.origin(cut.end - 1) + 1,
  );
}

function memoryFile(around: Surroundings, path: string): BootFile {
  const name = around.nameOf(path);
  if (around.stat(path)?.kind !== 'file') return unsent(name, 'missing', 'The agent has not written any memory yet');
  if (around.settings.claudeCode?.memoryOff) return passedOver(around, path, 'Auto memory is switched off');
  const source = opened(around, path);
  if ('status' in source) return source;
  return source.body.text === '' ? emptied(name, source) : sent(name, source);
}

export function memoryOf(around: Surroundings): Entry {
  const path = join(around.roots['@memory'] ?? '', 'MEMORY.md');
  return { path, scope: 'memory', file: memoryFile(around, path) };
}
