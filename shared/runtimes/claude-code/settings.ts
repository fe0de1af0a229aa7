import { z } from 'zod';

/** The choices other than the default. By default, AGENTS.md loads only if there is no CLAUDE.md. */
export const instructionFilesSchema = z.enum(['claude-md', 'claude-md-and-agents-md', 'managed-only']);

export const claudeCodeSettings = z.object({
  /** Globs of instruction files that are left out. */
  excludes: z.array(z.string()).optional(),
  /** Whether the user has let this project import from outside the folder where it starts. */
  externalImports: z.boolean().optional(),
  instructionFiles: instructionFilesSchema.optional(),
  memoryOff: z.boolean().optional(),
  /** The environment variable that disables all files. */
  disabledBy: z.string().optional(),
  /** For a worktree inside its main checkout: the folders of that checkout that contain it. */
  checkoutFolders: z.array(z.string()).optional(),
});
export type ClaudeCodeSettings = z.infer<typeof claudeCodeSettings>;

declare module '../common/boot/settings.ts' {
  interface BootSettings {
    readonly claudeCode?: ClaudeCodeSettings;
  }
}
