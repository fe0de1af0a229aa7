// Adds pins to steward.yaml and removes them.
import { z } from 'zod';
import { assertDefined, StewardError } from '../../../shared/base/errors.ts';
import { CONFIG_FILE } from '../../../shared/base/paths/fleet-layout.ts';
import { collapseSpaces } from '../../../shared/base/text/format.ts';
import { buildForecast, type Forecast } from '../../../shared/preview/boot/forecast.ts';
import { buildAgentBootInput, type AgentBootInput } from '../../../shared/preview/boot/input.ts';
import { checkPins, createNoSuchFileError } from '../../../shared/preview/pins/check.ts';
import { findPinIndex, resolvePinFile } from '../../../shared/preview/pins/existing.ts';
import { expandToWholeWords, groupPinPassages } from '../../../shared/preview/pins/locate.ts';
import { getDecodedText } from '../../../shared/preview/trace/outcome.ts';
import { RUNTIME_ROOTS } from '../../../shared/runtimes/common/boot/host.ts';
import { assertSessionSupported } from '../../../shared/runtimes/runtimes.ts';
import { withListItem } from '../../../shared/sync/fleet/config-edit.ts';
import { getAgentConfig } from '../../../shared/sync/fleet/config.ts';
import { formatPin, pinInputSchema, type Pin } from '../../../shared/sync/fleet/pin.ts';
import { getToday } from '../../platform/context.ts';
import { loadAgent } from '../agents/agent.ts';
import type { Fleet } from '../repository/fleet.ts';

type GivenPin = z.output<typeof pinInputSchema>;

/** The agent's text and the approved text, so that a line which the agent has removed can still be pinned. */
const getPinnableText = (forecast: Forecast, file: string): string =>
  `${getDecodedText(forecast, file)}\n${forecast.approved?.[file] ?? ''}`;

/** Returns the pin in its stored form. A coding agent can have several files with one name, so this picks the one that contains the text. */
function resolvePin(forecast: Forecast, agent: string, given: Pin): Pin {
  for (const session of given.sessions) assertSessionSupported(forecast.profile, session);
  const paths = [resolvePinFile(forecast, given.file), ...RUNTIME_ROOTS.map((root) => `${root}/${given.file}`)];
  const files = paths.filter((file) => file !== undefined).filter((file) => Object.hasOwn(forecast.source.files, file));
  if (files.length === 0) throw createNoSuchFileError(agent, given.file);
  const [text, section] = [given.text, given.section].map((words) => words && collapseSpaces(words));
  const pins = files.map((file) => ({
    file,
    ...(text ? { text: expandToWholeWords(getPinnableText(forecast, file), text) } : { section }),
    sessions: [...new Set(given.sessions)],
  }));
  const pin = pins.find((each) => groupPinPassages(each, getPinnableText(forecast, each.file)).length > 0);
  if (pin) return pin;
  if (files.every((file) => forecast.source.files[file] === null))
    throw new StewardError(
      'refused',
      `The text of ${given.file} stays on ${agent}’s machine, so a pin there could not be checked.`,
      'Move the line to a file that syncs, or that git tracks.',
    );
  throw new StewardError(
    'missing',
    `${agent}’s ${given.file} has no ${text ? 'line that contains ' : ''}${formatPin(given)}.`,
    'Check the spelling, and save the file first. To find a phrase, run `steward trace TEXT`.',
  );
}

async function loadBootInput(fleet: Fleet, agent: string): Promise<AgentBootInput> {
  return buildAgentBootInput((await loadAgent(fleet, agent)).syncState, fleet, getToday(fleet.context), () => true);
}

/** Omits `sessions` if it has the default value. */
const toStoredPin = ({ sessions, ...pin }: Pin): object => (String(sessions) === 'main' ? pin : { ...pin, sessions });

function setPin(fleet: Fleet, agent: string, index: number, pin: Pin | undefined, subject: string): Promise<void> {
  const config = withListItem(fleet.configText, ['agents', agent, 'pins'], index, pin && toStoredPin(pin));
  return fleet.commitUndoable({ [CONFIG_FILE]: config }, subject);
}

/** Pinning the same text again updates the pin's sessions. If none are given, it keeps the current ones. */
export async function addPin(
  fleet: Fleet,
  agent: string,
  given: GivenPin,
): Promise<ReturnType<typeof checkPins>[number] & { passages: number }> {
  const bootInput = await loadBootInput(fleet, agent);
  const forecast = buildForecast(bootInput, { editsMade: true });
  const { pins } = bootInput.syncState.config;
  const newPin = resolvePin(forecast, agent, { ...given, sessions: given.sessions ?? ['main'] });
  const index = findPinIndex(pins, newPin, forecast);
  const pin = given.sessions ? newPin : { ...newPin, sessions: pins[index]?.sessions ?? newPin.sessions };
  const passages = groupPinPassages(pin, getDecodedText(forecast, pin.file)).length;
  await setPin(fleet, agent, index === -1 ? pins.length : index, pin, `Pin ${formatPin(pin)} for ${agent}`);
  return { ...assertDefined(checkPins(bootInput, {}, [pin])[0]), passages };
}

export async function removePin(fleet: Fleet, agent: string, given: GivenPin): Promise<Pin> {
  const pin = { ...given, sessions: [] };
  const { pins } = getAgentConfig(fleet.config, agent);
  const index = findPinIndex(pins, pin, buildForecast(await loadBootInput(fleet, agent)));
  if (index === -1)
    throw new StewardError(
      'missing',
      `${agent} has no pin of ${formatPin(pin)} in ${pin.file}.`,
      'Run `steward check` to list its pins.',
    );
  await setPin(fleet, agent, index, undefined, `Unpin ${formatPin(pin)} for ${agent}`);
  return assertDefined(pins[index]);
}
