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
  input: PreviewTargetInput,
): Promise<PreviewTarget> {
  const fleet = Fleet.read(context, root);
  const { syncState } = await loadAgent(fleet, agent);
  const bootInput = buildAgentBootInput(syncState, fleet, getToday(context), () => input.runtime !== undefined);
  const current = getProfile(bootInput.runtime);
  const givenRuntime = input.runtime === undefined ? undefined : resolveRuntimeSpec(fleet.config, input.runtime);
  const profile = getProfile(
    givenRuntime ?? bootInput.runtime,
    givenRuntime === current.runtime ? current.version : undefined,
  );
  if (profile.runtime !== current.runtime && (profile.codingAgent ?? current.codingAgent)) {
    throw new StewardError(
      'invalid',
      `${agent} runs ${current.title}, and ${profile.title} keeps its files in a different place.`,
      `To see what ${profile.title} would load, preview the workspace’s folder with that runtime.`,
    );
  }
  const at = input.at ?? syncState.expected.machine?.at;
  const detected =
    input.config === undefined
      ? undefined
      : profile.detectConfig(createHost(context, fleet.root, { config: input.config, at }));
  if (detected?.problem) throw StewardError.from(detected.problem);
  const runtime = typeof givenRuntime === 'string' ? formatRuntimeSpec(profile) : givenRuntime;
  return { bootInput, options: { runtime, settings: detected?.settings, at: input.at }, rates: syncState.config.cost };
}
