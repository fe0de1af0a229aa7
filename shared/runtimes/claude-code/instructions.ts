// Which instruction files Claude Code looks for, and in what order.
import { join } from '../../base/paths/machine-path.ts';
import { createUnsentFile } from '../common/boot/boot.ts';
import { listFoldersUpward } from '../common/boot/location.ts';
import type { LoadContext } from '../common/coding/profile.ts';
import { InstructionCollector } from './collector.ts';
import { getMemoryIndexPath } from './memory.ts';
import { isSent, type InstructionEntry } from './prompt.ts';
import type { ClaudeCodeSettings } from './settings.ts';

const CLAUDE_FILES = ['CLAUDE.md', '.claude/CLAUDE.md'];
const LOCAL_FILE = 'CLAUDE.local.md';
const AGENTS_FILES = ['AGENTS.md', '.claude/AGENTS.md'];

function explainAllDisabled({ disabledBy, instructionFiles }: ClaudeCodeSettings): string | undefined {
  if (disabledBy) return `Disabled by ${disabledBy}`;
  return instructionFiles === 'managed-only' ? 'The settings have instructionFiles: managed-only' : undefined;
}

/** Why the checked-in files of a folder are not loaded. */
const explainFolderDisabled = (folder: string, settings: ClaudeCodeSettings): string | undefined =>
  explainAllDisabled(settings) ??
  (settings.checkoutFolders?.includes(folder) ? 'It belongs to the main checkout, and this is a worktree' : undefined);

function explainAgentsFileHidden(
  folders: readonly string[],
  sent: readonly InstructionEntry[],
  { instructionFiles }: ClaudeCodeSettings,
): string | undefined {
  if (instructionFiles === 'claude-md') return 'The settings disable AGENTS.md';
  if (instructionFiles === 'claude-md-and-agents-md') return undefined;
  const paths = new Set(folders.flatMap((folder) => [...CLAUDE_FILES, LOCAL_FILE].map((name) => join(folder, name))));
  const hidingFile = sent.find(({ path }) => paths.has(path));
  return hidingFile && `Hidden by ${hidingFile.file.name}: import it there with @`;
}

/** Skips an AGENTS.md file, or one of its imports, if a CLAUDE.md file or a rule already sends the same text. */
function skipIfDuplicate(entry: InstructionEntry, sent: readonly InstructionEntry[]): InstructionEntry {
  const { name, injected, sourceSize } = entry.file;
  const duplicate = sent.find(({ file }) => file.injected === injected);
  if (!duplicate) return entry;
  const reason = `It has the same text as ${duplicate.file.name}`;
  return { ...entry, file: createUnsentFile(name, 'not-loaded', reason, sourceSize) };
}

export function loadInstructions(context: LoadContext): InstructionEntry[] {
  const settings = context.settings.claudeCode ?? {};
  const home = context.roots['@home'] ?? '';
  const folders = listFoldersUpward(context.cwd).toReversed();

  const collector = new InstructionCollector(context);
  const userRoute = { scope: 'user', blockedReason: explainAllDisabled(settings) } as const;
  const user = [
    ...collector.collectFile(join(home, 'CLAUDE.md'), userRoute),
    ...collector.collectRules(join(home, 'rules'), userRoute),
  ];
  const byFolder = folders.map((folder) => {
    const route = { scope: 'project', blockedReason: explainFolderDisabled(folder, settings) } as const;
    return [
      ...CLAUDE_FILES.flatMap((name) => collector.collectFile(join(folder, name), route)),
      ...collector.collectRules(join(folder, '.claude/rules'), route),
      ...collector.collectFile(join(folder, LOCAL_FILE), { ...userRoute, scope: 'local' }),
    ];
  });

  const sent = byFolder.flat().filter(isSent);
  const hiddenReason = explainAgentsFileHidden(folders, sent, settings);
  const memoryPath = getMemoryIndexPath(context);
  const agentsCollector = new InstructionCollector(context);
  const project = folders.flatMap((folder, index) => {
    const route = { scope: 'project', blockedReason: explainFolderDisabled(folder, settings) ?? hiddenReason } as const;
    const candidates = AGENTS_FILES.flatMap((name) => agentsCollector.collectFile(join(folder, name), route));
    const entries = candidates.filter(({ path }) => path !== memoryPath).map((entry) => skipIfDuplicate(entry, sent));
    return [...(byFolder[index] ?? []), ...entries];
  });
  return [...user, ...project];
}
