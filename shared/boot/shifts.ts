import { percent } from '../text/wording.ts';
import { fileIn, isTried, type Boot, type BootStatus } from './boot.ts';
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

function standingIn({ boot, files }: Booted, name: string): [standing: BootShift['before'], losing: string[]] {
  const file = fileIn(boot, name);
  if (!file) return [{ status: 'missing', survival: 0 }, []];
  return [
    { status: file.status, survival: file.survival },
    sectionsLostIn(file, files[name]).map(({ title }) => title),
  ];
}

function onlyIn(titles: readonly string[], others: readonly string[]): string[] {
  const known = new Set(others);
  return titles.filter((title) => !known.has(title));
}

export function shiftsBetween(old: Booted, next: Booted): BootShift[] {
  const names = new Set([...next.boot.files, ...old.boot.files].filter(isTried).map((file) => file.name));
  return [...names].flatMap((name) => {
    const [before, wereLosing] = standingIn(old, name);
    const [after, areLosing] = standingIn(next, name);
    const isSame =
      before.status === after.status &&
      percent(before.survival) === percent(after.survival) &&
      String(wereLosing) === String(areLosing);
    if (isSame) return [];
    return { name, before, after, lost: onlyIn(areLosing, wereLosing), regained: onlyIn(wereLosing, areLosing) };
  });
}
