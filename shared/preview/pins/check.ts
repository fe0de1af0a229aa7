import { StewardError, sure } from '../../base/errors.ts';
import { memoised, oncePer } from '../../base/memoize.ts';
import type { Range } from '../../base/text/lines.ts';
import { unmarked } from '../../base/text/markdown.ts';
import { asDecoded } from '../../base/text/raw-bytes.ts';
import { listed } from '../../base/text/wording.ts';
import { fileIn, type Boot } from '../../runtimes/common/boot/boot.ts';
import { SESSION_NAMES, type Session } from '../../base/sessions.ts';
import { ROOTS } from '../../runtimes/common/boot/host.ts';
import { whyUnseen } from '../../runtimes/common/boot/unseen.ts';
import { doubtOf, titleOf } from '../../runtimes/runtimes.ts';
import { labelOf, type Pin } from '../../sync/fleet/pin.ts';
import { bootOf, forecastOf, type Forecast, type ForecastOptions } from '../boot/forecast.ts';
import type { Subject } from '../boot/subject.ts';
import { byArrival, fateOf, textIn, type Fate } from '../trace/arrival.ts';
import { isDeep } from '../trace/cost.ts';
import { folded } from '../trace/find.ts';
import { linesChangedAround } from './context.ts';
import { copiesOf, passagesOf, type Passage } from './locate.ts';

export interface PinState {
  readonly pin: Pin;
  /**
   * `waits`: it loads after the agent has made a requested edit. `changed`: it loads, but the agent has changed it or
   * the lines around it, and that change is undecided. `unknown`: it cannot be checked.
   */
  readonly status: 'holds' | 'waits' | 'changed' | 'unknown' | 'cut' | 'gone';
  /** The workspace file that now contains its text. */
  readonly file: string | undefined;
  readonly reason: string;
  /** It passes, but its reason is worth showing: it has moved, or the result depends on unverified rules. */
  readonly remarkable?: boolean;
  /** It loads, but in the middle of a long prompt. */
  readonly deep: boolean;
}

export const PIN_WORDS: Record<PinState['status'], string> = {
  holds: 'Holds',
  waits: 'Waits',
  changed: 'Changed',
  unknown: 'Unknown',
  cut: 'Cut',
  gone: 'Gone',
};

export const isBroken = ({ status }: PinState): boolean => status === 'cut' || status === 'gone';

/** The workspace file that a pin names. A coding agent's file may be named without its root. */
export const pinnedFile = ({ source }: Forecast, file: string): string | undefined =>
  [file, ...ROOTS.toReversed().map((root) => `${root}/${file}`)].find((name) => Object.hasOwn(source.files, name));

export const noSuchFile = (agent: string, file: string): StewardError =>
  new StewardError('missing', `${agent} has no file called ${file}.`, `\`steward preview ${agent}\` lists its files.`);

function fateOfPassage(forecast: Forecast, boot: Boot, file: string, passage: Passage): Fate {
  const fates = passage.map((range) => fateOf(forecast, boot, file, range)).toSorted(byArrival);
  // Ignore removed comments inside a section: they were never meant for the agent.
  const [best, worst] = [sure(fates[0]), fates.findLast((fate) => fate.arrival !== 'removed')];
  if (worst?.arrival !== 'cut' || best.arrival === 'cut') return worst ?? best;
  return { arrival: 'part', reason: worst.reason.replace(/^It is/, 'Part of it is') };
}

const approvedTextsOf = oncePer(({ approved = {}, block }: Forecast) => [
  folded(block?.text ?? ''),
  ...Object.values(approved).map((text) => folded(asDecoded(text))),
]);

/** Whether a line is in any approved file, or in the boot block, which is built from approved files. */
function isApprovedIn(forecast: Forecast, text: string, line: Range | undefined): boolean {
  const written = text.slice(line?.from, line?.to);
  // The line usually matches exactly, which avoids normalizing every file.
  if (Object.values(forecast.approved ?? {}).some((approved) => approved.includes(written))) return true;
  const words = folded(unmarked(written));
  return approvedTextsOf(forecast).some((approved) => approved.includes(words));
}

/** The lines around a pin that differ between the workspace file and the approved file. */
export const linesChangedIn = (forecast: Forecast, pin: Pin, file: string): string[] =>
  forecast.approved && !forecast.readOnly.includes(file)
    ? linesChangedAround(pin, asDecoded(forecast.approved[file] ?? ''), textIn(forecast, file))
    : [];

/** Why a pin that seems to load might not. */
function doubtOver({ hasBrokenConfig, withheld, unheard }: Forecast, file: string): string | undefined {
  if (hasBrokenConfig) return 'Its runtime’s config is broken, so the limits are unknown';
  return withheld?.includes(file) ? `${file} holds a secret, and its machine has not sent its present text` : unheard;
}

/** Why a pin whose text was not found might still be there. */
function doubtAbout(
  { source, approved = {} }: Forecast,
  main: Boot,
  pin: Pin,
  own: string | undefined,
): string | undefined {
  const movedTo = Object.keys(source.oddities).filter((file) => passagesOf(pin, approved[file] ?? '').length > 0);
  const unseen = [own ?? pin.file, ...movedTo].map((file) => whyUnseen(source, file)).find(Boolean);
  const isUnread = own !== undefined && (source.files[own] === null || fileIn(main, own)?.withheld);
  return unseen ?? (isUnread ? `Steward does not have the text of ${own}` : undefined);
}

function stateIn(forecast: Forecast, boots: (session: Session) => Boot, pin: Pin, file: string): PinState | undefined {
  const text = textIn(forecast, file);
  const passages = copiesOf(pin, text);
  if (passages.length === 0) return undefined;
  const isInPlace = file === pinnedFile(forecast, pin.file);
  const isApproved =
    forecast.readOnly.includes(file) || passages.every(([first]) => isApprovedIn(forecast, text, first?.[0]));
  // An agent's note that only quotes a rule does not count as that rule.
  if (!isInPlace && !isApproved) return undefined;
  const failing = pin.sessions.flatMap((session) => {
    if (!forecast.profile.sessions.includes(session))
      return { session, arrival: 'cut', reason: `Steward knows no such session of ${titleOf(forecast.profile)}` };
    const fates = passages.map((copies) =>
      sure(copies.map((copy) => fateOfPassage(forecast, boots(session), file, copy)).toSorted(byArrival)[0]),
    );
    const worst = sure(fates.toSorted(byArrival).at(-1));
    return worst.arrival === 'whole' ? [] : { session, ...worst };
  });
  const moved = isInPlace ? '' : `It has moved to ${file}.`;
  const isChanged = linesChangedIn(forecast, pin, file).length > 0;
  const change = `The agent has changed ${pin.text === undefined ? 'the section' : 'the line, or what stands around it'}, and that is not approved.`;
  const sessions = (some: readonly Session[]): string =>
    listed(some.map((session) => SESSION_NAMES[session].toLowerCase()));
  const told = (reason: string): string =>
    [moved, reason, isChanged && change, ...doubtOf(forecast.profile)].filter(Boolean).join(' ');
  const cut = failing.filter(({ arrival }) => arrival !== 'unknown');
  const worst = cut.length > 0 ? cut : failing;
  if (worst[0]) {
    const reason = told(`${worst[0].reason} (${sessions(worst.map(({ session }) => session))}).`);
    return { pin, status: cut.length > 0 ? 'cut' : 'unknown', file, reason, deep: false };
  }
  const doubt = doubtOver(forecast, file);
  if (doubt) return { pin, status: 'unknown', file, reason: told(`${doubt}.`), deep: false };
  const { from, to } = sure(passages[0]?.[0]?.[0]);
  const deep = isDeep(boots(sure(pin.sessions[0])), text.slice(from, to));
  const plain = `It arrives whole (${sessions(pin.sessions)}).`;
  if (isChanged) return { pin, status: 'changed', file, reason: told(''), deep };
  return { pin, status: 'holds', file, reason: told(plain), remarkable: told(plain) !== plain, deep };
}

/** A pin follows its text when that moves: within its file, or to any other file that Steward has read. */
export function pinStatesIn(forecast: Forecast, pins: readonly Pin[]): PinState[] {
  const boots = memoised((session: Session) => bootOf(forecast, session));
  return pins.map((pin) => {
    const own = pinnedFile(forecast, pin.file);
    const inPlace = own === undefined ? undefined : stateIn(forecast, boots, pin, own);
    if (inPlace) return inPlace;
    const elsewhere = Object.keys(forecast.source.files).flatMap((file) => stateIn(forecast, boots, pin, file) ?? []);
    const moved = elsewhere.find((state) => !isBroken(state));
    if (moved) return moved;
    const doubt = doubtAbout(forecast, boots('main'), pin, own);
    if (doubt) return { pin, status: 'unknown', file: own, reason: `${doubt}.`, deep: false };
    const reason = `Its text is gone: it is not in ${pin.file}, nor in any other file that loads.`;
    return elsewhere[0] ?? { pin, status: 'gone', file: undefined, reason, deep: false };
  });
}

export const pinsOf = (subject: Subject): readonly Pin[] =>
  subject.kind === 'agent' ? subject.standing.config.pins : [];

/** Checks the text as it will be after the requested edits, because those must be deployed before the agent can make them. */
export function pinStates(subject: Subject, options: ForecastOptions = {}, pins = pinsOf(subject)): PinState[] {
  if (pins.length === 0) return [];
  const wanted = forecastOf(subject, { ...options, owedMade: true });
  const states = pinStatesIn(wanted, pins);
  const today = wanted.owed.length > 0 ? pinStatesIn(forecastOf(subject, { ...options, owedMade: false }), pins) : [];
  const isGone = ({ status }: PinState): boolean => status === 'gone';
  const approved = states.some(isGone)
    ? pinStatesIn(forecastOf(subject, { ...options, approvedOnly: true }), pins)
    : [];
  return states.map((state, index) => {
    if (isGone(state) && !isGone(approved[index] ?? state))
      return {
        ...state,
        reason: 'Its text is gone: the agent has changed or removed it. Reject that in the inbox to bring it back.',
      };
    const isWaiting = state.status === 'holds' && isBroken(today[index] ?? state);
    const reason = `It arrives once the agent has made your edit to ${listed(wanted.owed)}, and not until then.`;
    return isWaiting ? { ...state, status: 'waits', reason } : state;
  });
}

export const pinFault = (agent: string, { pin, status, reason }: PinState): string =>
  `${agent}’s pin of ${labelOf(pin)} in ${pin.file} ${status === 'unknown' ? 'cannot be checked' : 'does not hold'}. ${reason}`;
