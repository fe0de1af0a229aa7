import { z } from 'zod';
import { checkSession } from '../../shared/boot/runtimes.ts';
import { forecastOf, type Forecast } from '../../shared/boot/forecast.ts';
import { agentSubject, type AgentSubject } from '../../shared/boot/subject.ts';
import { StewardError, sure } from '../../shared/errors.ts';
import { agentConfig, withItem } from '../../shared/fleet/config.ts';
import { CONFIG_FILE } from '../../shared/fleet/layout.ts';
import { pinnedFile, pinStates } from '../../shared/pins/check.ts';
import { copiesOf } from '../../shared/pins/locate.ts';
import { labelOf, pinSchema, type Pin } from '../../shared/pins/pin.ts';
import { textIn } from '../../shared/trace/arrival.ts';
import { folded } from '../../shared/trace/find.ts';
import { command } from '../command.ts';
import { todayOf } from '../context.ts';
import { Fleet } from '../fleet/fleet.ts';
import { undoable } from '../fleet/undo.ts';
import { loadAgent } from '../sync/agent.ts';

const input = z.object({ root: z.string(), agent: z.string(), pin: pinSchema });

const isSame = (a: Pin, b: Pin): boolean => a.file === b.file && folded(labelOf(a)) === folded(labelOf(b));

/** A file may be named as the workspace has it, or by its path in the fleet. */
const fileNamed = (forecast: Forecast, file: string): string | undefined =>
  pinnedFile(forecast, file) ?? Object.keys(forecast.sources).find((name) => forecast.sources[name] === file);

async function subjectOf(fleet: Fleet, agent: string): Promise<AgentSubject> {
  return agentSubject((await loadAgent(fleet, agent)).standing, fleet, todayOf(fleet.context), () => true);
}

/** Main alone is what a pin means by itself, so that is left unsaid. */
const written = ({ sessions, ...pin }: Pin): object => (String(sessions) === 'main' ? pin : { ...pin, sessions });

function setPin(fleet: Fleet, agent: string, index: number, pin: Pin | undefined, subject: string): Promise<void> {
  const config = withItem(fleet.files[CONFIG_FILE] ?? '', ['agents', agent, 'pins'], index, pin && written(pin));
  return fleet.change({ [CONFIG_FILE]: config }, undoable(subject, 'edit'));
}

export const pinCommands = {
  /** Pinning the same text again sets its sessions. */
  'pins.add': command(input, (context, { root, agent, pin: given }) =>
    Fleet.edit(context, root, async (fleet) => {
      const subject = await subjectOf(fleet, agent);
      const forecast = forecastOf(subject, { owedMade: true });
      const file = fileNamed(forecast, given.file);
      if (file === undefined)
        throw new StewardError(
          'missing',
          `${agent} has no file called ${given.file}.`,
          `\`steward preview ${agent}\` lists its files.`,
        );
      const [text, section] = [given.text, given.section].map((words) => words?.trim().replace(/\s+/g, ' '));
      const pin = { file, ...(text ? { text } : { section }), sessions: [...new Set(given.sessions)] };
      for (const session of pin.sessions) checkSession(forecast.profile, session);
      const approved = fleet.files[forecast.sources[file] ?? ''] ?? '';
      const passages = copiesOf(pin, textIn(forecast, file)).length || copiesOf(pin, approved).length;
      if (passages === 0) {
        throw new StewardError(
          'missing',
          `${agent}’s ${file} has no ${text ? 'line that holds ' : ''}${labelOf(pin)}.`,
          'Check the words, and save the file first. `steward trace TEXT` tells where a phrase is.',
        );
      }

      const { pins } = subject.standing.config;
      const known = pins.findIndex((other) =>
        isSame({ ...other, file: fileNamed(forecast, other.file) ?? other.file }, pin),
      );
      await setPin(fleet, agent, known === -1 ? pins.length : known, pin, `Pin ${labelOf(pin)} for ${agent}`);
      return { ...sure(pinStates(subject, {}, [pin])[0]), passages };
    }),
  ),

  'pins.remove': command(input, (context, { root, agent, pin }) =>
    Fleet.edit(context, root, async (fleet) => {
      const { pins } = agentConfig(fleet.config, agent);
      const forecast = forecastOf(await subjectOf(fleet, agent));
      const resolved = (each: Pin): Pin => ({ ...each, file: fileNamed(forecast, each.file) ?? each.file });
      const index = pins.findIndex((other) => isSame(resolved(other), resolved(pin)));
      if (index === -1)
        throw new StewardError(
          'missing',
          `${agent} has no pin of ${labelOf(pin)} in ${pin.file}.`,
          '`steward check` lists its pins.',
        );
      await setPin(fleet, agent, index, undefined, `Unpin ${labelOf(pin)} for ${agent}`);
      return { pin: sure(pins[index]) };
    }),
  ),
};
