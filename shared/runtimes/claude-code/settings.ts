import { z } from 'zod';

/** The choices other than the default, under which AGENTS.md only stands in for a missing CLAUDE.md. */
export const instructionFiles = z.enum(['claude-md', 'claude-md-and-agents-md', 'managed-only']);

export const claudeCodeSettings = z.object({
  /** Globs of instruction files that are left out. */
  excludes: z.array(z.string()).optional(),
  /** Whether the user has let this project import from outside the folder where it starts. */
  externalImports: z.boolean().optional(),
  instructionFiles: instructionFiles.optional(),
  memoryOff: z.boolean().optional(),
  /** The environment variable that keeps every file out. */
  disabledBy: z.string().optional(),
  /** For a worktree that lies within its main checkout: that checkout's folders above it. */
  checkoutFolders: z.array(z.string()).optional(),
});
export type ClaudeCodeSettings = z.infer<typeof claudeCodeSettings>;

declare module '../common/boot/settings.ts' {
  interface BootSettings {
    readonly claudeCode?: ClaudeCodeSettings;
  }
}
