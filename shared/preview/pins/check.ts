import { assertDefined, StewardError } from '../../base/errors.ts';
import { memoize, memoizeWeak } from '../../base/memoize.ts';
import { SESSION_LABELS, type SessionKind } from '../../base/sessions.ts';
import { formatList } from '../../base/text/format.ts';
import type { TextRange } from '../../base/text/lines.ts';
import { stripLineMarker } from '../../base/text/markdown.ts';
import { replaceRawBytes } from '../../base/text/raw-bytes.ts';
import { findBootFile, type Boot } from '../../runtimes/common/boot/boot.ts';
import { RUNTIME_ROOTS } from '../../runtimes/common/boot/host.ts';
import { explainUnknownFile } from '../../runtimes/common/boot/unknown-files.ts';
import { formatProfileTitle, getProfileWarnings } from '../../runtimes/runtimes.ts';
import { formatPin, type Pin } from '../../sync/fleet/pin.ts';
import { bootForecast, buildForecast, type Forecast, type ForecastOptions } from '../boot/forecast.ts';
import type { BootInput } from '../boot/input.ts';
import { isMidPrompt } from '../trace/cost.ts';
import { normalizePhrase } from '../trace/find.ts';
import { byArrival, getDecodedText, getRangeOutcome, type PassageOutcome } from '../trace/outcome.ts';
import { diffPinContext } from './context.ts';
import { findPinPassages, groupPinPassages, type PinPassage } from './locate.ts';

export interface PinState {
  readonly pin: Pin;
  /**
   * `holds`: the pinned text loads. `waits`: it loads after the agent has made a requested edit. `changed`: it loads, but
   * the agent has changed it or the lines around it, and that change is undecided. `unknown`: it cannot be checked.
   */
  readonly status: 'holds' | 'waits' | 'changed' | 'unknown' | 'cut' | 'gone';
  /** The workspace file that now contains its text. */
  readonly file: string | undefined;
  readonly reason: string;
  /** The pin passes, but its reason is worth showing: its text has moved, or the runtime's profile is not verified. */
  readonly hasNote?: boolean;
  /** The text loads, but in the middle of a long prompt. */
  readonly isInMiddle: boolean;
}

export const PIN_LABELS: Record<PinState['status'], string> = {
  holds: 'Loads',
  waits: 'Pending',
  changed: 'Changed',
  unknown: 'Unknown',
  cut: 'Cut',
  gone: 'Gone',
};

export const isPinBroken = ({ status }: PinState): boolean => status === 'cut' || status === 'gone';

/** The workspace file that a pin names. A coding agent's file may be named without its root. */
export const findPinnedFile = ({ source }: Forecast, file: string): string | undefined =>
  [file, ...RUNTIME_ROOTS.toReversed().map((root) => `${root}/${file}`)].find((name) =>
    Object.hasOwn(source.files, name),
  );

export const createNoSuchFileError = (agent: string, file: string): StewardError =>
  new StewardError('missing', `${agent} has no file called ${file}.`, `\`steward preview ${agent}\` lists its files.`);

function getPassageOutcome(forecast: Forecast, boot: Boot, file: string, passage: PinPassage): PassageOutcome {
  const outcomes = passage.map((range) => getRangeOutcome(forecast, boot, file, range)).toSorted(byArrival);
  // Ignore removed comments inside a section: they were never meant for the agent.
  const [best, worst] = [assertDefined(outcomes[0]), outcomes.findLast((outcome) => outcome.arrival !== 'removed')];
  if (worst?.arrival !== 'cut' || best.arrival === 'cut') return worst ?? best;
  return { arrival: 'part', reason: worst.reason.replace(/^It is/, 'Part of it is') };
}

const getNormalizedApprovedTexts = memoizeWeak(({ approved = {}, block }: Forecast) => [
  normalizePhrase(block?.text ?? ''),
  ...Object.values(approved).map((text) => normalizePhrase(replaceRawBytes(text))),
]);

/** Whether a line is in any approved file, or in the boot block, which is built from approved files. */
function isApprovedLine(forecast: Forecast, text: string, line: TextRange | undefined): boolean {
  const lineText = text.slice(line?.from, line?.to);
  // The line usually matches exactly, which avoids normalizing every file.
  if (Object.values(forecast.approved ?? {}).some((approved) => approved.includes(lineText))) return true;
  const words = normalizePhrase(stripLineMarker(lineText));
  return getNormalizedApprovedTexts(forecast).some((approved) => approved.includes(words));
}

/** The lines around a pin that differ between the workspace file and the approved file. */
export const listChangedPinLines = (forecast: Forecast, pin: Pin, file: string): string[] =>
  forecast.approved && !forecast.readOnly.includes(file)
    ? diffPinContext(pin, replaceRawBytes(forecast.approved[file] ?? ''), getDecodedText(forecast, file))
    : [];

/** Why a pin that seems to load might not really load. */
function explainUncertainLoad({ hasBrokenConfig, withheld, staleReason }: Forecast, file: string): string | undefined {
  if (hasBrokenConfig) return 'Its runtime’s config is broken, so the limits are unknown';
  return withheld?.includes(file)
    ? `${file} contains a secret, and its machine has not sent the current text`
    : staleReason;
}

/** Why a pin whose text was not found might still be there. */
function explainUncertainAbsence(
  { source, approved = {} }: Forecast,
  main: Boot,
  pin: Pin,
  pinnedFile: string | undefined,
): string | undefined {
  const movedTo = Object.keys(source.skipReasons).filter(
    (file) => findPinPassages(pin, approved[file] ?? '').length > 0,
  );
  const reason = [pinnedFile ?? pin.file, ...movedTo].map((file) => explainUnknownFile(source, file)).find(Boolean);
  const isUnread =
    pinnedFile !== undefined && (source.files[pinnedFile] === null || findBootFile(main, pinnedFile)?.withheld);
  return reason ?? (isUnread ? `Steward does not have the text of ${pinnedFile}` : undefined);
}

function checkPinInFile(
  forecast: Forecast,
  getBoot: (session: SessionKind) => Boot,
  pin: Pin,
  file: string,
): PinState | undefined {
  const text = getDecodedText(forecast, file);
  const passages = groupPinPassages(pin, text);
  if (passages.length === 0) return undefined;
  const isInPlace = file === findPinnedFile(forecast, pin.file);
  const isApproved =
    forecast.readOnly.includes(file) || passages.every(([first]) => isApprovedLine(forecast, text, first?.[0]));
  // An agent's note that only quotes the pinned text does not count as that text.
  if (!isInPlace && !isApproved) return undefined;
  const { profile } = forecast;
  const unknownSession = `Steward does not know this session kind for ${formatProfileTitle(profile)}`;
  const failures = pin.sessions.flatMap((session) => {
    if (!profile.sessions.includes(session)) return { session, arrival: 'cut', reason: unknownSession };
    const getOutcome = (copy: PinPassage): PassageOutcome => getPassageOutcome(forecast, getBoot(session), file, copy);
    const outcomes = passages.map((copies) => assertDefined(copies.map(getOutcome).toSorted(byArrival)[0]));
    const worst = assertDefined(outcomes.toSorted(byArrival).at(-1));
    return worst.arrival === 'whole' ? [] : { session, ...worst };
  });
  const moveNote = isInPlace ? '' : `It has moved to ${file}.`;
  const isChanged = listChangedPinLines(forecast, pin, file).length > 0;
  const changeNote = `The agent has changed ${pin.text === undefined ? 'the section' : 'the line or the lines around it'}, and that is not approved.`;

  const formatSessions = (some: readonly SessionKind[]): string =>
    formatList(some.map((session) => SESSION_LABELS[session].toLowerCase()));
  const explain = (reason: string): string =>
    [moveNote, reason, isChanged && changeNote, ...getProfileWarnings(profile)].filter(Boolean).join(' ');
  const cut = failures.filter(({ arrival }) => arrival !== 'unknown');
  const worst = cut.length > 0 ? cut : failures;
  if (worst[0]) {
    const reason = explain(`${worst[0].reason} (${formatSessions(worst.map(({ session }) => session))}).`);
    return { pin, status: cut.length > 0 ? 'cut' : 'unknown', file, reason, isInMiddle: false };
  }
  const uncertainty = explainUncertainLoad(forecast, file);
  if (uncertainty) return { pin, status: 'unknown', file, reason: explain(`${uncertainty}.`), isInMiddle: false };
  const { from, to } = assertDefined(passages[0]?.[0]?.[0]);
  const isInMiddle = isMidPrompt(getBoot(assertDefined(pin.sessions[0])), text.slice(from, to));
  const basic = `It loads in full (${formatSessions(pin.sessions)}).`;
  if (isChanged) return { pin, status: 'changed', file, reason: explain(''), isInMiddle };
  return { pin, status: 'holds', file, reason: explain(basic), hasNote: explain(basic) !== basic, isInMiddle };
}

/** A pin follows its text when that moves: within its file, or to any other file that Steward has read. */
export function checkForecastPins(forecast: Forecast, pins: readonly Pin[]): PinState[] {
  const getBoot = memoize((session: SessionKind) => bootForecast(forecast, session));
  return pins.map((pin) => {
    const pinnedFile = findPinnedFile(forecast, pin.file);
    const inPlace = pinnedFile === undefined ? undefined : checkPinInFile(forecast, getBoot, pin, pinnedFile);
    if (inPlace) return inPlace;
    const elsewhere = Object.keys(forecast.source.files).flatMap(
      (file) => checkPinInFile(forecast, getBoot, pin, file) ?? [],
    );
    const moved = elsewhere.find((state) => !isPinBroken(state));
    if (moved) return moved;
    const uncertainty = explainUncertainAbsence(forecast, getBoot('main'), pin, pinnedFile);
    if (uncertainty) return { pin, status: 'unknown', file: pinnedFile, reason: `${uncertainty}.`, isInMiddle: false };
    const reason = `Its text is gone: it is not in ${pin.file} or in any other file that loads.`;
    return elsewhere[0] ?? { pin, status: 'gone', file: undefined, reason, isInMiddle: false };
  });
}

export const getPins = (bootInput: BootInput): readonly Pin[] =>
  bootInput.kind === 'agent' ? bootInput.syncState.config.pins : [];

/** Checks the text as it will be after the requested edits. Otherwise a cut pin would stop the deployment that requests its fix. */
export function checkPins(bootInput: BootInput, options: ForecastOptions = {}, pins = getPins(bootInput)): PinState[] {
  if (pins.length === 0) return [];
  const forecastWith = (more: ForecastOptions): Forecast => buildForecast(bootInput, { ...options, ...more });
  const intended = forecastWith({ editsMade: true });
  const states = checkForecastPins(intended, pins);
  const statesOnDisk = intended.requested.length > 0 ? checkForecastPins(forecastWith({ editsMade: false }), pins) : [];
  const isGone = ({ status }: PinState): boolean => status === 'gone';
  const approvedStates = states.some(isGone) ? checkForecastPins(forecastWith({ approvedOnly: true }), pins) : [];
  return states.map((state, index) => {
    const hint = 'Its text is gone: the agent has changed or removed it. That change is in the inbox.';
    if (isGone(state) && !isGone(approvedStates[index] ?? state)) return { ...state, reason: hint };
    const isWaiting = state.status === 'holds' && isPinBroken(statesOnDisk[index] ?? state);
    const reason = `It loads only after the agent has made your requested edit to ${formatList(intended.requested)}.`;
    return isWaiting ? { ...state, status: 'waits', reason } : state;
  });
}

export const describePinProblem = (agent: string, { pin, status, reason }: PinState): string =>
  `${agent}’s pin of ${formatPin(pin)} in ${pin.file} ${status === 'unknown' ? 'cannot be checked' : 'does not load'}. ${reason}`;
