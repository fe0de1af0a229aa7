import { groupBy } from '../../../base/group-by.ts';
import { memoised } from '../../../base/memoize.ts';
import { headingTitle } from '../../../base/text/markdown.ts';
import { parseDoc, unitTexts, type Unit } from '../../../base/text/units.ts';
import { percent } from '../../../base/text/wording.ts';
import { fileIn, isTried, type Boot, type BootStatus } from './boot.ts';
import { sectionsLostIn, UNTITLED, type LostSection } from './coverage.ts';

export interface BootShift {
  readonly name: string;
  readonly before: { readonly status: BootStatus; readonly survival: number };
  readonly after: BootShift['before'];
  /** The titles of the sections that now lose text, and of those that no longer do. */
  readonly lost: readonly string[];
  readonly regained: readonly string[];
  /** The sections that were deleted or moved to a file that is not loaded, whether or not they were in the prompt. */
  readonly left: readonly string[];
}

export interface Booted {
  readonly boot: Boot;
  readonly files: Readonly<Record<string, string | null>>;
}

function standingIn({ boot, files }: Booted, name: string): [standing: BootShift['before'], losing: LostSection[]] {
  const file = fileIn(boot, name);
  if (!file) return [{ status: 'missing', survival: 0 }, []];
  return [{ status: file.status, survival: file.survival }, sectionsLostIn(file, files[name])];
}

const titlesOf = (sections: readonly LostSection[]): string[] => sections.map(({ title }) => title);

/** The lines of the files that a session tries to load, and those of all the others. */
function linesIn({ boot, files }: Booted): Record<'booted' | 'elsewhere', () => ReadonlySet<string>> {
  const tried = new Set(boot.files.filter(isTried).map(({ name }) => name));
  const lines = memoised(
    (isBooted: boolean) =>
      new Set(
        Object.entries(files).flatMap(([name, text]) => (tried.has(name) === isBooted ? unitTexts(text ?? '') : [])),
      ),
  );
  return { booted: () => lines(true), elsewhere: () => lines(false) };
}

/** Lines that occur more than once are left out, because they do not show where a section went. */
function sectionsOf(text: string): { title: string; heading: string | undefined; lines: Unit[] }[] {
  const { units } = parseDoc(text);
  const copies = groupBy(units, (unit) => unit.text);
  const sections: ReturnType<typeof sectionsOf> = [{ title: UNTITLED, heading: undefined, lines: [] }];
  for (const unit of units) {
    if (unit.level) sections.push({ title: headingTitle(unit.text), heading: unit.text, lines: [] });
    else if (copies.get(unit.text)?.length === 1) sections.at(-1)?.lines.push(unit);
  }
  return sections;
}

export function shiftsBetween(old: Booted, next: Booted): BootShift[] {
  const names = new Set([...next.boot.files, ...old.boot.files].filter(isTried).map((file) => file.name));
  const { booted, elsewhere } = linesIn(next);
  return [...names].flatMap((name) => {
    const [before, wereLosing] = standingIn(old, name);
    const [after, areLosing] = standingIn(next, name);
    const [were, are] = [new Set(titlesOf(wereLosing)), new Set(titlesOf(areLosing))];
    const [was, is] = [old, next].map(({ boot }) => boot.files.some((file) => file.name === name && isTried(file)));
    const isSameText = was === is && old.files[name] === next.files[name];
    const sections = was && !isSameText ? sectionsOf(old.files[name] ?? '') : [];
    const left = sections.flatMap(({ title, heading, lines }) => {
      const gone = lines.filter(({ text }) => !booted().has(text));
      if (gone.length === 0) return [];
      const isWhole = gone.length === lines.length;
      if (isWhole && heading !== undefined && !booted().has(heading)) return title;
      // A line that is in no file now may only have been reworded.
      if (!gone.some(({ text }) => elsewhere().has(text))) return [];
      return isWhole ? title : `part of ${title}`;
    });
    // A section also stops losing text if the lost text is deleted. That does not count as regained.
    const isBack = ({ title, firstLine, lastLine }: LostSection): boolean => {
      const lost = sections.flatMap(({ lines }) => lines).filter(({ line }) => firstLine <= line && line <= lastLine);
      return (
        !are.has(title) && !left.includes(title) && (lost.length === 0 || lost.some(({ text }) => booted().has(text)))
      );
    };
    const isSame =
      before.status === after.status &&
      percent(before.survival) === percent(after.survival) &&
      String([...were]) === String([...are]) &&
      left.length === 0;
    if (isSame) return [];
    const lost = titlesOf(areLosing).filter((title) => !were.has(title));
    return { name, before, after, lost, regained: is ? titlesOf(wereLosing.filter(isBack)) : [], left };
  });
}
