// Which instruction files the runtime looks for, and in what order.
import { join } from '../../base/paths/machine-path.ts';
import { unsent } from '../common/boot/boot.ts';
import { upFrom } from '../common/boot/place.ts';
import type { Surroundings } from '../common/coding/profile.ts';
import { Gathering } from './gathering.ts';
import { memoryPath } from './memory.ts';
import { isSent, type Entry } from './prompt.ts';
import type { ClaudeCodeSettings } from './settings.ts';

const CLAUDE_FILES = ['CLAUDE.md', '.claude/CLAUDE.md'];
const LOCAL_FILE = 'CLAUDE.local.md';
const AGENTS_FILES = ['AGENTS.md', '.claude/AGENTS.md'];

function whyNone({ disabledBy, instructionFiles }: ClaudeCodeSettings): string | undefined {
  if (disabledBy) return `Switched off by ${disabledBy}`;
  return instructionFiles === 'managed-only' ? 'The settings have instructionFiles: managed-only' : undefined;
}

/** Why the checked-in files of a folder are not loaded. */
const whyNoneIn = (folder: string, settings: ClaudeCodeSettings): string | undefined =>
  whyNone(settings) ??
  (settings.checkoutFolders?.includes(folder) ? 'It belongs to the main checkout, and this is a worktree' : undefined);

function whyNoAgents(
  folders: readonly string[],
  sent: readonly Entry[],
  { instructionFiles }: ClaudeCodeSettings,
): string | undefined {
  if (instructionFiles === 'claude-md') return 'The settings switch AGENTS.md off';
  if (instructionFiles === 'claude-md-and-agents-md') return undefined;
  const own = new Set(folders.flatMap((folder) => [...CLAUDE_FILES, LOCAL_FILE].map((name) => join(folder, name))));
  const hider = sent.find(({ path }) => own.has(path));
  return hider && `Hidden by ${hider.file.name}: import it there with @`;
}

/** AGENTS.md is collected separately. Any text that the project's other files have already loaded is then skipped. */
function unlessRepeated(entry: Entry, sent: readonly Entry[]): Entry {
  const { name, injected, written } = entry.file;
  const twin = sent.find(({ file }) => file.injected === injected);
  return twin
    ? { ...entry, file: unsent(name, 'not-loaded', `It has the same text as ${twin.file.name}`, written) }
    : entry;
}

export function instructionsOf(around: Surroundings): Entry[] {
  const settings = around.settings.claudeCode ?? {};
  const home = around.roots['@home'] ?? '';
  const folders = upFrom(around.cwd).toReversed();

  const claude = new Gathering(around);
  const asUser = { scope: 'user', barred: whyNone(settings) } as const;
  const user = [...claude.file(join(home, 'CLAUDE.md'), asUser), ...claude.rules(join(home, 'rules'), asUser)];
  const byFolder = folders.map((folder) => {
    const route = { scope: 'project', barred: whyNoneIn(folder, settings) } as const;
    return [
      ...CLAUDE_FILES.flatMap((name) => claude.file(join(folder, name), route)),
      ...claude.rules(join(folder, '.claude/rules'), route),
      ...claude.file(join(folder, LOCAL_FILE), { scope: 'local', barred: whyNone(settings) }),
    ];
  });

  const sent = byFolder.flat().filter(isSent);
  const hidden = whyNoAgents(folders, sent, settings);
  const memory = memoryPath(around);
  const agents = new Gathering(around);
  const project = folders.flatMap((folder, index) => {
    const route = { scope: 'project', barred: whyNoneIn(folder, settings) ?? hidden } as const;
    const found = AGENTS_FILES.flatMap((name) => agents.file(join(folder, name), route));
    const added = found.filter(({ path }) => path !== memory).map((entry) => unlessRepeated(entry, sent));
    return [...(byFolder[index] ?? []), ...added];
  });
  return [...user, ...project];
}
