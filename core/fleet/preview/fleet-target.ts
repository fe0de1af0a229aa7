import { StewardError } from '../../../shared/base/errors.ts';
import { buildAgentBootInput } from '../../../shared/preview/boot/input.ts';
import { formatRuntimeSpec, getProfile } from '../../../shared/runtimes/runtimes.ts';
import { resolveRuntimeSpec } from '../../../shared/sync/fleet/config.ts';
import { createHost } from '../../host/boot/host.ts';
import { getToday, type Context } from '../../platform/context.ts';
import { loadAgent } from '../agents/agent.ts';
import { Fleet } from '../repository/fleet.ts';
import type { PreviewTarget, PreviewTargetInput } from './target.ts';

export const resolveFleetRuntime = (
  context: Context,
  root: string,
  name: string,
): ReturnType<typeof resolveRuntimeSpec> => resolveRuntimeSpec(Fleet.read(context, root).config, name);

export async function loadAgentTarget(
  context: Context,
  root: string,
  agent: string,
  given: PreviewTargetInput,
): Promise<PreviewTarget> {
  const fleet = Fleet.read(context, root);
  const { syncState } = await loadAgent(fleet, agent);
  const subject = buildAgentBootInput(syncState, fleet, getToday(context), () => given.runtime !== undefined);
  const own = getProfile(subject.runtime);
  const named = given.runtime === undefined ? undefined : resolveRuntimeSpec(fleet.config, given.runtime);
  const other = getProfile(named ?? subject.runtime, named === own.runtime ? own.version : undefined);
  if (other.runtime !== own.runtime && (other.rooted ?? own.rooted)) {
    throw new StewardError(
      'invalid',
      `${agent} runs ${own.title}, and ${other.title} keeps its files in a different place.`,
      `To see what ${other.title} would load, preview the workspace’s folder with that runtime.`,
    );
  }
  const at = given.at ?? syncState.expected.machine?.at;
  const detected =
    given.config === undefined
      ? undefined
      : other.detectConfig(createHost(context, fleet.root, { config: given.config, at }));
  if (detected?.problem) throw StewardError.from(detected.problem);
  const runtime = typeof named === 'string' ? formatRuntimeSpec(other) : named;
  return { subject, options: { runtime, settings: detected?.settings, at: given.at }, rates: syncState.config.cost };
}
