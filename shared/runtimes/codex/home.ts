// What Codex loads from its own folder. None of it counts against the project's budget.
import { formatNumber } from '../../base/text/format.ts';
import { RAW_BYTE } from '../../base/text/raw-bytes.ts';
import type { BootFile } from '../common/boot/boot.ts';
import {
  BLANK_REASON,
  findFiles,
  UNREADABLE_REASON,
  type FoundFile,
  type LoadResult,
} from '../common/coding/boot-files.ts';
import type { LoadContext } from '../common/coding/profile.ts';
import { findUnusualTrimmedEnds, sliceRange } from '../common/coding/trim.ts';
import { DEFAULT_FILE_NAMES, OVERRIDE_FILE, SUMMARY_FILE } from './names.ts';
import { fitToBytes, isBlankToRust, trimLikeRust } from './text.ts';

const MAX_SUMMARY_BYTES = 10_000;
const BYTES_PER_TOKEN = 4;

function loadWholeFile(file: FoundFile, fields: Partial<BootFile>): LoadResult {
  const { decoded, bytes } = file;
  const range = trimLikeRust(decoded);
  return file.load({
    injected: sliceRange(decoded, range),
    reason: 'Loaded whole',
    sourceSize: bytes,
    budgetUsed: 0,
    kept: [range],
    removed: findUnusualTrimmedEnds(decoded, range),
    ...fields,
  });
}

/** In Codex's own folder, a blank override file does not hide AGENTS.md. In a project it does. */
export function loadGlobalInstructions(context: LoadContext): LoadResult[] {
  const files = findFiles(context, context.roots['@home'], DEFAULT_FILE_NAMES);
  const chosenFile = files.find((file) => !isBlankToRust(file.decoded));
  return files.map((file) => {
    if (file.raw === undefined) return file.exclude(UNREADABLE_REASON);
    if (isBlankToRust(file.decoded)) return file.exclude(BLANK_REASON);
    if (file !== chosenFile) return file.exclude(`Hidden by @home/${OVERRIDE_FILE}`);
    return loadWholeFile(file, { reason: 'Loaded whole, and not counted against the project’s budget' });
  });
}

function loadSummary(file: FoundFile, isOn: boolean): LoadResult {
  if (!isOn) return file.exclude('Memories are off: see features.memories in Codex’s config');
  if (file.raw === undefined) return file.exclude(UNREADABLE_REASON);
  if (RAW_BYTE.test(file.raw)) return file.exclude('It is not valid UTF-8, so Codex skips all of it');
  if (isBlankToRust(file.decoded)) return file.exclude(BLANK_REASON);

  const { from, to } = trimLikeRust(file.decoded);
  const text = file.decoded.slice(0, to);
  const { bytes } = fitToBytes(text, Infinity, from);
  if (bytes <= MAX_SUMMARY_BYTES) return loadWholeFile(file, { sourceSize: bytes, limit: MAX_SUMMARY_BYTES });

  const half = MAX_SUMMARY_BYTES / 2;
  const head = { from, to: fitToBytes(text, half, from).to };
  // The tail starts after the character that contains the last byte that is cut.
  const before = fitToBytes(text, bytes - half - 1, from).to;
  const tail = { from: before + ((text.codePointAt(before) ?? 0) > 0xffff ? 2 : 1), to };
  const marker = `…${Math.ceil((bytes - MAX_SUMMARY_BYTES) / BYTES_PER_TOKEN)} tokens truncated…`;
  return loadWholeFile(file, {
    injected: sliceRange(text, head) + marker + sliceRange(text, tail),
    reason: `Over the fixed limit of ${formatNumber(MAX_SUMMARY_BYTES)} bytes, so its middle is cut out`,
    sourceSize: bytes,
    limit: MAX_SUMMARY_BYTES,
    kept: [head, tail],
    markers: [marker],
  });
}

export function loadCodexMemory(context: LoadContext): LoadResult[] {
  const isOn = context.settings.codex?.memories === true;
  return findFiles(context, context.roots['@memory'], [SUMMARY_FILE]).map((file) => loadSummary(file, isOn));
}
