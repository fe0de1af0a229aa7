import { z } from 'zod';
import { buildForecast } from '../../../shared/preview/boot/forecast.ts';
import { normalizePhrase } from '../../../shared/preview/trace/find.ts';
import { tracePhrase } from '../../../shared/preview/trace/trace.ts';
import { formatProfileTitle, runtimeSpecSchema } from '../../../shared/runtimes/runtimes.ts';
import { projectSchema, readMembers } from '../project/members.ts';
import { limitsSchema } from './boot.ts';
import { command } from './command.ts';

const phrase = z.string().refine((text) => normalizePhrase(text) !== '', 'There is no text to trace.');

export const traceCommands = {
  /** `drafts` are unsaved texts, by their paths in the project. `overrides` replaces one agent's runtime or limits. */
  'trace.find': command(
    projectSchema.extend({
      text: phrase,
      drafts: z.record(z.string(), z.string()).optional(),
      overrides: z
        .object({ agent: z.string(), runtime: runtimeSpecSchema.optional(), limits: limitsSchema.optional() })
        .optional(),
    }),
    async (context, { text, drafts, overrides, ...project }) => {
      const { members, texts } = await readMembers(context, project);
      const agents = members.map(({ name, bootInput }) => {
        const { runtime, limits } = overrides?.agent === name ? overrides : {};
        return { name, forecast: buildForecast(bootInput, { drafts, runtime, limits }) };
      });
      return {
        cells: agents.flatMap(({ name, forecast }) => tracePhrase(name, forecast, text, { ...texts, ...drafts })),
        runtimes: Object.fromEntries(agents.map(({ name, forecast }) => [name, formatProfileTitle(forecast.profile)])),
      };
    },
  ),
};
