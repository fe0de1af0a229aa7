import { z } from 'zod';
import { limitSchema } from '../common/boot/settings.ts';

const storeSchema = z.object({ limit: limitSchema, isOff: z.boolean().optional() }).optional();

export const hermesSettings = z.object({ windowTokens: limitSchema, memory: storeSchema, user: storeSchema });

declare module '../common/boot/settings.ts' {
  interface BootSettings {
    readonly hermes?: z.infer<typeof hermesSettings>;
  }
}
