import { z } from 'zod';
import { claudeCodeSettings } from '../../claude-code/settings.ts';
import { codexSettings } from '../../codex/settings.ts';
import { geminiCliSettings } from '../../gemini-cli/settings.ts';
import { hermesSettings } from '../../hermes/settings.ts';

const limit = z.number().int().nonnegative().optional();
const limits = { fileLimit: limit, totalLimit: limit };

/** What a runtime's config says about the boot. Machines report it, so nothing else from a config belongs here. */
export const bootSettings = z.object({
  ...limits,
  /** This agent's own limits, which only some versions honour. */
  own: z.object(limits).optional(),
  skipSetup: z.boolean().optional(),
  heartbeatOff: z.boolean().optional(),
  injection: z.string().optional(),
  extraFiles: z.array(z.string()).optional(),
  compactionSections: z.array(z.string()).optional(),
  compactionLimit: limit,
  claudeCode: claudeCodeSettings.optional(),
  codex: codexSettings.optional(),
  geminiCli: geminiCliSettings.optional(),
  hermes: hermesSettings.optional(),
});
export type BootSettings = z.infer<typeof bootSettings>;
