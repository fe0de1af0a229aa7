// Reads a workspace folder in order to preview its boot. Nothing here writes.
import path from 'node:path';
import { StewardError, type Problem } from '../../../shared/base/errors.ts';
import { isMarkdown } from '../../../shared/base/paths/file-kinds.ts';
import { baseName } from '../../../shared/base/paths/files.ts';
import type { SessionKind } from '../../../shared/base/sessions.ts';
import { bootForecast, buildForecast, NO_CONFIG_NOTE } from '../../../shared/preview/boot/forecast.ts';
import type { FolderBootInput } from '../../../shared/preview/boot/input.ts';
import type { Boot } from '../../../shared/runtimes/common/boot/boot.ts';
import {
  assertSessionSupported,
  formatProfileTitle,
  formatRuntimeSpec,
  getProfile,
  guessRuntime,
  type RuntimeSpec,
} from '../../../shared/runtimes/runtimes.ts';
import { getToday, type Context } from '../../platform/context.ts';
import { requireFolder } from '../../platform/disk/folder.ts';
import { isContentFolder, readListedFiles, scanFolder } from '../../platform/disk/scan.ts';
import { findNodePrograms, readGuardStates } from './guard-record.ts';
import { createHost, type HostOptions } from './host.ts';
import { findVersionOnPath } from './install.ts';
import { observeBoot } from './observe.ts';

/** Workspaces and their notes are near the top. The limit keeps a folder full of git checkouts quick to open. */
const MAX_DEPTH = 5;
const IDENTITY_FILES = new Set(['soul.md', 'identity.md', 'memory.md']);

export function listMarkdownFiles(root: string): readonly string[] {
  const enters = (folder: string): boolean =>
    isContentFolder(folder) && (folder.split('/').length <= MAX_DEPTH || /(?:^|\/)memory\//.test(folder));
  return scanFolder(root, { enters, includes: (file) => isMarkdown(file) && !baseName(file).startsWith('.') }).paths;
}

/** Finds the folders that an agent boots from, given a list of files. Each ends in `/`, and the top folder is ''. */
export function findWorkspaces(paths: readonly string[]): string[] {
  const findFolders = (isWanted: (name: string) => boolean): Set<string> =>
    new Set(paths.filter((file) => isWanted(baseName(file))).map((file) => file.slice(0, file.lastIndexOf('/') + 1)));
  const withSoul = findFolders((name) => name === 'SOUL.md');
  const withAgents = findFolders((name) => name === 'AGENTS.md');
  const withIdentity = findFolders((name) => IDENTITY_FILES.has(name.toLowerCase()));
  // Inside a workspace, one of these files is only a note or an extra boot file. A nested workspace needs both SOUL.md and AGENTS.md.
  const workspaces: string[] = [];
  for (const folder of [...new Set([...withAgents, ...withIdentity])].toSorted()) {
    const isNested = workspaces.some((outer) => folder.startsWith(outer) && withIdentity.has(outer));
    const isNotes = workspaces.some((outer) => folder.startsWith(`${outer}memory/`));
    if (!isNotes && (!isNested || (withSoul.has(folder) && withAgents.has(folder)))) workspaces.push(folder);
  }
  return workspaces;
}

export interface FolderBootOptions extends HostOptions {
  readonly runtime?: RuntimeSpec | undefined;
  /** Also read the files that no session loads. */
  readonly readsAll?: boolean;
  /** Read from OpenClaw's record which files it has dropped. This starts a process. */
  readonly readsGuard?: boolean;
}

/** `paths` are the workspace's markdown files, and `folder` is its path under `root`. */
export function readFolderBootInput(
  context: Context,
  root: string,
  folder: string,
  paths: readonly string[],
  options: FolderBootOptions = {},
): { bootInput: FolderBootInput; problem?: Problem } {
  const workspace = path.resolve(root, folder);
  const host = createHost(context, workspace, options);
  const spec = options.runtime ?? guessRuntime(host);
  const detected = getProfile(spec).detectConfig(host);
  const settings = detected.settings ?? {};
  const version =
    detected.version ??
    ((options.home ?? options.at ?? options.config) ? undefined : findVersionOnPath(context, getProfile(spec)));
  const profile = getProfile(spec, version?.value);
  const guess = `Assumed ${formatProfileTitle(profile)}, ${version?.evidence ?? 'the newest version that Steward knows'}`;

  const observation = observeBoot(profile, host, detected);
  const loadable = paths.filter((file) => options.readsAll || (!observation && profile.mayLoad(file, settings)));
  // A coding agent skips a broken link, so it must not be listed as an unread file.
  const present = observation ? paths.filter((file) => host.stat(`${host.workspace}/${file}`)?.kind === 'file') : paths;
  const { files, skipReasons } = readListedFiles(workspace, loadable);
  const guardStates = options.readsGuard
    ? readGuardStates(detected.guardRecord, workspace, profile.guarded, findNodePrograms(context))
    : undefined;
  return {
    problem: detected.problem,
    bootInput: {
      kind: 'folder',
      runtime: typeof spec === 'string' ? formatRuntimeSpec(profile) : spec,
      folder,
      source: {
        files: { ...Object.fromEntries(present.map((file) => [file, null])), ...observation?.files, ...files },
        skipReasons,
        at: host.workspace,
        settings,
        layout: observation?.layout,
        dropped: guardStates && profile.guarded.filter((file) => guardStates[file] === 'dropped'),
        today: getToday(context),
      },
      configured: detected.settings !== undefined,
      guess:
        options.runtime && (!profile.version || options.runtime === formatRuntimeSpec(profile)) ? undefined : guess,
      assumptions: detected.assumptions.length > 0 || detected.settings ? detected.assumptions : [NO_CONFIG_NOTE],
    },
  };
}

/** Throws unless the folder itself is a workspace, and has a config that its runtime could start with. */
export function readWorkspaceBootInput(context: Context, folder: string, options: FolderBootOptions): FolderBootInput {
  const root = requireFolder(folder);
  const paths = listMarkdownFiles(root);
  const profile = getProfile(options.runtime ?? guessRuntime(createHost(context, root, options)));
  // A coding agent can start in any folder, and instruction files in subfolders belong to the same project.
  const workspaces = profile.codingAgent || profile.evidence === 'custom' ? [] : findWorkspaces(paths);
  if (workspaces.length > 0 && !workspaces.includes('')) {
    const choices = workspaces.map((workspace) => `\n  ${path.resolve(folder, workspace)}`);
    throw new StewardError(
      'invalid',
      `No agent boots from ${folder} itself, but it contains workspaces.`,
      `Preview one of them:${choices.join('')}`,
    );
  }
  const { bootInput, problem } = readFolderBootInput(context, root, '', paths, { ...options, readsGuard: true });
  if (problem) throw StewardError.from(problem);
  return bootInput;
}

export function previewFolder(
  context: Context,
  folder: string,
  session: SessionKind,
  options: FolderBootOptions,
): Boot {
  const forecast = buildForecast(readWorkspaceBootInput(context, folder, options));
  assertSessionSupported(forecast.profile, session);
  return bootForecast(forecast, session);
}
