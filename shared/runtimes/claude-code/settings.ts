import { z } from 'zod';

/** The choices other than the default. By default, AGENTS.md loads only if there is no CLAUDE.md. */
export const instructionFilesSchema = z.enum(['claude-md', 'claude-md-and-agents-md', 'managed-only']);

export const claudeCodeSettings = z.object({
  /** Globs of instruction files that are left out. */
  excludes: z.array(z.string()).optional(),
  /** Whether the user has approved imports from outside the folder where Claude Code starts. */
  externalImports: z.boolean().optional(),
  instructionFiles: instructionFilesSchema.optional(),
  memoryOff: z.boolean().optional(),
  /** The environment variable that disables all files. */
  disabledBy: z.string().optional(),
  /** For a worktree inside its main checkout: the checkout's folders that contain the worktree. */
  checkoutFolders: z.array(z.string()).optional(),
});
export type ClaudeCodeSettings = z.infer<typeof claudeCodeSettings>;

declare module '../common/boot/settings.ts' {
  interface BootSettings {
    readonly claudeCode?: ClaudeCodeSettings;
  }
}
