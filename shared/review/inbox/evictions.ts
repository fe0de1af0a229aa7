// Finds the changes that break a pin, or that change what it says.
import { SHARED_FOLDER } from '../../base/paths/fleet-layout.ts';
import { asDecoded } from '../../base/text/raw-bytes.ts';
import { count, squeeze } from '../../base/text/wording.ts';
import { bootOf, carriedIn, forecastOf, type Forecast } from '../../preview/boot/forecast.ts';
import type { AgentSubject } from '../../preview/boot/subject.ts';
import { isBroken, linesChangedIn, pinStatesIn, type PinState } from '../../preview/pins/check.ts';
import { linesChangedAround } from '../../preview/pins/context.ts';
import { passagesOf } from '../../preview/pins/locate.ts';
import { isWanted } from '../../runtimes/common/boot/boot.ts';
import type { Pin } from '../../sync/fleet/pin.ts';
import type { Evidence } from '../../sync/steward/flag.ts';
import { after } from './cost.ts';
import type { Item } from './inbox.ts';

/** Each trial calculates a boot. Suspects beyond this number share one trial, and are all flagged if it fails. */
const MOST_TRIED = 60;

const trialsOf = (items: readonly Item[]): Item[][] =>
  [...items.slice(0, MOST_TRIED).map((item) => [item]), items.slice(MOST_TRIED)].filter((trial) => trial.length > 0);

const grows = ({ change }: Item): boolean => change.added.join().length > change.removed.join().length;

function brokenIn(subject: AgentSubject, pins: readonly Pin[], approvedOnly: boolean): PinState[] {
  return pinStatesIn(forecastOf(subject, { owedMade: true, approvedOnly }), pins).filter(isBroken);
}

const pinWords = ({ standing: { name } }: AgentSubject, { change }: Item, pin: Pin): string =>
  `${change.agent === name ? 'this' : `${name}’s`} pinned ${pin.text === undefined ? 'section' : 'line'}`;

const quoteOf = (pin: Pin): Pick<Evidence, 'quote' | 'path'> => ({
  quote: [{ text: pin.text ?? pin.section ?? '', marked: false }],
  path: pin.file,
});

function evidenceOf(subject: AgentSubject, item: Item, { pin, status }: PinState, others: number): Evidence {
  const what = pinWords(subject, item, pin);
  const who = others > 0 ? `Together with ${count(others, 'other change')}, it` : 'It';
  return {
    flag: 'evicts-pin',
    reason: status === 'gone' ? `${who} changes or removes ${what}.` : `${who} pushes ${what} out of the boot.`,
    ...quoteOf(pin),
  };
}

/** The changes that keep a pin's words, but alter its line, its section or the text around it. */
function changesTo(
  pin: Pin,
  subject: AgentSubject,
  forecast: Forecast,
  suspects: readonly Item[],
  pathOf: (item: Item) => string | undefined,
): [Item, Evidence][] {
  const file = pinStatesIn(forecast, [pin])[0]?.file;
  if (file === undefined) return [];
  const changed = new Set(linesChangedIn(forecast, pin, file));
  const inFile = suspects.filter((item) => pathOf(item) === file);
  const isLive = ({ change }: Item): boolean => change.agent === subject.standing.name && !change.held;
  // Several live changes can alter a pin together, such as the start and the end of a comment.
  const hasChangedLine = ({ change }: Item): boolean =>
    [...change.removed, ...change.added].some((line) => changed.has(squeeze(asDecoded(line))));
  // The others need a trial: a held change is not in the workspace, and a new heading comes with its first line.
  const changesIt = (trial: readonly Item[]): boolean => {
    const accepted = forecastOf(after(subject, trial, 'accept'), { approvedOnly: true }).approved;
    return linesChangedAround(pin, forecast.approved?.[file] ?? '', accepted?.[file] ?? '').length > 0;
  };
  const certain = new Set(inFile.filter((item) => isLive(item) && hasChangedLine(item)));
  const doubtful = inFile.filter((item) => !certain.has(item) && (changed.size > 0 || !isLive(item)));
  return [...certain, ...trialsOf(doubtful).filter(changesIt).flat()].map((item) => [
    item,
    {
      flag: 'changes-pin',
      reason: `It changes ${pinWords(subject, item, pin)}, or what stands around it.`,
      ...quoteOf(pin),
    },
  ]);
}

/** Checks one agent's pins against its own changes, and against any agent's changes to shared files. */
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
        .files.filter(isWanted)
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

  // Held changes, and changes that would go into the boot block, have no effect yet. Test them as if accepted.
  const isLive = (item: Item): boolean =>
    item.change.agent === name && !item.change.held && loaded.has(item.change.path);
  const broken = brokenIn(subject, pins, false);
  const standing = pins.filter((pin) => !broken.some((state) => state.pin === pin));
  for (const trial of trialsOf(suspects.filter((each) => !isLive(each)))) {
    for (const state of brokenIn(after(subject, trial, 'accept'), standing, false))
      for (const item of trial) found.push([item, evidenceOf(subject, item, state, trial.length - 1)]);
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
  const evicting = new Set(found.map(([item]) => item));
  const others = suspects.filter((item) => !evicting.has(item));
  return [...found, ...config.pins.flatMap((pin) => changesTo(pin, subject, forecast, others, pathHere))];
}
