// MEMORY.md and USER.md are lists of entries. Their limit applies when the agent writes, and not at boot.
import { formatNumber, pluralize } from '../../base/text/format.ts';
import { mergeRanges, sumRangeLengths, type TextRange } from '../../base/text/lines.ts';
import type { RemovedRange } from '../common/boot/boot.ts';
import { BLANK_REASON, type LoadResult } from '../common/coding/boot-files.ts';
import type { LoadContext } from '../common/coding/profile.ts';
import { findUnusualTrimmedEnds, sliceRange, trimRange } from '../common/coding/trim.ts';
import { countCodePoints, PYTHON_SPACE, readFiles, type PythonText } from './text.ts';
import { findThreats } from './threat-scan.ts';

export const MEMORY_STORES = [
  { key: 'memory', name: 'MEMORY.md', title: 'MEMORY (your personal notes)', limit: 2200, flag: 'memory_enabled' },
  { key: 'user', name: 'USER.md', title: 'USER PROFILE (who the user is)', limit: 1375, flag: 'user_profile_enabled' },
] as const;
type MemoryStore = (typeof MEMORY_STORES)[number];

const SEPARATOR = '\n§\n';
const DIVIDER = '═'.repeat(46);

interface MemoryEntries {
  readonly texts: string[];
  readonly kept: TextRange[];
  readonly removed: RemovedRange[];
  readonly blocked: { readonly marker: string; readonly cause: string }[];
}

function parseEntries(source: PythonText, { key, name }: MemoryStore): MemoryEntries {
  const { text } = source;
  const entries: MemoryEntries = { texts: [], kept: [], removed: [], blocked: [] };
  const seenEntries = new Set<string>();
  let from = 0;
  for (const part of text.split(SEPARATOR)) {
    const before = { from: Math.max(0, from - SEPARATOR.length), to: from };
    const whole = { from, to: from + part.length };
    const range = trimRange(text, PYTHON_SPACE, whole);
    const entry = sliceRange(text, range);
    from = whole.to + SEPARATOR.length;
    if (entry === '' || seenEntries.has(entry)) {
      const reason = entry ? 'Repeats an earlier entry' : 'An empty entry';
      entries.removed.push({ from: before.from, to: whole.to, reason });
      continue;
    }
    if (seenEntries.size > 0) entries.kept.push(before);
    else if (before.to > 0) entries.removed.push({ ...before, reason: 'An empty entry' });
    seenEntries.add(entry);
    entries.removed.push(...findUnusualTrimmedEnds(text, range, whole));

    const threats = entry.startsWith('[BLOCKED:') ? undefined : findThreats(entry, 'memory');
    const marker = `[BLOCKED: ${name} entry contained threat pattern(s): ${threats?.ids}. Removed from system prompt; use memory(action=remove, target='${key}') to delete the original.]`;
    entries.texts.push(threats ? marker : entry);
    if (threats) entries.blocked.push({ marker, cause: threats.cause });
    else entries.kept.push(range);
  }
  return entries;
}

function loadStore(source: PythonText, store: MemoryStore, limit: number): LoadResult {
  const { file } = source;
  const { texts, kept, removed, blocked } = parseEntries(source, store);
  if (texts.length === 0) return file.exclude(BLANK_REASON);
  const content = texts.join(SEPARATOR);
  const size = countCodePoints(content);
  const title = `${store.title} [${Math.min(100, Math.floor((size / limit) * 100))}% — ${formatNumber(size)}/${formatNumber(limit)} chars]`;
  const injected = [DIVIDER, title, DIVIDER, content].join('\n');
  const overLimitNote =
    size > limit ? `, but over its limit of ${formatNumber(limit)} characters, so the agent cannot add to it` : '';
  const keptRanges = mergeRanges(kept).map((range) => source.toFileRange(range));
  const removals = removed.map((removal) => ({ ...removal, ...source.toFileRange(removal) }));
  const result = file.load({
    injected,
    reason: blocked[0]
      ? `Hermes’s threat scan blocks ${pluralize(blocked.length, 'entry', 'entries')}, the first because of ${blocked[0].cause}`
      : `Loaded whole${overLimitNote}`,
    sourceSize: size,
    budgetUsed: injected.length - content.length + size,
    limit,
    markers: [DIVIDER, title, ...new Set(blocked.map(({ marker }) => marker))],
  });
  // Only blocked entries lose text. So the ranges of thousands of entries need not be compared, as `load` would do.
  const survival = blocked.length > 0 ? sumRangeLengths(keptRanges) / (result.length - sumRangeLengths(removals)) : 1;
  return { ...result, status: blocked.length > 0 ? 'cut' : 'whole', survival, kept: keptRanges, removed: removals };
}

export function loadHermesMemory(context: LoadContext): LoadResult[] {
  return MEMORY_STORES.flatMap((store) => {
    const [source] = readFiles(context, context.roots['@memory'], [store.name]);
    if (!source) return [];
    const { limit, isOff } = context.settings.hermes?.[store.key] ?? {};
    const refusal = isOff ? `memory.${store.flag} is off in Hermes’s config` : source.problem;
    return refusal ? source.file.exclude(refusal) : loadStore(source, store, limit || store.limit);
  });
}
