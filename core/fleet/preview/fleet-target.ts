import { StewardError } from '../../../shared/base/errors.ts';
import { agentSubject } from '../../../shared/preview/boot/subject.ts';
import { profileFor, specOf } from '../../../shared/runtimes/runtimes.ts';
import { specIn } from '../../../shared/sync/fleet/config.ts';
import { hostOf } from '../../host/boot/host.ts';
import { todayOf, type Context } from '../../platform/context.ts';
import { loadAgent } from '../agents/agent.ts';
import { Fleet } from '../repository/fleet.ts';
import type { Given, Target } from './target.ts';

export const runtimeNamedIn = (context: Context, root: string, name: string): ReturnType<typeof specIn> =>
  specIn(Fleet.read(context, root).config, name);

export async function agentTarget(context: Context, root: string, agent: string, given: Given): Promise<Target> {
  const fleet = Fleet.read(context, root);
  const { standing } = await loadAgent(fleet, agent);
  const subject = agentSubject(standing, fleet, todayOf(context), () => given.runtime !== undefined);
  const own = profileFor(subject.runtime);
  const named = given.runtime === undefined ? undefined : specIn(fleet.config, given.runtime);
  const other = profileFor(named ?? subject.runtime, named === own.runtime ? own.version : undefined);
  if (other.runtime !== own.runtime && (other.rooted ?? own.rooted)) {
    throw new StewardError(
      'invalid',
      `${agent} runs ${own.title}, and ${other.title} keeps its files elsewhere.`,
      `To see what ${other.title} would load, preview the workspace’s folder with that runtime.`,
    );
  }
  const at = given.at ?? standing.expected.machine?.at;
  const survey =
    given.config === undefined ? undefined : other.survey(hostOf(context, fleet.root, { config: given.config, at }));
  if (survey?.problem) throw StewardError.from(survey.problem);
  const runtime = typeof named === 'string' ? specOf(other) : named;
  return { subject, options: { runtime, settings: survey?.settings, at: given.at }, rates: standing.config.cost };
}
