// Compares the boots of one workspace on two versions of its runtime.
import { pickByKey, type Files } from '../../base/paths/files.ts';
import type { SessionKind } from '../../base/sessions.ts';
import { isBlank } from '../../base/text/lines.ts';
import { isAttempted, type Boot } from '../../runtimes/common/boot/boot.ts';
import {
  getLineCoverage,
  normalizeCrEndings,
  splitIntoSections,
  UNTITLED_SECTION,
} from '../../runtimes/common/boot/coverage.ts';
import { formatRuntimeSpec, getProfile, type RuntimeSpec } from '../../runtimes/runtimes.ts';
import { bootForecast, buildForecast, type Forecast, type ForecastOptions } from '../boot/forecast.ts';
import type { BootInput } from '../boot/input.ts';
import { checkForecastPins, getPins, type PinState } from '../pins/check.ts';

export interface UpgradeSide {
  readonly forecast: Forecast;
  readonly boot: Boot;
  readonly pins: readonly PinState[];
}

/** A section with lines that load on only one of the two versions. */
export interface UpgradeSection {
  readonly file: string;
  readonly title: string;
  readonly lines: number;
  /** On the new version, nothing of a lost section loads, or all of a gained section does. */
  readonly whole: boolean;
}

export interface UpgradePreview {
  readonly before: UpgradeSide;
  readonly after: UpgradeSide;
  /** What the runtime's own migration does to the files. */
  readonly steps: readonly string[];
  readonly lost: readonly UpgradeSection[];
  readonly gained: readonly UpgradeSection[];
}

interface LoadedSection {
  readonly file: string;
  readonly title: string;
  readonly lines: readonly string[];
  readonly isComplete: boolean;
}

/** The lines that load unchanged, by section. A migration moves lines between files, so a line is identified by its heading. */
function listLoadedSections({ forecast, boot }: UpgradeSide): LoadedSection[] {
  return boot.files
    .filter((file) => !file.withheld && isAttempted(file))
    .flatMap((file) => {
      const text = normalizeCrEndings(forecast.source.files[file.name] ?? '');
      const coverage = getLineCoverage(text, text, file);
      return splitIntoSections(text).map(({ title, lines }) => {
        const contentLines = lines
          .filter((line) => !line.isHeading && !isBlank(line.text))
          .map((line) => ({ line: line.text.trim(), fate: coverage[line.at]?.fate ?? 'kept' }));
        return {
          file: file.name,
          title,
          lines: contentLines.flatMap(({ line, fate }) => (fate === 'kept' ? line : [])),
          isComplete: contentLines.every(({ fate }) => fate === 'kept' || fate === 'removed'),
        };
      });
    });
}

/** `isWhole` receives the number of a section's lines that load only on this side. */
function diffSections(
  side: readonly LoadedSection[],
  other: readonly LoadedSection[],
  isWhole: (section: LoadedSection, missing: number) => boolean,
): UpgradeSection[] {
  const keys = new Set(other.flatMap(({ title, lines }) => lines.map((line) => `${title}\n${line}`)));
  const allLines = new Set(other.flatMap(({ lines }) => lines));
  const titles = new Set(other.map(({ title }) => title));
  return side.flatMap((section) => {
    const { file, title, lines } = section;
    // A migration may put text under a new heading.
    const isRetitled = title === UNTITLED_SECTION || !titles.has(title);
    const missing = lines.filter((line) => !(isRetitled ? allLines.has(line) : keys.has(`${title}\n${line}`))).length;
    return missing > 0 ? { file, title, lines: missing, whole: isWhole(section, missing) } : [];
  });
}

function applyMigration(forecast: Forecast, from: string): { forecast: Forecast; steps: readonly string[] } {
  const { source, profile } = forecast;
  const texts: Files = Object.fromEntries(
    Object.entries(source.files).flatMap(([name, text]) => (text === null ? [] : [[name, text]])),
  );
  const unread = pickByKey(source.files, (name) => !(name in texts));
  const migration = profile.upgrade?.(texts, from, Object.keys(unread));
  const files = { ...unread, ...(migration?.files ?? texts) };
  const staleReason = forecast.staleReason ?? migration?.doubt;
  return { forecast: { ...forecast, source: { ...source, files }, staleReason }, steps: migration?.steps ?? [] };
}

export interface UpgradeOptions extends Pick<ForecastOptions, 'limits' | 'settings' | 'at'> {
  readonly from: RuntimeSpec;
  readonly to: RuntimeSpec;
  readonly session: SessionKind;
  /** False to see the new version before its migration has been run. */
  readonly migrate: boolean;
}

export function previewUpgrade(
  bootInput: BootInput,
  { from, to, session, migrate, ...overrides }: UpgradeOptions,
): UpgradePreview {
  const buildSide = (forecast: Forecast): UpgradeSide => ({
    forecast,
    boot: bootForecast(forecast, session),
    pins: checkForecastPins(forecast, getPins(bootInput)),
  });
  const { version } = getProfile(from);
  const forecastOn = (runtime: RuntimeSpec, approvedOnly = false): Forecast =>
    buildForecast(bootInput, { ...overrides, runtime, editsMade: true, approvedOnly });
  const next = forecastOn(to);
  const { forecast, steps } = applyMigration(next, version);
  // If the machine has already migrated, the migration is among the agent's undecided changes. Leave those out of "before".
  const hasMigrated = applyMigration(forecastOn(to, true), version).steps.length > steps.length;

  const [before, after] = [buildSide(forecastOn(from, hasMigrated)), buildSide(migrate ? forecast : next)];
  const [oldSections, newSections] = [listLoadedSections(before), listLoadedSections(after)];
  const lost = diffSections(oldSections, newSections, ({ lines }, missing) => missing === lines.length);
  const gained = diffSections(newSections, oldSections, ({ isComplete }) => isComplete);
  return { before, after, steps, lost, gained };
}

/** Defined if the machine reports a different version from the one in steward.yaml. */
export function getVersionChange(bootInput: BootInput): { from: string; to: string } | undefined {
  const declared = bootInput.kind === 'agent' ? bootInput.syncState.config.runtime : undefined;
  if (typeof declared !== 'string' || !declared.includes('@')) return undefined;
  const [from, to] = [formatRuntimeSpec(getProfile(declared)), formatRuntimeSpec(getProfile(bootInput.runtime))];
  return from === to ? undefined : { from, to };
}
