import { baseName } from '../../base/paths/paths.ts';
import type { Session } from '../../base/sessions.ts';
import { codingRuntime, type Loading, type Surroundings } from '../common/coding/profile.ts';
import { instructionsOf } from './instructions.ts';
import { memoryOf } from './memory.ts';
import { usualMemory } from './project.ts';
import { isSent, promptOf, type Entry } from './prompt.ts';
import { claudeCodeSettings } from './settings.ts';
import { surveyClaudeCode, VARIABLES } from './survey.ts';
import { hasDoubtfulTag } from './tags.ts';

const SUBAGENT = 'This is a general-purpose subagent: Explore and Plan get none of these files';
const DOUBTFUL_TAG = 'A tag in MEMORY.md is shown as written: if it is one of Claude Code’s own, it gets a backslash';

/** A file that does not load is listed once, and only if no other route loads it. */
function distinct(entries: readonly Entry[]): Entry[] {
  const names = new Set(entries.filter(isSent).map(({ file }) => file.name));
  return entries.filter((entry) => isSent(entry) || (!names.has(entry.file.name) && names.add(entry.file.name)));
}

function load(around: Surroundings, session: Session): Loading {
  const instructions = instructionsOf(around);
  const memory = memoryOf(around, instructions);
  return {
    prompt: promptOf(instructions, memory),
    files: distinct([...instructions, ...memory]).map((entry) => entry.file),
    assumptions: [
      ...(session === 'subagent' ? [SUBAGENT] : []),
      ...(memory.some(({ file }) => hasDoubtfulTag(file.injected ?? '')) ? [DOUBTFUL_TAG] : []),
    ],
  };
}

function whyNot(name: string): string {
  if (name.startsWith('@memory/')) return 'A topic file: the agent reads it only when it chooses to';
  if (['CLAUDE.md', 'CLAUDE.local.md'].includes(baseName(name)))
    return 'Not in or above the folder where Claude Code starts: one below it loads once the agent reads a file there';
  return 'Not read at boot: import it with @ from a CLAUDE.md';
}

export const claudeCode = codingRuntime({
  name: 'claude-code',
  title: 'Claude Code',
  versions: ['2.1.358'],
  program: 'claude',
  packageName: '@anthropic-ai/claude-code',
  variables: VARIABLES,
  telltales: ['CLAUDE.md', 'CLAUDE.local.md', '.claude'],
  settings: { claudeCode: claudeCodeSettings.optional() },
  unit: 'characters',
  sessions: ['main', 'subagent', 'after-compaction'],
  homeFolder: '.claude',
  homeGlobs: ['rules/**'],
  usualMemory,
  blockFile: '@home/CLAUDE.md',
  bootFiles: ['@home/CLAUDE.md', '@memory/MEMORY.md'],
  compaction: 'After a compaction, the instruction files and MEMORY.md are read from disk again and sent as at boot.',
  configName: '~/.claude/settings.json',
  detectConfig: surveyClaudeCode,
  load,
  whyNot,
});
