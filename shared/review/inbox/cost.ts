// Measures what changes cost at boot, by comparing a session's prompt with them accepted and with them rejected.
import { groupBy } from '../../base/collections.ts';
import { withEdits } from '../../base/paths/files.ts';
import type { SessionKind } from '../../base/sessions.ts';
import { getLineNumber, isBlank, splitBom, splitLineTexts } from '../../base/text/lines.ts';
import { estimateTokens } from '../../base/text/tokens.ts';
import { compareWording } from '../../base/text/wording.ts';
import { bootForecast, buildForecast, type Forecast } from '../../preview/boot/forecast.ts';
import type { AgentBootInput } from '../../preview/boot/input.ts';
import { findPinnedFile } from '../../preview/pins/check.ts';
import { findPinPassages } from '../../preview/pins/locate.ts';
import {
  findBootFile,
  isAttempted,
  isCutOrDropped,
  type Boot,
  type BootFile,
  type SizeUnit,
} from '../../runtimes/common/boot/boot.ts';
import { getLineCoverage } from '../../runtimes/common/boot/coverage.ts';
import { getGuardedFiles } from '../../sync/protocol/guard.ts';
import { withEffects } from '../../sync/steward/decision.ts';
import { decideLayer } from './decide.ts';
import { getIncomingRows, type InboxItem } from './inbox.ts';

/** The agent's state after a decision. If the changes are another agent's, only the effect on shared files counts. */
export function simulateDecision(
  input: AgentBootInput,
  items: readonly InboxItem[],
  action: 'accept' | 'reject',
): AgentBootInput {
  const decidable = items.filter(({ change }) => change.heldBecause !== 'block');
  return [...groupBy(decidable, (item) => item.layer)].reduce((now, [layer, own]) => {
    const { fleet, syncState } = now;
    const { edits, effects } = decideLayer(layer, own, fleet, { action });
    const isOwn = own[0]?.change.agent === syncState.name;
    return {
      ...now,
      fleet: { ...fleet, files: withEdits(fleet.files, edits) },
      syncState: isOwn ? { ...syncState, pendingEffects: withEffects(syncState.pendingEffects, effects) } : syncState,
    };
  }, input);
}

export interface BootLine {
  readonly path: string;
  readonly line: number;
  readonly text: string;
  readonly pinned: boolean;
}

export interface ChangeCost {
  /** The main session, unless only another kind loads the changed files. */
  readonly session: SessionKind;
  readonly unit: SizeUnit;
  /** How much the prompt grows at every start. At a size limit it does not grow, because other text is cut instead. */
  readonly tokens: number;
  /** The changed files as they boot with the changes, and how much each one grows. */
  readonly files: readonly (BootFile & { readonly delta: number })[];
  /** The lines that reach the prompt only without the changes, and those that reach it only with them, in any wording. */
  readonly pushedOut: readonly BootLine[];
  readonly broughtBack: readonly BootLine[];
  /** How many other lines with new words are cut from the prompt. */
  readonly cut: number;
}

interface BootOutcome {
  readonly forecast: Forecast;
  readonly boot: Boot;
  /** The lines that are cut, in whole or in part. */
  readonly lost: readonly BootLine[];
  /** The same for a line on both sides of the comparison, even if the changes reword it. */
  readonly identify: (path: string, text: string) => string;
}

const getLineKey = (path: string, text: string): string => `${path}\n${text}`;

/** Maps the key of each reworded line to its old text. */
function mapOldWordings(items: readonly InboxItem[]): Map<string, string> {
  const oldWordings = new Map<string, string>();
  for (const { layer, rows } of items) {
    for (const { text, replaces } of getIncomingRows(rows)) {
      const [lines, oldLines] = [text.split('\n'), replaces?.text.split('\n')];
      if (lines.length !== oldLines?.length) continue;
      lines.forEach((line, at) => oldWordings.set(getLineKey(layer.path, line), oldLines[at] ?? line));
    }
  }
  return oldWordings;
}

/** A requested edit is in the boot block only until the agent makes it, so it does not count towards the cost. */
function withoutRequests(input: AgentBootInput): AgentBootInput {
  const { syncState } = input;
  const { machine } = syncState.expected;
  const writable = getGuardedFiles(syncState.expected).filter((path) => machine?.guard?.[path] !== 'dropped');
  const guard = { ...machine?.guard, ...Object.fromEntries(writable.map((path) => [path, 'unwritten' as const])) };
  const expected = { ...syncState.expected, machine: machine && { ...machine, guard } };
  return { ...input, syncState: { ...syncState, expected } };
}

const forecastDecision = (input: AgentBootInput, items: readonly InboxItem[], action: 'accept' | 'reject'): Forecast =>
  buildForecast(withoutRequests(simulateDecision(input, items, action)), { editsMade: true });

function chooseSession(forecasts: readonly Forecast[], paths: ReadonlySet<string>): SessionKind {
  const loadsAny = (kind: SessionKind): boolean =>
    forecasts.some((each) => bootForecast(each, kind).files.some((file) => paths.has(file.name) && isAttempted(file)));
  return forecasts[0]?.profile.sessions.find(loadsAny) ?? 'main';
}

function simulateBoot(
  input: AgentBootInput,
  forecast: Forecast,
  session: SessionKind,
  oldWordings?: ReadonlyMap<string, string>,
): BootOutcome {
  const boot = bootForecast(forecast, session);
  const lost = boot.files.filter(isCutOrDropped).flatMap((file) => {
    const source = forecast.source.files[file.name] ?? '';
    const coverage = getLineCoverage(source, source, file);
    const pins = input.syncState.config.pins.filter((pin) => findPinnedFile(forecast, pin.file) === file.name);
    const pinned = new Set(
      pins.flatMap((pin) => findPinPassages(pin, source).flat()).map(({ from }) => getLineNumber(source, from)),
    );
    return splitLineTexts(source).flatMap((text, at): BootLine[] =>
      isBlank(text) || ['kept', 'removed'].includes(coverage[at]?.fate ?? 'kept')
        ? []
        : [{ path: file.name, line: at + 1, text, pinned: pinned.has(at + 1) }],
    );
  });
  const identify = (path: string, text: string): string =>
    getLineKey(path, oldWordings?.get(getLineKey(path, text)) ?? text);
  return { forecast, boot, lost, identify };
}

/** The lines that are cut in `side`, but reach the prompt in `other`. */
function findLinesLostOnlyHere(side: BootOutcome, other: BootOutcome): BootLine[] {
  const loadedCounts = new Map<string, number>();
  const tally = (key: string, by: number): number => {
    const count = (loadedCounts.get(key) ?? 0) + by;
    loadedCounts.set(key, count);
    return count;
  };
  const tallyLoaded = ({ boot, forecast, lost, identify }: BootOutcome, by: number): void => {
    for (const { name } of boot.files.filter(isAttempted))
      for (const text of splitLineTexts(forecast.source.files[name] ?? '')) tally(identify(name, text), by);
    for (const { path, text } of lost) tally(identify(path, text), -by);
  };
  tallyLoaded(other, 1);
  tallyLoaded(side, -1);
  return side.lost.filter(({ path, text }) => tally(side.identify(path, text), -1) >= 0);
}

/** A line that has only moved, or that differs only in punctuation or spacing, is not new. */
function countNewLines(
  lines: readonly BootLine[],
  items: readonly InboxItem[],
  oldWordings: ReadonlyMap<string, string>,
): number {
  const collectKeys = (side: 'added' | 'removed'): Set<string> =>
    new Set(items.flatMap(({ change, layer }) => change[side].map((text) => getLineKey(layer.path, text))));
  const [added, removed] = [collectKeys('added'), collectKeys('removed')];
  return lines.filter(({ path, text }) => {
    const key = getLineKey(path, text);
    if (!added.has(key) || removed.has(key)) return false;
    const old = oldWordings.get(key);
    return old === undefined || ['words', 'numbers'].includes(compareWording([old], [text]).difference);
  }).length;
}

export interface BootComparison {
  readonly cost: ChangeCost;
  /** A file as it boots with the changes accepted: its lines, and those of them that are cut. */
  getBootedFile(this: void, path: string): { lines: string[]; lost: BootLine[] };
}

/** All `items` must belong to one agent, and `input` must include the text of their files. */
export function compareBoots(input: AgentBootInput, items: readonly InboxItem[]): BootComparison {
  const paths = new Set(items.flatMap(({ layer, change }) => [layer.path, change.renamedFrom ?? layer.path]));
  const forecasts = [forecastDecision(input, items, 'accept'), forecastDecision(input, items, 'reject')] as const;
  const session = chooseSession(forecasts, paths);
  const oldWordings = mapOldWordings(items);
  const accepted = simulateBoot(input, forecasts[0], session, oldWordings);
  const rejected = simulateBoot(input, forecasts[1], session);
  const pushedOut = new Set(findLinesLostOnlyHere(accepted, rejected));
  const cost = {
    session,
    unit: accepted.forecast.profile.unit,
    tokens: estimateTokens(accepted.boot.prompt) - estimateTokens(rejected.boot.prompt),
    files: accepted.boot.files
      .filter(({ name }) => paths.has(name))
      .map((file) => ({
        ...file,
        injected: null,
        delta: file.sourceSize - (findBootFile(rejected.boot, file.name)?.sourceSize ?? 0),
      })),
    pushedOut: [...pushedOut],
    broughtBack: findLinesLostOnlyHere(rejected, accepted),
    cut: countNewLines(
      accepted.lost.filter((line) => !pushedOut.has(line)),
      items,
      oldWordings,
    ),
  };
  return {
    cost,
    getBootedFile: (path) => ({
      lines: splitLineTexts(splitBom(accepted.forecast.source.files[path] ?? '')[1]),
      lost: accepted.lost.filter((line) => line.path === path),
    }),
  };
}
