import { percent } from '../text/wording.ts';
import { isTried, type Boot, type BootStatus } from './boot.ts';
import { sectionsLostIn } from './coverage.ts';

export interface BootShift {
  readonly name: string;
  readonly before: { readonly status: BootStatus; readonly survival: number };
  readonly after: BootShift['before'];
  /** The titles of the sections that start, and that stop, losing text. */
  readonly lost: readonly string[];
  readonly regained: readonly string[];
}

export interface Booted {
  readonly boot: Boot;
  readonly files: Readonly<Record<string, string | null>>;
}

export function shiftsBetween(before: Booted, after: Booted): BootShift[] {
  const names = new Set([...after.boot.files, ...before.boot.files].filter(isTried).map((file) => file.name));
  return [...names].flatMap((name) => {
    const [old, next] = [before, after].map(({ boot, files }) => {
      const file = boot.files.find((each) => each.name === name);
      const titles = file ? sectionsLostIn(file, files[name]).map((section) => section.title) : [];
      return { status: file?.status ?? 'missing', survival: file?.survival ?? 0, titles };
    });
    if (
      !old ||
      !next ||
      (old.status === next.status &&
        percent(old.survival) === percent(next.survival) &&
        String(old.titles) === String(next.titles))
    )
      return [];
    const lost = next.titles.filter((title) => !old.titles.includes(title));
    return [
      { name, before: old, after: next, lost, regained: old.titles.filter((title) => !next.titles.includes(title)) },
    ];
  });
}
