import { z } from 'zod';

export const codexSettings = z.object({
  fallbackNames: z.array(z.string()).optional(),
  rootMarkers: z.array(z.string()).optional(),
  /** The project is explicitly marked untrusted. Having no entry is not enough. */
  untrusted: z.boolean().optional(),
  memories: z.boolean().optional(),
});
export type CodexSettings = z.infer<typeof codexSettings>;

declare module '../common/boot/settings.ts' {
  interface BootSettings {
    readonly codex?: CodexSettings;
  }
}
