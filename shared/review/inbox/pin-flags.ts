// Finds the changes that break a pin, or that change what it says.
import { SHARED_FOLDER } from '../../base/paths/fleet-layout.ts';
import { collapseSpaces, pluralize } from '../../base/text/format.ts';
import { replaceRawBytes } from '../../base/text/raw-bytes.ts';
import { bootForecast, buildForecast, isTextInBlock, type Forecast } from '../../preview/boot/forecast.ts';
import type { AgentBootInput } from '../../preview/boot/input.ts';
import { checkForecastPins, isPinBroken, listChangedPinLines, type PinState } from '../../preview/pins/check.ts';
import { diffPinContext } from '../../preview/pins/context.ts';
import { findPinPassages } from '../../preview/pins/locate.ts';
import { isAttemptedOrUnknown } from '../../runtimes/common/boot/boot.ts';
import type { Pin } from '../../sync/fleet/pin.ts';
import type { FlagEvidence } from '../../sync/steward/flag.ts';
import { simulateDecision } from './cost.ts';
import type { InboxItem } from './inbox.ts';

/** A trial calculates the boot with a change accepted. Changes beyond this number share one trial, and its result. */
const MAX_TRIALS = 60;

const splitIntoTrials = (items: readonly InboxItem[]): InboxItem[][] =>
  [...items.slice(0, MAX_TRIALS).map((item) => [item]), items.slice(MAX_TRIALS)].filter((trial) => trial.length > 0);

const addsText = ({ change }: InboxItem): boolean => change.added.join().length > change.removed.join().length;

function findBrokenPins(input: AgentBootInput, pins: readonly Pin[], approvedOnly: boolean): PinState[] {
  return checkForecastPins(buildForecast(input, { editsMade: true, approvedOnly }), pins).filter(isPinBroken);
}

const FINDINGS = {
  removed: ['evicts-pin', (pin: string) => `changes or removes ${pin}`],
  cut: ['evicts-pin', (pin: string) => `pushes ${pin} out of the prompt`],
  changed: ['changes-pin', (pin: string) => `changes ${pin}, or the text around it`],
} as const;

type PinEvidence = [InboxItem, FlagEvidence];

/** `others` is the number of other changes that have this effect together with the item. */
function flagItem(item: InboxItem, agent: string, pin: Pin, finding: keyof typeof FINDINGS, others = 0): PinEvidence {
  const [flag, describe] = FINDINGS[finding];
  const whose = item.change.agent === agent ? 'this' : `${agent}’s`;
  const who = others > 0 ? `Together with ${pluralize(others, 'other change')}, it` : 'It';
  const reason = `${who} ${describe(`${whose} pinned ${pin.text === undefined ? 'section' : 'line'}`)}.`;
  return [item, { flag, reason, quote: [{ text: pin.text ?? pin.section ?? '', marked: false }], path: pin.file }];
}

/** The changes that keep a pin's words, but alter its line, its section or the text around it. */
function findPinChanges(
  pin: Pin,
  input: AgentBootInput,
  forecast: Forecast,
  suspects: readonly InboxItem[],
  getPath: (item: InboxItem) => string | undefined,
): PinEvidence[] {
  const file = checkForecastPins(forecast, [pin])[0]?.file;
  if (file === undefined) return [];
  const changed = new Set(listChangedPinLines(forecast, pin, file));
  const inFile = suspects.filter((item) => getPath(item) === file);
  const isLive = ({ change }: InboxItem): boolean => change.agent === input.syncState.name && !change.held;
  // Several live changes can alter a pin together, such as the start and the end of a comment.
  const hasChangedLine = ({ change }: InboxItem): boolean =>
    [...change.removed, ...change.added].some((line) => changed.has(collapseSpaces(replaceRawBytes(line))));
  // The others need a trial: a held change is not in the workspace, and a new heading comes with its first line.
  const changesPin = (trial: readonly InboxItem[]): boolean => {
    const accepted = buildForecast(simulateDecision(input, trial, 'accept'), { approvedOnly: true }).approved;
    return diffPinContext(pin, forecast.approved?.[file] ?? '', accepted?.[file] ?? '').length > 0;
  };
  const certain = new Set(inFile.filter((item) => isLive(item) && hasChangedLine(item)));
  const uncertain = inFile.filter((item) => !certain.has(item) && (changed.size > 0 || !isLive(item)));
  const culprits = [...certain, ...splitIntoTrials(uncertain).filter(changesPin).flat()];
  return culprits.map((item) => flagItem(item, input.syncState.name, pin, 'changed'));
}

/** Checks one agent's pins against its own changes, and against any agent's changes to shared files. */
export function findPinEvidence(input: AgentBootInput, items: readonly InboxItem[]): PinEvidence[] {
  const { name, config } = input.syncState;
  if (config.pins.length === 0 || items.length === 0) return [];
  const forecast = buildForecast(input, { editsMade: true });
  const sessions = new Set(
    config.pins.flatMap((pin) => pin.sessions).filter((kind) => forecast.profile.sessions.includes(kind)),
  );
  const files = [...sessions].flatMap((kind) => bootForecast(forecast, kind).files);
  const loaded = new Set(files.filter(isAttemptedOrUnknown).map((file) => file.name));
  const affectsPins = (path: string): boolean =>
    loaded.has(path) || config.pins.some(({ file }) => path.endsWith(file)) || isTextInBlock(forecast, path);
  const getLocalPath = ({ change, layer }: InboxItem): string | undefined =>
    change.agent === name
      ? (change.renamedFrom ?? change.path)
      : Object.keys(forecast.sources).find(
          (path) => layer.source.startsWith(SHARED_FOLDER) && forecast.sources[path] === layer.source,
        );
  const suspects = items.filter(
    (item) => (item.change.agent === name || item.change.shared) && affectsPins(getLocalPath(item) ?? ''),
  );
  if (suspects.length === 0) return [];

  const alreadyBroken = new Set(findBrokenPins(input, config.pins, true).map(({ pin }) => pin));
  const pins = config.pins.filter((pin) => !alreadyBroken.has(pin));
  const flags: PinEvidence[] = [];
  const blame = (culprits: readonly InboxItem[], { pin, status }: PinState, others = culprits.length - 1): void => {
    for (const item of culprits) flags.push(flagItem(item, name, pin, status === 'gone' ? 'removed' : 'cut', others));
  };

  // Held changes, and changes that would go into the boot block, have no effect yet. Test them as if accepted.
  const isLive = (item: InboxItem): boolean =>
    item.change.agent === name && !item.change.held && loaded.has(item.change.path);
  const broken = findBrokenPins(input, pins, false);
  const intact = pins.filter((pin) => !broken.some((state) => state.pin === pin));
  for (const trial of splitIntoTrials(suspects.filter((each) => !isLive(each))))
    for (const state of findBrokenPins(simulateDecision(input, trial, 'accept'), intact, false)) blame(trial, state);

  for (const state of broken) {
    const touchesPin = ({ change }: InboxItem): boolean =>
      change.kind !== 'edit' || findPinPassages(state.pin, change.removed.join('\n')).length > 0;
    const own = suspects.filter(({ change }) => change.agent === name && !change.held);
    const likely = own.length > MAX_TRIALS && state.status === 'gone' ? own.filter(touchesPin) : own;
    const isBrokenBy = (item: InboxItem): boolean =>
      findBrokenPins(simulateDecision(input, [item], 'accept'), [state.pin], true).length > 0;
    const soleCauses = likely.length > MAX_TRIALS ? [] : likely.filter(isBrokenBy);
    const growing = likely.filter((item) => state.status === 'gone' || addsText(item) || item.change.kind === 'move');
    const inFile = growing.filter(({ change }) => change.path === state.file);
    if (soleCauses.length > 0) blame(soleCauses, state, 0);
    else blame([inFile, growing].find((some) => some.length > 0) ?? likely, state);
  }
  const evicting = new Set(flags.map(([item]) => item));
  const others = suspects.filter((item) => !evicting.has(item));
  return [...flags, ...config.pins.flatMap((pin) => findPinChanges(pin, input, forecast, others, getLocalPath))];
}
