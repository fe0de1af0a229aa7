import { z } from 'zod';

const limit = z.number().int().positive().optional();
const limits = { fileLimit: limit, totalLimit: limit };

/** What a runtime's config says about the boot. Machines report it, so nothing else from a config belongs here. */
export const bootSettings = z.object({
  ...limits,
  /** This agent's own limits, which only some versions honour. */
  own: z.object(limits).optional(),
  skipSetup: z.boolean().optional(),
  injection: z.string().optional(),
  extraFiles: z.array(z.string()).optional(),
  compactionSections: z.array(z.string()).optional(),
  compactionLimit: limit,
});
export type BootSettings = z.infer<typeof bootSettings>;
