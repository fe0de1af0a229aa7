// Loads the target of a preview: either an agent in a fleet, or a folder.
import { z } from 'zod';
import { StewardError } from '../../../shared/base/errors.ts';
import type { ForecastOptions } from '../../../shared/preview/boot/forecast.ts';
import type { Subject } from '../../../shared/preview/boot/subject.ts';
import type { Profile } from '../../../shared/runtimes/common/boot/boot.ts';
import { profileFor, runtimeOf, RUNTIMES, specOf, titleOf } from '../../../shared/runtimes/runtimes.ts';
import type { Rates } from '../../../shared/sync/fleet/config.ts';
import { workspaceSubject } from '../../host/boot/folder.ts';
import type { Context } from '../../platform/context.ts';

const text = z.string().optional();

/** With `folder`, the fleet at `root` is used only for its custom profiles. */
export const targetSchema = z.object({
  root: text,
  agent: text,
  folder: text,
  runtime: text,
  config: text,
  at: text,
  home: text,
  cwd: text,
});
export type Given = z.infer<typeof targetSchema>;

export interface Target {
  readonly subject: Subject;
  readonly options: ForecastOptions;
  readonly rates: Rates;
}

/** Resolves another version of the same runtime, given by its full name or only its number. The default is the newest. */
export function asRuntimeOf(own: Profile, named: string | undefined): string {
  if (!runtimeOf(own)?.versions.length)
    throw new StewardError('invalid', `Steward knows no versions of ${titleOf(own)}.`, 'There is nothing to compare.');
  const other = profileFor(
    named === undefined
      ? own.runtime
      : named.includes('@') || RUNTIMES.some(({ name }) => name === named)
        ? named
        : `${own.runtime}@${named}`,
  );
  if (other.runtime === own.runtime) return specOf(other);
  throw new StewardError(
    'invalid',
    `${titleOf(other)} is not a version of ${own.title}.`,
    `Name one, such as ${specOf(profileFor(own.runtime))}.`,
  );
}

/** Imported only when used, so that the preview of a folder starts faster. */
const inFleet = (): Promise<typeof import('./fleet-target.ts')> => import('./fleet-target.ts');

async function folderTarget(
  context: Context,
  folder: string,
  { root, runtime: named, ...given }: Given,
): Promise<Target> {
  const runtime = named && root ? (await inFleet()).runtimeNamedIn(context, root, named) : named;
  return { subject: workspaceSubject(context, folder, { ...given, runtime }), options: {}, rates: {} };
}

export async function targetOf(context: Context, given: Given): Promise<Target> {
  if (given.folder !== undefined) return folderTarget(context, given.folder, given);
  if (given.root === undefined || given.agent === undefined)
    throw new StewardError(
      'invalid',
      'There is nothing to preview.',
      'Give a folder, or a fleet and one of its agents.',
    );
  return (await inFleet()).agentTarget(context, given.root, given.agent, given);
}
