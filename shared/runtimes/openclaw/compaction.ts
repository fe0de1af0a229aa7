import { replaceRawBytes } from '../../base/text/raw-bytes.ts';
import { takeSafeHead } from './pieces.ts';
import type { OpenClawBoot } from './selection.ts';

const DEFAULT_SECTIONS = ['Session Startup', 'Red Lines'];
const OLDER_SECTIONS = ['Every Session', 'Safety'];
const OPENING = 'Session was just compacted. The conversation summary above is a hint, NOT a substitute for your';

const normalizeTitle = (title: string): string => title.trim().toLowerCase();

/** The first H2 or H3 section with each title. An H1 does not end a section, and only backticks start a fence. */
function findSections(text: string, titles: readonly string[]): { title: string; text: string }[] {
  const lines = text.split('\n');
  let isInFence = false;
  const headings = lines.flatMap((line, at) => {
    if (line.trimStart().startsWith('```')) isInFence = !isInFence;
    const level = isInFence ? undefined : /^(#{2,3})\s+\S/.exec(line)?.[1]?.length;
    return level ? [{ at, level, title: normalizeTitle(line.slice(level)) }] : [];
  });
  return titles.flatMap((title) => {
    const start = headings.find((heading) => heading.title === normalizeTitle(title));
    if (!start) return [];
    const end = headings.find((heading) => heading.at > start.at && heading.level <= start.level);
    return [{ title, text: lines.slice(start.at, end?.at).join('\n').trim() }];
  });
}

/** The message that repeats sections of AGENTS.md after a compaction, without its last line, which has the time. */
export function formatCompactionRefresh({ release, files, settings, today }: OpenClawBoot): string | undefined {
  const agents = replaceRawBytes(files['AGENTS.md'] ?? '');
  const titles = settings.compactionSections ?? (release.refreshesByDefault ? DEFAULT_SECTIONS : []);
  const usesDefaultSections =
    String(titles.map(normalizeTitle).toSorted()) === String(DEFAULT_SECTIONS.map(normalizeTitle).toSorted());
  let sections = findSections(agents, titles);
  if (sections.length === 0 && usesDefaultSections) sections = findSections(agents, OLDER_SECTIONS);
  if (sections.length === 0) return undefined;

  const limit = (release.hasRefreshLimitSetting ? settings.compactionLimit : undefined) ?? release.refreshLimit;
  const fullText = sections
    .map((section) => section.text)
    .join('\n\n')
    .replaceAll('YYYY-MM-DD', today);
  const names = sections.map((section) => section.title).join(', ');
  const lead = usesDefaultSections
    ? [
        `${OPENING} startup sequence. Run your Session Startup sequence ${release.refreshDash} read the required files before responding to the user.`,
        'Critical rules from AGENTS.md:',
      ]
    : [
        `${OPENING} full startup sequence. Re-read the sections injected below (${names}) and follow your configured startup procedure before responding to the user.`,
        `Injected sections from AGENTS.md (${names}):`,
      ];
  const body = fullText.length > limit ? `${takeSafeHead(fullText, limit).text}\n...[truncated]...` : fullText;
  return ['[Post-compaction context refresh]', ...lead, body].join('\n\n');
}
