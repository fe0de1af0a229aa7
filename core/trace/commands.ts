import { z } from 'zod';
import { forecastOf } from '../../shared/boot/forecast.ts';
import { folded } from '../../shared/trace/find.ts';
import { trace } from '../../shared/trace/trace.ts';
import { command } from '../command.ts';
import { projectSchema, readMembers } from '../project/members.ts';

const phrase = z.string().refine((text) => folded(text) !== '', 'There is no text to trace.');

export const traceCommands = {
  /** `drafts` are unsaved texts, by their paths in the project. */
  'trace.find': command(
    projectSchema.extend({ text: phrase, drafts: z.record(z.string(), z.string()).optional() }),
    async (context, { text, drafts, ...project }) => {
      const { members, texts } = await readMembers(context, project);
      return {
        cells: members.flatMap(({ name, subject }) =>
          trace(name, forecastOf(subject, { drafts }), text, { ...texts, ...drafts }),
        ),
      };
    },
  ),
};
