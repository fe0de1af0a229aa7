import { baseName } from '../../base/paths/files.ts';
import type { SessionKind } from '../../base/sessions.ts';
import { defineCodingRuntime, type LoadContext, type LoadedPrompt } from '../common/coding/profile.ts';
import { detectClaudeCodeConfig, VARIABLES } from './detect.ts';
import { loadInstructions } from './instructions.ts';
import { loadClaudeMemory } from './memory.ts';
import { getClaudeMemoryFolder } from './project.ts';
import { formatClaudePrompt, isSent, type InstructionEntry } from './prompt.ts';
import { hasUnknownTag } from './sanitize.ts';
import { claudeCodeSettings } from './settings.ts';

const SUBAGENT_NOTE = 'This is a general-purpose subagent: Explore and Plan get none of these files';
const UNKNOWN_TAG_NOTE =
  'A tag in MEMORY.md is shown unchanged. If it is one of Claude Code’s own tags, Claude Code escapes it with a backslash';

/** A file that does not load is listed once, and only if no other route loads it. */
function removeDuplicates(entries: readonly InstructionEntry[]): InstructionEntry[] {
  const names = new Set(entries.filter(isSent).map(({ file }) => file.name));
  return entries.filter((entry) => isSent(entry) || (!names.has(entry.file.name) && names.add(entry.file.name)));
}

function load(context: LoadContext, session: SessionKind): LoadedPrompt {
  const instructions = loadInstructions(context);
  const memory = loadClaudeMemory(context, instructions);
  return {
    prompt: formatClaudePrompt(instructions, memory),
    files: removeDuplicates([...instructions, ...memory]).map((entry) => entry.file),
    assumptions: [
      ...(session === 'subagent' ? [SUBAGENT_NOTE] : []),
      ...(memory.some(({ file }) => hasUnknownTag(file.injected ?? '')) ? [UNKNOWN_TAG_NOTE] : []),
    ],
  };
}

function explainNotLoaded(name: string): string {
  if (name.startsWith('@memory/')) return 'A topic file: the agent reads it only when it chooses to';
  if (['CLAUDE.md', 'CLAUDE.local.md'].includes(baseName(name)))
    return 'Not in or above the folder where Claude Code starts. A file in a subfolder loads when the agent reads a file there';
  return 'Not read at boot: import it with @ from a CLAUDE.md';
}

export const claudeCode = defineCodingRuntime({
  name: 'claude-code',
  title: 'Claude Code',
  versions: ['2.1.358'],
  program: 'claude',
  packageName: '@anthropic-ai/claude-code',
  variables: VARIABLES,
  markerFiles: ['CLAUDE.md', 'CLAUDE.local.md', '.claude'],
  settings: { claudeCode: claudeCodeSettings.optional() },
  unit: 'characters',
  sessions: ['main', 'subagent', 'after-compaction'],
  homeFolder: '.claude',
  homeGlobs: ['rules/**'],
  getDefaultMemoryFolder: getClaudeMemoryFolder,
  blockFile: '@home/CLAUDE.md',
  bootFiles: ['@home/CLAUDE.md', '@memory/MEMORY.md'],
  compaction: 'After a compaction, the instruction files and MEMORY.md are read from disk again and sent as at boot.',
  configName: '~/.claude/settings.json',
  detectConfig: detectClaudeCodeConfig,
  load,
  explainNotLoaded,
});
