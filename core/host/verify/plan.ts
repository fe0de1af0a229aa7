// All that can be settled, or refused, before anything is written or started.
import { StewardError } from '../../../shared/base/errors.ts';
import type { Boot, Session } from '../../../shared/runtimes/common/boot/boot.ts';
import type { Host, Survey } from '../../../shared/runtimes/common/boot/host.ts';
import { specOf } from '../../../shared/runtimes/runtimes.ts';
import type { Context } from '../../platform/context.ts';
import { existingFolder } from '../../platform/disk/folder.ts';
import { hostOf, type HostOptions } from '../boot/host.ts';
import { previewFolder } from '../boot/preview-folder.ts';
import { choose, type Choice } from './choose.ts';
import { commandOf } from './install.ts';
import { findIsolation, type Isolation } from './isolation.ts';
import { checkMayRun } from './turn.ts';

export interface PlanOptions extends Omit<HostOptions, 'at'> {
  readonly install: string;
  readonly runtime?: string | undefined;
  readonly session: Session;
  readonly node: string;
  readonly allowNetwork?: boolean | undefined;
}

export interface Plan extends Choice {
  /** The user's own machine, and the preview of the folder itself. */
  readonly host: Host;
  readonly survey: Survey;
  readonly original: Boot | undefined;
  readonly command: readonly string[];
  /** The way into a namespace, or why there is none. */
  readonly isolation: Isolation | string;
}

/** Undefined for a folder that is too large to list, of which a part can still be copied and booted. */
function previewIfListable(...args: Parameters<typeof previewFolder>): Boot | undefined {
  try {
    return previewFolder(...args);
  } catch (error) {
    if (error instanceof StewardError && error.kind === 'limit') return undefined;
    throw error;
  }
}

export function planFor(context: Context, folder: string, options: PlanOptions): Plan {
  if (process.platform === 'win32')
    throw new StewardError('refused', 'Steward cannot boot a runtime on Windows.', 'Run it under WSL.');
  const { session, node } = options;
  const workspace = existingFolder(folder);
  const host = hostOf(context, workspace, options);
  const { profile, launch, install } = choose(host, options.install, options.runtime, session);
  const runtime = specOf(profile);
  const command = commandOf(install, launch, node);
  const survey = profile.survey(host);
  if (survey.problem) throw StewardError.from(survey.problem);
  const original = previewIfListable(context, workspace, session, { ...options, runtime });
  const isolation = findIsolation(context.programFolders ?? []);
  checkMayRun(isolation, options.allowNetwork);
  return { profile, launch, install, host, survey, original, command, isolation };
}
