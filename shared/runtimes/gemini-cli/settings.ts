import { z } from 'zod';

export const geminiCliSettings = z.object({
  fileNames: z.array(z.string()).optional(),
  boundaryMarkers: z.array(z.string()).optional(),
  flatImports: z.boolean().optional(),
  /** Absolute paths. `extensionFiles` are the context files of the enabled extensions. */
  includedFolders: z.array(z.string()).optional(),
  extensionFiles: z.array(z.string()).optional(),
  /** The folder is explicitly marked untrusted. Having no entry is not enough. */
  untrusted: z.boolean().optional(),
});
export type GeminiCliSettings = z.infer<typeof geminiCliSettings>;

declare module '../common/boot/settings.ts' {
  interface BootSettings {
    readonly geminiCli?: GeminiCliSettings;
  }
}
