// Reads a workspace folder in order to preview its boot. Nothing here writes.
import path from 'node:path';
import { StewardError, type Problem } from '../../../shared/base/errors.ts';
import { baseName } from '../../../shared/base/paths/paths.ts';
import { isMarkdown } from '../../../shared/base/paths/file-kinds.ts';
import { bootOf, forecastOf, NO_CONFIG } from '../../../shared/preview/boot/forecast.ts';
import type { FolderSubject } from '../../../shared/preview/boot/subject.ts';
import type { Boot } from '../../../shared/runtimes/common/boot/boot.ts';
import type { Session } from '../../../shared/base/sessions.ts';
import { guessRuntime } from '../../../shared/runtimes/runtimes.ts';
import { checkSession, profileFor, specOf, titleOf, type Spec } from '../../../shared/runtimes/runtimes.ts';
import { todayOf, type Context } from '../../platform/context.ts';
import { existingFolder } from '../../platform/disk/folder.ts';
import { isOwnFolder, list, read } from '../../platform/disk/scan.ts';
import { guardStates, nodesFor } from './guard-record.ts';
import { hostOf, type HostOptions } from './host.ts';
import { versionOnPath } from './install.ts';
import { observe } from './observe.ts';

/** Workspaces and their notes are near the top. The limit keeps a folder full of checkouts quick to open. */
const DEEPEST = 5;
const IDENTITY_FILES = new Set(['soul.md', 'identity.md', 'memory.md']);

export function markdownIn(root: string): readonly string[] {
  const enters = (folder: string): boolean =>
    isOwnFolder(folder) && (folder.split('/').length <= DEEPEST || /(?:^|\/)memory\//.test(folder));
  return list(root, { enters, includes: (file) => isMarkdown(file) && !baseName(file).startsWith('.') }).paths;
}

/** Finds the folders that an agent boots from, given a list of files. Each ends in `/`, and the top folder is ''. */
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
  // Inside a workspace, one such file is just a note or an extra boot file. A nested workspace needs both SOUL.md and AGENTS.md.
  const found: string[] = [];
  for (const folder of [...new Set([...withAgents, ...withIdentity])].toSorted()) {
    const inside = found.some((outer) => folder.startsWith(outer) && withIdentity.has(outer));
    const isNotes = found.some((outer) => folder.startsWith(`${outer}memory/`));
    if (isNotes) continue;
    if (!inside || (withSoul.has(folder) && withAgents.has(folder))) found.push(folder);
  }
  return found;
}

export interface FolderOptions extends HostOptions {
  readonly runtime?: Spec | undefined;
  /** Also read the files that no session loads. */
  readonly readsAll?: boolean;
  /** Read from OpenClaw's record which files it has dropped. This starts a process. */
  readonly readsGuard?: boolean;
}

/** `paths` are the workspace's markdown files, and `folder` is its path under `root`. */
export function folderSubject(
  context: Context,
  root: string,
  folder: string,
  paths: readonly string[],
  options: FolderOptions = {},
): { subject: FolderSubject; problem?: Problem } {
  const workspace = path.resolve(root, folder);
  const host = hostOf(context, workspace, options);
  const named = options.runtime ?? guessRuntime(host);
  const survey = profileFor(named).survey(host);
  const settings = survey.settings ?? {};
  const version =
    survey.version ??
    ((options.home ?? options.at ?? options.config) ? undefined : versionOnPath(context, profileFor(named)));
  const profile = profileFor(named, version?.value);
  const guess = `No ${options.runtime ? 'version' : 'runtime'} was given: ${titleOf(profile)}, ${version?.evidence ?? 'the newest that Steward knows'}`;

  const observed = observe(profile, host, survey);
  const loadable = paths.filter((file) => options.readsAll || (!observed && profile.mayLoad(file, settings)));
  // A coding agent skips a broken link, so it must not be listed as an unread file.
  const present = observed ? paths.filter((file) => host.stat(`${host.workspace}/${file}`)?.kind === 'file') : paths;
  const { files, oddities } = read(workspace, loadable);
  const guard = options.readsGuard
    ? guardStates(survey.guardRecord, workspace, profile.guarded, nodesFor(context))
    : undefined;
  return {
    problem: survey.problem,
    subject: {
      kind: 'folder',
      runtime: typeof named === 'string' ? specOf(profile) : named,
      folder,
      source: {
        files: { ...Object.fromEntries(present.map((file) => [file, null])), ...observed?.files, ...files },
        oddities,
        at: host.workspace,
        settings,
        layout: observed?.layout,
        dropped: guard && profile.guarded.filter((file) => guard[file] === 'dropped'),
        today: todayOf(context),
      },
      configured: survey.settings !== undefined,
      guess: options.runtime && (!profile.version || options.runtime === specOf(profile)) ? undefined : guess,
      assumptions: survey.assumptions.length > 0 || survey.settings ? survey.assumptions : [NO_CONFIG],
    },
  };
}

/** Throws unless the folder itself is a workspace, and has a config that its runtime could start with. */
export function workspaceSubject(context: Context, folder: string, options: FolderOptions): FolderSubject {
  const root = existingFolder(folder);
  const paths = markdownIn(root);
  const profile = profileFor(options.runtime ?? guessRuntime(hostOf(context, root, options)));
  // A coding agent can start in any folder, and instruction files in subfolders belong to the same project.
  const workspaces = profile.rooted || profile.evidence === 'custom' ? [] : workspacesAmong(paths);
  if (workspaces.length > 0 && !workspaces.includes('')) {
    const choices = workspaces.map((workspace) => `\n  ${path.resolve(folder, workspace)}`);
    throw new StewardError(
      'invalid',
      `No agent boots from ${folder} itself, but it holds workspaces.`,
      `Preview one of them:${choices.join('')}`,
    );
  }
  const { subject, problem } = folderSubject(context, root, '', paths, { ...options, readsGuard: true });
  if (problem) throw StewardError.from(problem);
  return subject;
}

export function previewFolder(context: Context, folder: string, session: Session, options: FolderOptions): Boot {
  const forecast = forecastOf(workspaceSubject(context, folder, options));
  checkSession(forecast.profile, session);
  return bootOf(forecast, session);
}
