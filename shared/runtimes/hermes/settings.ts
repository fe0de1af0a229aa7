import { z } from 'zod';

const size = z.number().int().nonnegative().optional();
const store = z.object({ limit: size, isOff: z.boolean().optional() }).optional();

export const hermesSettings = z.object({ windowTokens: size, memory: store, user: store });
