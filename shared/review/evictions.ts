// Which changes are to blame for a pin that no longer holds.
import { isTried } from '../boot/boot.ts';
import { bootOf, carriedIn, forecastOf } from '../boot/forecast.ts';
import type { AgentSubject } from '../boot/subject.ts';
import { SHARED_FOLDER } from '../fleet/layout.ts';
import { isBroken, pinStatesIn, type PinState } from '../pins/check.ts';
import { passagesOf } from '../pins/locate.ts';
import type { Pin } from '../pins/pin.ts';
import { count } from '../text/wording.ts';
import { after } from './cost.ts';
import type { Evidence } from './flag.ts';
import type { Item } from './inbox.ts';

/** Each try is a boot. Beyond this many suspects, they share the blame untried. */
const MOST_TRIED = 60;

const grows = ({ change }: Item): boolean => change.added.join().length > change.removed.join().length;

function brokenIn(subject: AgentSubject, pins: readonly Pin[], approvedOnly: boolean): PinState[] {
  return pinStatesIn(forecastOf(subject, { owedMade: true, approvedOnly }), pins).filter(isBroken);
}

function evidenceOf(subject: AgentSubject, { change }: Item, { pin, status }: PinState, others: number): Evidence {
  const { name } = subject.standing;
  const what = `${change.agent === name ? 'this' : `${name}’s`} pinned ${pin.text === undefined ? 'section' : 'line'}`;
  const who = others > 0 ? `Together with ${count(others, 'other change')}, it` : 'It';
  return {
    flag: 'evicts-pin',
    reason: status === 'gone' ? `${who} changes or removes ${what}.` : `${who} pushes ${what} out of the boot.`,
    quote: [{ text: pin.text ?? pin.section ?? '', marked: false }],
    path: pin.file,
  };
}

/** The pins of one agent that hold on the approved text, against its own changes and anyone's to a shared file. */
export function evictionsIn(subject: AgentSubject, items: readonly Item[]): [Item, Evidence][] {
  const { name, config } = subject.standing;
  if (config.pins.length === 0 || items.length === 0) return [];
  const forecast = forecastOf(subject, { owedMade: true });
  const sessions = new Set(
    config.pins.flatMap((pin) => pin.sessions).filter((kind) => forecast.profile.sessions.includes(kind)),
  );
  const loaded = new Set(
    [...sessions].flatMap((kind) =>
      bootOf(forecast, kind)
        .files.filter(isTried)
        .map((file) => file.name),
    ),
  );
  const bears = (path: string): boolean =>
    loaded.has(path) ||
    config.pins.some(({ file }) => path.endsWith(file)) ||
    ['full', 'rules'].includes(carriedIn(forecast, path) ?? '');
  const pathHere = ({ change, layer }: Item): string | undefined =>
    change.agent === name
      ? (change.renamedFrom ?? change.path)
      : Object.keys(forecast.sources).find(
          (path) => layer.source.startsWith(SHARED_FOLDER) && forecast.sources[path] === layer.source,
        );
  const suspects = items.filter(
    (item) => (item.change.agent === name || item.change.shared) && bears(pathHere(item) ?? ''),
  );
  if (suspects.length === 0) return [];

  const already = new Set(brokenIn(subject, config.pins, true).map(({ pin }) => pin));
  const pins = config.pins.filter((pin) => !already.has(pin));
  const found: [Item, Evidence][] = [];

  // What is held, or goes into the boot block, has done no harm yet, so it is tried as if it were accepted.
  const isLive = (item: Item): boolean =>
    item.change.agent === name && !item.change.held && loaded.has(item.change.path);
  const broken = brokenIn(subject, pins, false);
  const standing = pins.filter((pin) => !broken.some((state) => state.pin === pin));
  for (const item of suspects.filter((each) => !isLive(each)).slice(0, MOST_TRIED)) {
    for (const state of brokenIn(after(subject, [item], 'accept'), standing, false))
      found.push([item, evidenceOf(subject, item, state, 0)]);
  }

  for (const state of broken) {
    const touches = ({ change }: Item): boolean =>
      change.kind !== 'edit' || passagesOf(state.pin, change.removed.join('\n')).length > 0;
    const own = suspects.filter(({ change }) => change.agent === name && !change.held);
    const likely = own.length > MOST_TRIED && state.status === 'gone' ? own.filter(touches) : own;
    const isBrokenBy = (item: Item): boolean =>
      brokenIn(after(subject, [item], 'accept'), [state.pin], true).length > 0;
    const alone = likely.length > MOST_TRIED ? [] : likely.filter(isBrokenBy);
    const growing = likely.filter((item) => state.status === 'gone' || grows(item) || item.change.kind === 'move');
    const inFile = growing.filter(({ change }) => change.path === state.file);
    const blamed = [alone, inFile, growing].find((some) => some.length > 0) ?? likely;
    for (const item of blamed)
      found.push([item, evidenceOf(subject, item, state, blamed === alone ? 0 : blamed.length - 1)]);
  }
  return found;
}
