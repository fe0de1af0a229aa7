// Adds pins to steward.yaml and removes them.
import { z } from 'zod';
import { StewardError, sure } from '../../../shared/base/errors.ts';
import { CONFIG_FILE } from '../../../shared/base/paths/fleet-layout.ts';
import { squeeze } from '../../../shared/base/text/wording.ts';
import { forecastOf, type Forecast } from '../../../shared/preview/boot/forecast.ts';
import { agentSubject, type AgentSubject } from '../../../shared/preview/boot/subject.ts';
import { noSuchFile, pinStates } from '../../../shared/preview/pins/check.ts';
import { fileNamed, indexIn } from '../../../shared/preview/pins/existing.ts';
import { copiesOf, inWholeWords } from '../../../shared/preview/pins/locate.ts';
import { textIn } from '../../../shared/preview/trace/arrival.ts';
import { ROOTS } from '../../../shared/runtimes/common/boot/host.ts';
import { checkSession } from '../../../shared/runtimes/runtimes.ts';
import { withItem } from '../../../shared/sync/fleet/config-edit.ts';
import { agentConfig } from '../../../shared/sync/fleet/config.ts';
import { givenPinSchema, labelOf, type Pin } from '../../../shared/sync/fleet/pin.ts';
import { todayOf } from '../../platform/context.ts';
import { loadAgent } from '../agents/agent.ts';
import { labelled } from '../repository/actions.ts';
import type { Fleet } from '../repository/fleet.ts';

type GivenPin = z.output<typeof givenPinSchema>;

/** The agent's text and the approved text, so that a line which the agent has removed can still be pinned. */
const textsOf = (forecast: Forecast, file: string): string =>
  `${textIn(forecast, file)}\n${forecast.approved?.[file] ?? ''}`;

/** Returns the pin in its stored form. A coding agent can have several files with one name, so this picks the one that contains the text. */
function pinIn(forecast: Forecast, agent: string, given: Pin): Pin {
  for (const session of given.sessions) checkSession(forecast.profile, session);
  const named = [fileNamed(forecast, given.file), ...ROOTS.map((root) => `${root}/${given.file}`)];
  const files = named.filter((file) => file !== undefined).filter((file) => Object.hasOwn(forecast.source.files, file));
  if (files.length === 0) throw noSuchFile(agent, given.file);
  const [text, section] = [given.text, given.section].map((words) => words && squeeze(words));
  const pins = files.map((file) => ({
    file,
    ...(text ? { text: inWholeWords(textsOf(forecast, file), text) } : { section }),
    sessions: [...new Set(given.sessions)],
  }));
  const pin = pins.find((each) => copiesOf(each, textsOf(forecast, each.file)).length > 0);
  if (pin) return pin;
  if (files.every((file) => forecast.source.files[file] === null))
    throw new StewardError(
      'refused',
      `The text of ${given.file} stays on ${agent}’s machine, so a pin there could not be checked.`,
      'Move the line to a file that syncs, or that git tracks.',
    );
  throw new StewardError(
    'missing',
    `${agent}’s ${given.file} has no ${text ? 'line that holds ' : ''}${labelOf(given)}.`,
    'Check the words, and save the file first. `steward trace TEXT` tells where a phrase is.',
  );
}

async function subjectOf(fleet: Fleet, agent: string): Promise<AgentSubject> {
  return agentSubject((await loadAgent(fleet, agent)).standing, fleet, todayOf(fleet.context), () => true);
}

/** Omits `sessions` if it has the default value. */
const written = ({ sessions, ...pin }: Pin): object => (String(sessions) === 'main' ? pin : { ...pin, sessions });

function setPin(fleet: Fleet, agent: string, index: number, pin: Pin | undefined, subject: string): Promise<void> {
  const config = withItem(fleet.files[CONFIG_FILE] ?? '', ['agents', agent, 'pins'], index, pin && written(pin));
  return fleet.change({ [CONFIG_FILE]: config }, labelled(subject, 'edit'));
}

/** Pinning the same text again updates the pin's sessions. If none are given, it keeps the current ones. */
export async function addPin(
  fleet: Fleet,
  agent: string,
  given: GivenPin,
): Promise<ReturnType<typeof pinStates>[number] & { passages: number }> {
  const subject = await subjectOf(fleet, agent);
  const forecast = forecastOf(subject, { owedMade: true });
  const { pins } = subject.standing.config;
  const named = pinIn(forecast, agent, { ...given, sessions: given.sessions ?? ['main'] });
  const known = indexIn(pins, named, forecast);
  const pin = given.sessions ? named : { ...named, sessions: pins[known]?.sessions ?? named.sessions };
  const passages = copiesOf(pin, textIn(forecast, pin.file)).length;
  await setPin(fleet, agent, known === -1 ? pins.length : known, pin, `Pin ${labelOf(pin)} for ${agent}`);
  return { ...sure(pinStates(subject, {}, [pin])[0]), passages };
}

export async function removePin(fleet: Fleet, agent: string, given: GivenPin): Promise<Pin> {
  const pin = { ...given, sessions: [] };
  const { pins } = agentConfig(fleet.config, agent);
  const index = indexIn(pins, pin, forecastOf(await subjectOf(fleet, agent)));
  if (index === -1)
    throw new StewardError(
      'missing',
      `${agent} has no pin of ${labelOf(pin)} in ${pin.file}.`,
      '`steward check` lists its pins.',
    );
  await setPin(fleet, agent, index, undefined, `Unpin ${labelOf(pin)} for ${agent}`);
  return sure(pins[index]);
}
