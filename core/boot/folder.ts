// A workspace folder as something that boots. Nothing here writes.
import fs from 'node:fs';
import path from 'node:path';
import { DEFAULT_RUNTIME, profileFor, specOf, titleOf } from '../../shared/boot/runtimes.ts';
import { NO_CONFIG, type FolderSubject } from '../../shared/boot/subject.ts';
import { baseName, isMarkdown } from '../../shared/files/paths.ts';
import type { Problem } from '../../shared/errors.ts';
import { todayOf, type Context } from '../context.ts';
import { isOwnFolder, list, read } from '../disk/scan.ts';
import { findConfig } from './config.ts';

/** Workspaces and their notes lie near the top, and this keeps a folder full of checkouts quick to open. */
const DEEPEST = 5;
const IDENTITY_FILES = new Set(['soul.md', 'identity.md', 'memory.md']);

export function markdownIn(root: string): readonly string[] {
  const enters = (folder: string): boolean =>
    isOwnFolder(folder) && (folder.split('/').length <= DEEPEST || /(?:^|\/)memory\//.test(folder));
  return list(root, { enters, includes: (file) => isMarkdown(file) && !baseName(file).startsWith('.') }).paths;
}

/** The folders among these files that an agent boots from, each ending in `/`; the top one is ''. */
export function workspacesAmong(paths: readonly string[]): string[] {
  const holding = (wanted: (name: string) => boolean): string[] =>
    [
      ...new Set(
        paths.filter((file) => wanted(baseName(file))).map((file) => file.slice(0, file.lastIndexOf('/') + 1)),
      ),
    ].toSorted();
  const withSoul = new Set(holding((name) => name === 'SOUL.md'));
  const withAgents = new Set(holding((name) => name === 'AGENTS.md'));
  const withIdentity = new Set(holding((name) => IDENTITY_FILES.has(name.toLowerCase())));
  // One such file within a workspace is a note or an extra boot file; only a full set makes another workspace there.
  const found: string[] = [];
  for (const folder of [...new Set([...withAgents, ...withIdentity])].toSorted()) {
    const inside = found.some((outer) => folder.startsWith(outer) && withIdentity.has(outer));
    const isNotes = found.some((outer) => folder.startsWith(`${outer}memory/`));
    if (isNotes) continue;
    if (!inside || (withSoul.has(folder) && withAgents.has(folder))) found.push(folder);
  }
  return found;
}

export interface FolderOptions {
  readonly runtime?: string;
  readonly config?: string;
  readonly at?: string;
}

/** `paths` are the workspace's markdown files, and `folder` is its place under `root`. */
export function folderSubject(
  context: Context,
  root: string,
  folder: string,
  paths: readonly string[],
  options: FolderOptions = {},
): { subject: FolderSubject; problem?: Problem } {
  const workspace = path.resolve(root, folder);
  const { reading, problem, assumptions } = findConfig(context, workspace, { at: options.at, given: options.config });
  const settings = reading?.settings ?? {};
  // Only the March releases leave this file, and the newest refuses to run beside it.
  const marked = fs.existsSync(path.join(workspace, '.openclaw', 'workspace-state.json')) ? '2026.3.22' : undefined;
  const profile = profileFor(options.runtime ?? DEFAULT_RUNTIME, reading?.version ?? marked);
  const guess = reading?.version
    ? 'which last wrote the config'
    : marked
      ? 'going by .openclaw/workspace-state.json'
      : 'the newest that Steward knows';

  const { files, oddities } = read(
    workspace,
    paths.filter((file) => profile.mayLoad(file, settings)),
  );
  return {
    problem,
    subject: {
      kind: 'folder',
      runtime: specOf(profile),
      folder,
      source: {
        files: { ...Object.fromEntries(paths.map((file) => [file, null])), ...files },
        oddities,
        at: options.at ?? workspace,
        settings,
        today: todayOf(context),
      },
      configured: reading !== undefined,
      guess: options.runtime?.includes('@') ? undefined : `No version was given: ${titleOf(profile)}, ${guess}`,
      assumptions: assumptions.length > 0 || reading ? assumptions : [NO_CONFIG],
    },
  };
}
