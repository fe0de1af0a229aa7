// Loads MEMORY.md, the index of the agent's own memory.
import { join } from '../../base/paths/machine-path.ts';
import { formatNumber } from '../../base/text/format.ts';
import { mergeRanges } from '../../base/text/lines.ts';
import { createUnsentFile, type BootFile } from '../common/boot/boot.ts';
import type { LoadContext } from '../common/coding/profile.ts';
import { findMatchRanges } from './mapped-text.ts';
import { findMemoryCut, MAX_MEMORY_LENGTH, MAX_MEMORY_LINES } from './memory-cut.ts';
import {
  createEmptyFile,
  createSentFile,
  createSkippedFile,
  readAndPreprocess,
  type PreprocessedFile,
} from './preprocess.ts';
import { isSent, type InstructionEntry } from './prompt.ts';
import { INVISIBLE_CHARACTERS, sanitizeMemory } from './sanitize.ts';

const NOTICE = 'Each line\'s leading "> " was added here: leave it out of edits to the file.';

/** A line that is already a quotation ends up with one quote mark, however many it had. */
const LEADING_QUOTE_MARKS = /^(?:> )+/gm;

const quoteLines = (text: string): string =>
  `> ${text.trim().replace(LEADING_QUOTE_MARKS, '').replaceAll('\n', '\n> ')}`;

function createMemoryFile(name: string, source: PreprocessedFile): BootFile {
  const { body } = source;
  const cut = findMemoryCut(body.text);
  const text = body.text.slice(0, cut?.end);
  const sanitizedText = sanitizeMemory(cut ? `${text}\n\n${cut.warning}` : text);
  if (sanitizedText === '') return createEmptyFile(name, source);
  const invisibles = mergeRanges(findMatchRanges(text, INVISIBLE_CHARACTERS).map((range) => body.toFileRange(range)));
  const removed = [
    ...source.removed,
    ...invisibles.map((range) => ({ ...range, reason: 'Invisible characters are removed from memory' })),
    ...findMatchRanges(text, LEADING_QUOTE_MARKS).map((range) => ({
      ...body.toFileRange(range),
      reason: 'Every line of memory is sent with exactly one “> ”',
    })),
  ].toSorted((a, b) => a.from - b.from);
  const lines = text.split('\n').length;
  const usage = `${lines} of ${MAX_MEMORY_LINES} lines and ${formatNumber(text.length)} of ${formatNumber(MAX_MEMORY_LENGTH)} characters`;
  const end = cut ? body.toFileOffset(cut.end - 1) + 1 : Infinity;
  return createSentFile(name, source, {
    injected: `${NOTICE}\n\n${quoteLines(sanitizedText)}`,
    reason: cut?.reason ?? `Fits, with ${usage}`,
    limit: MAX_MEMORY_LENGTH,
    fullness: Math.max(lines / MAX_MEMORY_LINES, text.length / MAX_MEMORY_LENGTH),
    markers: [NOTICE, ...(cut ? quoteLines(sanitizeMemory(cut.warning)).split('\n') : [])],
    kept: end < source.decoded.length ? [{ from: 0, to: end }] : undefined,
    removed,
  });
}

export const getMemoryIndexPath = ({ roots }: LoadContext): string => join(roots['@memory'] ?? '', 'MEMORY.md');

function readMemoryFile(context: LoadContext, path: string): BootFile {
  const name = context.getName(path);
  if (context.stat(path)?.kind !== 'file')
    return createUnsentFile(name, 'missing', 'The agent has not written any memory yet');
  const { disabledBy, memoryOff } = context.settings.claudeCode ?? {};
  if (disabledBy) return createSkippedFile(context, path, `Disabled by ${disabledBy}`);
  if (memoryOff) return createSkippedFile(context, path, 'Auto memory is disabled');
  const source = readAndPreprocess(context, path);
  return 'status' in source ? source : createMemoryFile(name, source);
}

/** Empty if a CLAUDE.md or a rule imports MEMORY.md. The file is then sent as an import, and is not cut. */
export function loadClaudeMemory(context: LoadContext, instructions: readonly InstructionEntry[]): InstructionEntry[] {
  const path = getMemoryIndexPath(context);
  if (instructions.some((entry) => entry.path === path && isSent(entry))) return [];
  return [{ path, scope: 'memory', file: readMemoryFile(context, path) }];
}
