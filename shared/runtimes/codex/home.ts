// What Codex loads from its own folder. None of it counts against the project's budget.
import { join } from '../../base/paths/machine-path.ts';
import { formatNumber } from '../../base/text/format.ts';
import { RAW_BYTE } from '../../base/text/raw-bytes.ts';
import type { BootFile } from '../common/boot/boot.ts';
import {
  BLANK_REASON,
  createExcludedFile,
  createLoadedFile,
  findFile,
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

function loadWholeFile({ name, decoded, bytes }: FoundFile, fields: Partial<BootFile>): BootFile {
  const range = trimLikeRust(decoded);
  return createLoadedFile(name, decoded, {
    injected: sliceRange(decoded, range),
    reason: 'Loaded whole',
    written: bytes,
    charged: 0,
    kept: [range],
    removed: findUnusualTrimmedEnds(decoded, range),
    ...fields,
  });
}

/** Here a blank override file does not hide AGENTS.md, as it does in a project. */
export function loadGlobalInstructions(context: LoadContext): LoadResult[] {
  const home = context.roots['@home'];
  const files =
    home === undefined ? [] : DEFAULT_FILE_NAMES.flatMap((name) => findFile(context, join(home, name)) ?? []);
  const chosen = files.find((file) => !isBlankToRust(file.decoded));
  return files.map((file): LoadResult => {
    if (file === chosen)
      return [file.path, loadWholeFile(file, { reason: 'Loaded whole, and not counted against the project’s budget' })];
    const unusable = file.raw === undefined ? UNREADABLE_REASON : BLANK_REASON;
    return [
      file.path,
      createExcludedFile('bytes', file, isBlankToRust(file.decoded) ? unusable : `Hidden by @home/${OVERRIDE_FILE}`),
    ];
  });
}

function loadSummary(file: FoundFile, isOn: boolean): BootFile {
  if (!isOn) return createExcludedFile('bytes', file, 'Memories are off: see features.memories in Codex’s config');
  if (file.raw === undefined) return createExcludedFile('bytes', file, UNREADABLE_REASON);
  if (RAW_BYTE.test(file.raw))
    return createExcludedFile('bytes', file, 'It is not valid UTF-8, so Codex skips all of it');
  if (isBlankToRust(file.decoded)) return createExcludedFile('bytes', file, BLANK_REASON);

  const { from, to } = trimLikeRust(file.decoded);
  const text = file.decoded.slice(0, to);
  const { bytes } = fitToBytes(text, Infinity, from);
  if (bytes <= MAX_SUMMARY_BYTES) return loadWholeFile(file, { written: bytes, limit: MAX_SUMMARY_BYTES });

  const half = MAX_SUMMARY_BYTES / 2;
  const head = { from, to: fitToBytes(text, half, from).to };
  // The tail starts after the character that contains the last byte that is cut.
  const before = fitToBytes(text, bytes - half - 1, from).to;
  const tail = { from: before + ((text.codePointAt(before) ?? 0) > 0xffff ? 2 : 1), to };
  const marker = `…${Math.ceil((bytes - MAX_SUMMARY_BYTES) / BYTES_PER_TOKEN)} tokens truncated…`;
  return loadWholeFile(file, {
    injected: sliceRange(text, head) + marker + sliceRange(text, tail),
    reason: `Over the fixed limit of ${formatNumber(MAX_SUMMARY_BYTES)} bytes, so its middle is cut out`,
    written: bytes,
    limit: MAX_SUMMARY_BYTES,
    kept: [head, tail],
    markers: [marker],
  });
}

export function loadCodexMemory(context: LoadContext): LoadResult[] {
  const folder = context.roots['@memory'];
  const file = folder === undefined ? undefined : findFile(context, join(folder, SUMMARY_FILE));
  return file ? [[file.path, loadSummary(file, context.settings.codex?.memories === true)]] : [];
}
