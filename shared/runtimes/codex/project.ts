// Codex loads one file from each folder of the project. The files share one budget.
import { formatNumber, pluralize } from '../../base/text/format.ts';
import { replaceRawBytes } from '../../base/text/raw-bytes.ts';
import { toBootName } from '../common/boot/location.ts';
import type { BootSettings } from '../common/boot/settings.ts';
import { BLANK_REASON, findFiles, type FoundFile, type LoadResult } from '../common/coding/boot-files.ts';
import type { LoadContext } from '../common/coding/profile.ts';
import { getInstructionFileNames, listProjectFolders } from './names.ts';
import { fitToBytes, isBlankToRust } from './text.ts';

export const getProjectBudget = ({ totalLimit = 32_768 }: BootSettings): number => totalLimit;

/** Codex cuts at a byte offset. A character that is split reaches the prompt as one U+FFFD. */
function cutToBytes({ raw = '', decoded, bytes }: FoundFile, room: number): { injected: string; to: number } {
  if (bytes <= room) return { injected: decoded, to: decoded.length };
  const wholeCharacters = fitToBytes(raw, room);
  const text = replaceRawBytes(raw.slice(0, wholeCharacters.to));
  return { injected: wholeCharacters.bytes < room ? `${text}\ufffd` : text, to: text.length };
}

function loadWithinBudget(file: FoundFile, total: number, spentBefore: number): LoadResult {
  const limit = total - spentBefore;
  const budget = `the ${pluralize(total, 'byte')} that project files share`;
  if (file.raw !== undefined && isBlankToRust(file.decoded)) return file.exclude(BLANK_REASON);
  const { injected, to } = cutToBytes(file, limit);
  if (isBlankToRust(injected)) {
    const reason =
      limit === 0
        ? `Files nearer the root used up ${budget}`
        : `Only the white space at its start fits in what is left of ${budget}`;
    return { ...file.exclude(reason, 'dropped'), spentBefore, limit };
  }
  return file.load({
    injected,
    reason:
      file.bytes <= limit
        ? 'Loaded whole'
        : `Cut after byte ${formatNumber(limit)}, at the end of ${budget}. The model gets no warning`,
    sourceSize: file.bytes,
    budgetUsed: Math.min(file.bytes, limit),
    spentBefore,
    limit,
    kept: [{ from: 0, to }],
  });
}

function loadAllWithinBudget(files: readonly FoundFile[], { settings }: LoadContext): LoadResult[] {
  const total = getProjectBudget(settings);
  const excludeAll = (reason: string): LoadResult[] => files.map((file) => file.exclude(reason));
  if (settings.codex?.untrusted) return excludeAll('The project is marked untrusted in Codex’s config');
  if (total === 0) return excludeAll('project_doc_max_bytes is 0, which turns project files off');

  const results: LoadResult[] = [];
  let spent = 0;
  for (const file of files) {
    if (file.raw === undefined && spent < total)
      return excludeAll(`${file.name} cannot be read, so Codex skips every project file`);
    const result = loadWithinBudget(file, total, spent);
    results.push(result);
    spent += result.budgetUsed;
  }
  return results;
}

export function loadProjectInstructions(context: LoadContext): LoadResult[] {
  const settings = context.settings.codex ?? {};
  const chosenFiles: FoundFile[] = [];
  const hiddenFiles: LoadResult[] = [];
  for (const folder of listProjectFolders(context, context.cwd, settings)) {
    const [first, ...others] = findFiles(context, folder, getInstructionFileNames(settings));
    if (!first) continue;
    chosenFiles.push(first);
    const hidingFile = toBootName(context, first.path);
    const reason =
      first.raw !== undefined && isBlankToRust(first.decoded)
        ? `Hidden by ${hidingFile}, although that file is blank. Delete that file`
        : `Hidden by ${hidingFile}: Codex loads only one file from each folder`;
    hiddenFiles.push(...others.map((file) => file.exclude(reason)));
  }
  return [...loadAllWithinBudget(chosenFiles, context), ...hiddenFiles];
}
