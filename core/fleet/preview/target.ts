// Loads the target of a preview: either an agent in a fleet, or a folder.
import { z } from 'zod';
import { StewardError } from '../../../shared/base/errors.ts';
import type { ForecastOptions } from '../../../shared/preview/boot/forecast.ts';
import type { BootInput } from '../../../shared/preview/boot/input.ts';
import type { Profile } from '../../../shared/runtimes/common/boot/boot.ts';
import {
  findRuntime,
  formatProfileTitle,
  formatRuntimeSpec,
  getProfile,
  RUNTIMES,
} from '../../../shared/runtimes/runtimes.ts';
import type { CostRates } from '../../../shared/sync/fleet/config.ts';
import { readWorkspaceBootInput } from '../../host/boot/folder.ts';
import type { Context } from '../../platform/context.ts';

const optionalText = z.string().optional();

/** With `folder`, the fleet at `root` is used only for its custom profiles. */
export const previewTargetSchema = z.object({
  root: optionalText,
  agent: optionalText,
  folder: optionalText,
  runtime: optionalText,
  config: optionalText,
  at: optionalText,
  home: optionalText,
  cwd: optionalText,
});
export type PreviewTargetInput = z.infer<typeof previewTargetSchema>;

export interface PreviewTarget {
  readonly bootInput: BootInput;
  readonly options: ForecastOptions;
  readonly rates: CostRates;
}

/** Resolves another version of the same runtime, given by its full name or only its number. The default is the newest. */
export function resolveOtherVersion(profile: Profile, givenVersion: string | undefined): string {
  if (!findRuntime(profile)?.versions.length)
    throw new StewardError(
      'invalid',
      `Steward knows no versions of ${formatProfileTitle(profile)}.`,
      'There is nothing to compare.',
    );
  const other = getProfile(
    givenVersion === undefined
      ? profile.runtime
      : givenVersion.includes('@') || RUNTIMES.some(({ name }) => name === givenVersion)
        ? givenVersion
        : `${profile.runtime}@${givenVersion}`,
  );
  if (other.runtime === profile.runtime) return formatRuntimeSpec(other);
  throw new StewardError(
    'invalid',
    `${formatProfileTitle(other)} is not a version of ${profile.title}.`,
    `Give a version, such as ${formatRuntimeSpec(getProfile(profile.runtime))}.`,
  );
}

/** Imported only when used, so that the preview of a folder starts faster. */
const importFleetTarget = (): Promise<typeof import('./fleet-target.ts')> => import('./fleet-target.ts');

export async function loadPreviewTarget(context: Context, input: PreviewTargetInput): Promise<PreviewTarget> {
  if (input.folder !== undefined) {
    const { root, runtime: name, ...options } = input;
    const runtime = name && root ? (await importFleetTarget()).resolveFleetRuntime(context, root, name) : name;
    return {
      bootInput: readWorkspaceBootInput(context, input.folder, { ...options, runtime }),
      options: {},
      rates: {},
    };
  }
  if (input.root === undefined || input.agent === undefined)
    throw new StewardError(
      'invalid',
      'There is nothing to preview.',
      'Give a folder, or a fleet and one of its agents.',
    );
  return (await importFleetTarget()).loadAgentTarget(context, input.root, input.agent, input);
}
