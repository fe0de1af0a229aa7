import { z } from 'zod';

export const codexSettings = z.object({
  fallbackNames: z.array(z.string()).optional(),
  rootMarkers: z.array(z.string()).optional(),
  /** Marked so outright, which is more than having no entry. */
  untrusted: z.boolean().optional(),
  memories: z.boolean().optional(),
});
export type CodexSettings = z.infer<typeof codexSettings>;

declare module '../common/boot/settings.ts' {
  interface BootSettings {
    readonly codex?: CodexSettings;
  }
}
