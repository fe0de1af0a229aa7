import { z } from 'zod';

export const geminiCliSettings = z.object({
  fileNames: z.array(z.string()).optional(),
  boundaryMarkers: z.array(z.string()).optional(),
  flatImports: z.boolean().optional(),
  /** Absolute, as are the context files of the extensions that are on. */
  includedFolders: z.array(z.string()).optional(),
  extensionFiles: z.array(z.string()).optional(),
  /** Marked so outright, which is more than having no entry. */
  untrusted: z.boolean().optional(),
});
export type GeminiCliSettings = z.infer<typeof geminiCliSettings>;

declare module '../common/boot/settings.ts' {
  interface BootSettings {
    readonly geminiCli?: GeminiCliSettings;
  }
}
