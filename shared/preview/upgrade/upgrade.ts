// Compares the boots of one workspace on two versions of its runtime.
import { pickFiles, type Files } from '../../base/paths/paths.ts';
import { isBlank } from '../../base/text/lines.ts';
import { isTried, type Boot, type Migration } from '../../runtimes/common/boot/boot.ts';
import type { Session } from '../../base/sessions.ts';
import { inLines, lineFates, sectionsIn, UNTITLED } from '../../runtimes/common/boot/coverage.ts';
import { profileFor, specOf, type Spec } from '../../runtimes/runtimes.ts';
import { bootOf, forecastOf, type Forecast, type ForecastOptions } from '../boot/forecast.ts';
import type { Subject } from '../boot/subject.ts';
import { pinsOf, pinStatesIn, type PinState } from '../pins/check.ts';

export interface Side {
  readonly forecast: Forecast;
  readonly boot: Boot;
  readonly pins: readonly PinState[];
}

/** A section with lines that load on only one of the two versions. */
export interface Section {
  readonly file: string;
  readonly title: string;
  readonly lines: number;
  /** On the new version, nothing of a lost section loads, or all of a gained section does. */
  readonly whole: boolean;
}

export interface Upgrade {
  readonly before: Side;
  readonly after: Side;
  /** What the runtime's own migration does to the files. */
  readonly steps: readonly string[];
  readonly lost: readonly Section[];
  readonly gained: readonly Section[];
}

interface Arrived {
  readonly file: string;
  readonly title: string;
  readonly lines: readonly string[];
  readonly isComplete: boolean;
}

/** The lines that load unchanged, by section. A migration moves lines between files, so they are identified by their heading. */
function arrivedIn({ forecast, boot }: Side): Arrived[] {
  return boot.files
    .filter((file) => !file.withheld && isTried(file))
    .flatMap((file) => {
      const text = inLines(forecast.source.files[file.name] ?? '');
      const fates = lineFates(text, text, file);
      return sectionsIn(text).map(({ title, lines }) => {
        const written = lines
          .filter((line) => !line.isHeading && !isBlank(line.text))
          .map((line) => ({ line: line.text.trim(), fate: fates[line.at]?.fate ?? 'kept' }));
        return {
          file: file.name,
          title,
          lines: written.flatMap(({ line, fate }) => (fate === 'kept' ? line : [])),
          isComplete: written.every(({ fate }) => fate === 'kept' || fate === 'removed'),
        };
      });
    });
}

/** `isWhole` receives the number of a section's lines that load only on this side. */
function onlyIn(
  side: readonly Arrived[],
  other: readonly Arrived[],
  isWhole: (section: Arrived, missing: number) => boolean,
): Section[] {
  const titled = new Set(other.flatMap(({ title, lines }) => lines.map((line) => `${title}\n${line}`)));
  const anywhere = new Set(other.flatMap(({ lines }) => lines));
  const titles = new Set(other.map(({ title }) => title));
  return side.flatMap((section) => {
    const { file, title, lines } = section;
    // A migration may put text under a new heading.
    const isRetitled = title === UNTITLED || !titles.has(title);
    const missing = lines.filter((line) => !(isRetitled ? anywhere.has(line) : titled.has(`${title}\n${line}`))).length;
    return missing > 0 ? { file, title, lines: missing, whole: isWhole(section, missing) } : [];
  });
}

function migrated(forecast: Forecast, from: string): { forecast: Forecast; steps: readonly string[] } {
  const { source, profile } = forecast;
  const texts: Files = Object.fromEntries(
    Object.entries(source.files).flatMap(([name, text]) => (text === null ? [] : [[name, text]])),
  );
  const unread = pickFiles(source.files, (name) => !(name in texts));
  const { files, steps, doubt }: Migration = profile.upgrade?.(texts, from, Object.keys(unread)) ?? {
    files: texts,
    steps: [],
  };
  return {
    forecast: {
      ...forecast,
      source: { ...source, files: { ...unread, ...files } },
      unheard: forecast.unheard ?? doubt,
    },
    steps,
  };
}

export interface UpgradeOptions extends Pick<ForecastOptions, 'limits' | 'settings' | 'at'> {
  readonly from: Spec;
  readonly to: Spec;
  readonly session: Session;
  /** False to see the new version before its migration has been run. */
  readonly migrate: boolean;
}

export function upgradeOf(subject: Subject, { from, to, session, migrate, ...supposed }: UpgradeOptions): Upgrade {
  const sideOf = (forecast: Forecast): Side => ({
    forecast,
    boot: bootOf(forecast, session),
    pins: pinStatesIn(forecast, pinsOf(subject)),
  });
  const { version } = profileFor(from);
  const on = (runtime: Spec, approvedOnly = false): Forecast =>
    forecastOf(subject, { ...supposed, runtime, owedMade: true, approvedOnly });
  const next = on(to);
  const { forecast, steps } = migrated(next, version);
  // If the machine has already migrated, the migration is among the agent's undecided changes. Leave those out of "before".
  const hasMigrated = migrated(on(to, true), version).steps.length > steps.length;

  const [before, after] = [sideOf(on(from, hasMigrated)), sideOf(migrate ? forecast : next)];
  const [had, has] = [arrivedIn(before), arrivedIn(after)];
  return {
    before,
    after,
    steps,
    lost: onlyIn(had, has, ({ lines }, missing) => missing === lines.length),
    gained: onlyIn(has, had, ({ isComplete }) => isComplete),
  };
}

/** Defined if the machine reports a different version from the one in steward.yaml. */
export function versionChangeOf(subject: Subject): { from: string; to: string } | undefined {
  const declared = subject.kind === 'agent' ? subject.standing.config.runtime : undefined;
  if (typeof declared !== 'string' || !declared.includes('@')) return undefined;
  const [from, to] = [specOf(profileFor(declared)), specOf(profileFor(subject.runtime))];
  return from === to ? undefined : { from, to };
}
