import { z } from 'zod';

export const limitSchema = z.number().int().nonnegative().optional();
export const limitsSchema = z.object({ fileLimit: limitSchema, totalLimit: limitSchema });

/**
 * What a runtime's config says about the boot. Each runtime adds its own fields to this interface, in its settings.ts.
 * Machines report these settings, so nothing else from a config belongs here.
 */
export interface BootSettings {
  readonly fileLimit?: number;
  readonly totalLimit?: number;
}
