import { z } from 'zod';
import { SESSIONS } from '../../shared/boot/boot.ts';
import { profileFor, specOf } from '../../shared/boot/runtimes.ts';
import { agentSubject, bootOf, forecastOf } from '../../shared/boot/subject.ts';
import { command } from '../command.ts';
import { todayOf } from '../context.ts';
import { Fleet } from '../fleet/fleet.ts';
import { loadAgent } from '../sync/agent.ts';
import { hostOf } from './host.ts';
import { previewFolder } from './preview-folder.ts';

const options = {
  runtime: z.string().optional(),
  session: z.enum(SESSIONS).default('main'),
  config: z.string().optional(),
  at: z.string().optional(),
  home: z.string().optional(),
  cwd: z.string().optional(),
};

export const bootCommands = {
  'boot.folder': command(z.object({ folder: z.string(), ...options }), (context, { folder, session, ...rest }) =>
    previewFolder(context, folder, session, rest),
  ),

  'boot.agent': command(z.object({ root: z.string(), agent: z.string(), ...options }), async (context, input) => {
    const fleet = Fleet.read(context, input.root);
    const { standing } = await loadAgent(fleet, input.agent);
    const own = profileFor(standing.config.runtime);
    const runtime = input.runtime && specOf(profileFor(input.runtime, own.version));
    const at = input.at ?? standing.expected.machine?.at;
    const settings =
      input.config === undefined
        ? undefined
        : own.survey(hostOf(context, fleet.root, { config: input.config, at })).settings;
    return bootOf(
      forecastOf(agentSubject(standing, fleet, todayOf(context)), { runtime, settings, at: input.at }),
      input.session,
    );
  }),
};
