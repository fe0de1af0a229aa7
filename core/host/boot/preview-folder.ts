import path from 'node:path';
import { StewardError } from '../../../shared/base/errors.ts';
import { bootOf, forecastOf } from '../../../shared/preview/boot/forecast.ts';
import type { FolderSubject } from '../../../shared/preview/boot/subject.ts';
import type { Boot, Session } from '../../../shared/runtimes/common/boot/boot.ts';
import { guessRuntime } from '../../../shared/runtimes/guess.ts';
import { checkSession, profileFor } from '../../../shared/runtimes/runtimes.ts';
import type { Context } from '../../platform/context.ts';
import { existingFolder } from '../../platform/disk/folder.ts';
import { folderSubject, markdownIn, workspacesAmong, type FolderOptions } from './folder.ts';
import { hostOf } from './host.ts';

/** A folder that must itself be a workspace, with a config that its runtime could start with. */
export function workspaceSubject(context: Context, folder: string, options: FolderOptions): FolderSubject {
  const root = existingFolder(folder);
  const paths = markdownIn(root);
  const profile = profileFor(options.runtime ?? guessRuntime(hostOf(context, root, options)));
  // A coding agent starts in any folder, and instruction files further down are part of its one project.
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
