// How Claude Code wraps the files that it sends.
import type { BootFile } from '../common/boot/boot.ts';

const SCOPE_LABELS = {
  user: "user's private global instructions for all projects",
  project: 'project instructions, checked into the codebase',
  local: "user's private project instructions, not checked in",
  memory: "user's auto-memory, persists across conversations",
} as const;
export type InstructionScope = keyof typeof SCOPE_LABELS;

/** A file that the boot found, with the path that the prompt shows for it. */
export interface InstructionEntry {
  readonly path: string;
  readonly scope: InstructionScope;
  readonly file: BootFile;
}

export const isSent = ({ file }: InstructionEntry): boolean => file.injected !== null;

const INSTRUCTIONS_LEAD =
  'Codebase and user instructions are shown below. Be sure to adhere to these instructions. IMPORTANT: These instructions OVERRIDE any default behavior and you MUST follow them exactly as written.';
const MEMORY_LEAD = 'Auto-memory is shown below.';

function formatBlock(lead: string, entries: readonly InstructionEntry[]): string {
  const texts = entries.flatMap(({ path, scope, file }) =>
    file.injected === null ? [] : [`Contents of ${path} (${SCOPE_LABELS[scope]}):\n\n${file.injected}`],
  );
  return texts.length > 0 ? `<system-reminder>\n${[lead, ...texts].join('\n\n')}\n</system-reminder>` : '';
}

export const formatClaudePrompt = (instructions: InstructionEntry[], memory: InstructionEntry[]): string =>
  formatBlock(INSTRUCTIONS_LEAD, instructions) + formatBlock(MEMORY_LEAD, memory);
