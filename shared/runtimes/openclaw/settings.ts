import { z } from 'zod';
import { limitSchema, limitsSchema } from '../common/boot/settings.ts';

export const openClawSettings = z.object({
  /** This agent's own limits. Only some versions use them. */
  own: limitsSchema.optional(),
  skipSetup: z.boolean().optional(),
  heartbeatOff: z.boolean().optional(),
  injection: z.string().optional(),
  extraFiles: z.array(z.string()).optional(),
  compactionSections: z.array(z.string()).optional(),
  compactionLimit: limitSchema,
});

declare module '../common/boot/settings.ts' {
  interface BootSettings extends z.infer<typeof openClawSettings> {}
}
