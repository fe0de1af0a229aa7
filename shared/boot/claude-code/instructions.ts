// Which instruction files the runtime looks for, and in what order.
import { join } from 'pathe';
import { upFrom } from '../coding/place.ts';
import type { Surroundings } from '../coding/profile.ts';
import { Gathering } from './gathering.ts';
import type { Entry } from './prompt.ts';

const CLAUDE_FILES = ['CLAUDE.md', '.claude/CLAUDE.md'];
const LOCAL_FILE = 'CLAUDE.local.md';
const AGENTS_FILES = ['AGENTS.md', '.claude/AGENTS.md'];

function gather(around: Surroundings, hiddenBy: string | undefined): Entry[] {
  const gathering = new Gathering(around);
  const home = around.roots['@home'] ?? '';
  gathering.file(join(home, 'CLAUDE.md'), 'user');
  gathering.rules(join(home, 'rules'), 'user');
  for (const folder of upFrom(around.cwd).toReversed()) {
    for (const name of CLAUDE_FILES) gathering.file(join(folder, name), 'project');
    gathering.rules(join(folder, '.claude/rules'), 'project');
    gathering.file(join(folder, LOCAL_FILE), 'local');
    for (const path of AGENTS_FILES.map((name) => join(folder, name))) {
      if (hiddenBy === undefined) gathering.file(path, 'project');
      else gathering.pass(path, 'project', `Hidden by ${hiddenBy}: import it there with @`);
    }
  }
  return gathering.entries;
}

/** One entry a file: the one that loads it, or else the first. */
function distinct(entries: readonly Entry[]): Entry[] {
  const names = new Set(entries.flatMap(({ file }) => (file.injected === null ? [] : [file.name])));
  return entries.filter(({ file }) => file.injected !== null || (!names.has(file.name) && names.add(file.name)));
}

export function instructionsOf(around: Surroundings): Entry[] {
  const hider = upFrom(around.cwd)
    .flatMap((folder) => [...CLAUDE_FILES, LOCAL_FILE].map((name) => join(folder, name)))
    .find((path) => around.stat(path)?.bytes);
  const both = around.settings.claudeCode?.instructionFiles === 'claude-md-and-agents-md';
  return distinct(gather(around, hider && !both ? around.nameOf(hider) : undefined));
}
