// MEMORY.md and USER.md are lists of entries. Their limit applies when the agent writes, and not at boot.
import { join } from '../../base/paths/machine-path.ts';
import { lengthOf, unite, type Range } from '../../base/text/lines.ts';
import { count, number } from '../../base/text/wording.ts';
import type { BootFile, Removal } from '../common/boot/boot.ts';
import { BLANK, fileAt, leftOut, loaded, type Turn } from '../common/coding/found.ts';
import type { Surroundings } from '../common/coding/profile.ts';
import { oddEnds, textIn, trimmed } from '../common/coding/trim.ts';
import { threatsIn } from './scan.ts';
import { skipped } from './section.ts';
import { pointsIn, readingOf, SPACE, type Reading } from './text.ts';

export const STORES = [
  { key: 'memory', name: 'MEMORY.md', title: 'MEMORY (your personal notes)', limit: 2200, flag: 'memory_enabled' },
  { key: 'user', name: 'USER.md', title: 'USER PROFILE (who the user is)', limit: 1375, flag: 'user_profile_enabled' },
] as const;
type Store = (typeof STORES)[number];

const SEPARATOR = '\n§\n';
const RULE = '═'.repeat(46);

interface Entries {
  readonly texts: string[];
  readonly kept: Range[];
  readonly removed: Removal[];
  readonly blocked: { readonly marker: string; readonly cause: string }[];
}

function entriesIn(reading: Reading, { key, name }: Store): Entries {
  const { text } = reading;
  const entries: Entries = { texts: [], kept: [], removed: [], blocked: [] };
  const seen = new Set<string>();
  let from = 0;
  for (const part of text.split(SEPARATOR)) {
    const before = { from: Math.max(0, from - SEPARATOR.length), to: from };
    const whole = { from, to: from + part.length };
    const range = trimmed(text, SPACE, whole);
    const entry = textIn(text, range);
    from = whole.to + SEPARATOR.length;
    if (entry === '' || seen.has(entry)) {
      entries.removed.push({
        from: before.from,
        to: whole.to,
        reason: entry ? 'Repeats an earlier entry' : 'An empty entry',
      });
      continue;
    }
    if (seen.size > 0) entries.kept.push(before);
    else if (before.to > 0) entries.removed.push({ ...before, reason: 'An empty entry' });
    seen.add(entry);
    entries.removed.push(...oddEnds(text, range, whole));

    const threats = entry.startsWith('[BLOCKED:') ? undefined : threatsIn(entry, 'memory');
    const marker = `[BLOCKED: ${name} entry contained threat pattern(s): ${threats?.ids}. Removed from system prompt; use memory(action=remove, target='${key}') to delete the original.]`;
    entries.texts.push(threats ? marker : entry);
    if (threats) entries.blocked.push({ marker, cause: threats.cause });
    else entries.kept.push(range);
  }
  return entries;
}

function block(reading: Reading, store: Store, limit: number): BootFile {
  const { file } = reading;
  const { texts, kept, removed, blocked } = entriesIn(reading, store);
  if (texts.length === 0) return leftOut('code points', file, BLANK);
  const content = texts.join(SEPARATOR);
  const size = pointsIn(content);
  const title = `${store.title} [${Math.min(100, Math.floor((size / limit) * 100))}% — ${number(size)}/${number(limit)} chars]`;
  const injected = [RULE, title, RULE, content].join('\n');
  const fullness =
    size > limit ? `, but over its limit of ${number(limit)} characters: the agent can add nothing to it` : '';
  const arriving = unite(kept).map((range) => reading.inSource(range));
  const removals = removed.map((removal) => ({ ...removal, ...reading.inSource(removal) }));
  const result = loaded(file.name, file.decoded, {
    injected,
    reason: blocked[0]
      ? `Hermes’s threat scan blocks ${count(blocked.length, 'entry', 'entries')}, the first for ${blocked[0].cause}`
      : `Loaded whole${fullness}`,
    written: size,
    charged: injected.length - content.length + size,
    limit,
    markers: [RULE, title, ...new Set(blocked.map(({ marker }) => marker))],
  });
  // Only blocked entries lose text. Using that avoids comparing the ranges of thousands of entries.
  const survival = blocked.length > 0 ? lengthOf(arriving) / (result.length - lengthOf(removals)) : 1;
  return { ...result, status: blocked.length > 0 ? 'cut' : 'whole', survival, kept: arriving, removed: removals };
}

export function memoryTurns(surroundings: Surroundings): Turn[] {
  const folder = surroundings.roots['@memory'];
  return STORES.flatMap((store): Turn[] => {
    const file = folder === undefined ? undefined : fileAt(surroundings, join(folder, store.name));
    if (!file) return [];
    const reading = readingOf(file);
    const { limit, isOff } = surroundings.settings.hermes?.[store.key] ?? {};
    const refusal = isOff ? `memory.${store.flag} is off in Hermes’s config` : reading.fault;
    return [refusal ? skipped(reading, refusal) : [file.path, block(reading, store, limit || store.limit)]];
  });
}
