import { z } from 'zod';
import { forecastOf } from '../../../shared/preview/boot/forecast.ts';
import { folded } from '../../../shared/preview/trace/find.ts';
import { trace } from '../../../shared/preview/trace/trace.ts';
import { specSchema, titleOf } from '../../../shared/runtimes/runtimes.ts';
import { projectSchema, readMembers } from '../project/members.ts';
import { limitsSchema } from './boot.ts';
import { command } from './command.ts';

const phrase = z.string().refine((text) => folded(text) !== '', 'There is no text to trace.');

export const traceCommands = {
  /** `drafts` are unsaved texts, by their paths in the project. `supposed` overrides one agent's version or limits. */
  'trace.find': command(
    projectSchema.extend({
      text: phrase,
      drafts: z.record(z.string(), z.string()).optional(),
      supposed: z
        .object({ agent: z.string(), runtime: specSchema.optional(), limits: limitsSchema.optional() })
        .optional(),
    }),
    async (context, { text, drafts, supposed, ...project }) => {
      const { members, texts } = await readMembers(context, project);
      const traced = members.map(({ name, subject }) => {
        const { runtime, limits } = supposed?.agent === name ? supposed : {};
        return { name, forecast: forecastOf(subject, { drafts, runtime, limits }) };
      });
      return {
        cells: traced.flatMap(({ name, forecast }) => trace(name, forecast, text, { ...texts, ...drafts })),
        runtimes: Object.fromEntries(traced.map(({ name, forecast }) => [name, titleOf(forecast.profile)])),
      };
    },
  ),
};
