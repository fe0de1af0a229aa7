import { groupBy } from '../../../base/collections.ts';
import { once } from '../../../base/memoize.ts';
import { formatPercent } from '../../../base/text/format.ts';
import { getHeadingTitle } from '../../../base/text/markdown.ts';
import { getUnitTexts, parseDoc, type TextUnit } from '../../../base/text/units.ts';
import { findBootFile, isAttempted, isAttemptedIn, type Boot, type BootStatus } from './boot.ts';
import { findSectionsLostInBoot, UNTITLED_SECTION, type LostSection } from './coverage.ts';

export interface BootFileChange {
  readonly name: string;
  readonly before: { readonly status: BootStatus; readonly survival: number };
  readonly after: BootFileChange['before'];
  /** The titles of the sections that now lose text, and of those that no longer do. */
  readonly lost: readonly string[];
  readonly regained: readonly string[];
  /** The sections that were deleted or moved to a file that is not loaded, whether or not they were in the prompt. */
  readonly left: readonly string[];
}

export interface BootWithFiles {
  readonly boot: Boot;
  readonly files: Readonly<Record<string, string | null>>;
}

function getFileState(
  { boot, files }: BootWithFiles,
  name: string,
): [state: BootFileChange['before'], lostSections: LostSection[]] {
  const file = findBootFile(boot, name);
  if (!file) return [{ status: 'missing', survival: 0 }, []];
  return [{ status: file.status, survival: file.survival }, findSectionsLostInBoot(file, files[name])];
}

const getTitles = (sections: readonly LostSection[]): string[] => sections.map(({ title }) => title);

/** With `inBoot`, the lines of the files that the session tries to load. Without it, the lines of all other files. */
function collectLines({ boot, files }: BootWithFiles, inBoot: boolean): ReadonlySet<string> {
  const attemptedNames = new Set(boot.files.filter(isAttempted).map(({ name }) => name));
  const names = Object.keys(files).filter((name) => attemptedNames.has(name) === inBoot);
  return new Set(names.flatMap((name) => getUnitTexts(files[name] ?? '')));
}

/** Lines that occur more than once are left out, because they do not show where a section went. */
function getUniqueLines(text: string): { title: string; heading: string | undefined; lines: TextUnit[] }[] {
  const { units } = parseDoc(text);
  const copies = groupBy(units, (unit) => unit.text);
  const sections: ReturnType<typeof getUniqueLines> = [{ title: UNTITLED_SECTION, heading: undefined, lines: [] }];
  for (const unit of units) {
    if (unit.level) sections.push({ title: getHeadingTitle(unit.text), heading: unit.text, lines: [] });
    else if (copies.get(unit.text)?.length === 1) sections.at(-1)?.lines.push(unit);
  }
  return sections;
}

export function compareBoots(old: BootWithFiles, next: BootWithFiles): BootFileChange[] {
  const names = new Set([...next.boot.files, ...old.boot.files].filter(isAttempted).map((file) => file.name));
  const [getBootLines, getOtherLines] = [once(() => collectLines(next, true)), once(() => collectLines(next, false))];
  return [...names].flatMap((name) => {
    const [before, lostBefore] = getFileState(old, name);
    const [after, lostAfter] = getFileState(next, name);
    const [oldTitles, newTitles] = [new Set(getTitles(lostBefore)), new Set(getTitles(lostAfter))];
    const [wasInBoot, isInBoot] = [isAttemptedIn(old.boot, name), isAttemptedIn(next.boot, name)];
    const isSameText = wasInBoot === isInBoot && old.files[name] === next.files[name];
    const sections = wasInBoot && !isSameText ? getUniqueLines(old.files[name] ?? '') : [];
    const left = sections.flatMap(({ title, heading, lines }) => {
      const missingLines = lines.filter(({ text }) => !getBootLines().has(text));
      if (missingLines.length === 0) return [];
      const isWhole = missingLines.length === lines.length;
      if (isWhole && heading !== undefined && !getBootLines().has(heading)) return title;
      // A line that is in no file now may have been reworded, so it does not show that the section was moved.
      if (!missingLines.some(({ text }) => getOtherLines().has(text))) return [];
      return isWhole ? title : `part of ${title}`;
    });
    // A section also stops losing text if the lost text is deleted. That does not count as regained.
    const isRegained = ({ title, firstLine, lastLine }: LostSection): boolean => {
      const lostLines = sections
        .flatMap(({ lines }) => lines)
        .filter(({ line }) => firstLine <= line && line <= lastLine);
      return (
        !newTitles.has(title) &&
        !left.includes(title) &&
        (lostLines.length === 0 || lostLines.some(({ text }) => getBootLines().has(text)))
      );
    };
    const isSame =
      before.status === after.status &&
      formatPercent(before.survival) === formatPercent(after.survival) &&
      String([...oldTitles]) === String([...newTitles]) &&
      left.length === 0;
    if (isSame) return [];
    const lost = getTitles(lostAfter).filter((title) => !oldTitles.has(title));
    return { name, before, after, lost, regained: isInBoot ? getTitles(lostBefore.filter(isRegained)) : [], left };
  });
}
