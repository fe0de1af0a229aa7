// Tells which of a fleet's files are notes, so that History never calls them approved.
import { memoize } from '../../../shared/base/memoize.ts';
import { getAgentFolder } from '../../../shared/base/paths/fleet-layout.ts';
import { createReachLookup } from '../../../shared/preview/boot/reach.ts';
import { getProfile } from '../../../shared/runtimes/runtimes.ts';
import { renderWorkspace } from '../../../shared/sync/fleet/render.ts';
import { getToday } from '../../platform/context.ts';
import { catchProblem } from '../../platform/disk/errors.ts';
import { loadAgent, type LoadedAgent } from '../agents/agent.ts';
import type { Fleet } from '../repository/fleet.ts';

/** `file` is a path in the fleet. The file need not exist any more. */
export function createAgentNoteTest(fleet: Fleet, { syncState }: LoadedAgent): (file: string) => boolean {
  const [getReach, folder] = [createReachLookup(syncState, fleet, getToday(fleet.context)), getAgentFolder(syncState.name)];
  const { sources } = renderWorkspace(syncState.name, fleet, getProfile(syncState.config.runtime));
  const paths = new Map(Object.entries(sources).map(([path, source]) => [source, path]));
  return (file) => file.startsWith(folder) && getReach(paths.get(file) ?? file.slice(folder.length)).isNote;
}

/** Loads an agent only when one of its files is asked for. An agent that is retired or cannot be read has no notes. */
export function createNoteTest(fleet: Fleet): (agent: string, file: string) => Promise<boolean> {
  const getTest = memoize(async (agent: string) => {
    let test: ReturnType<typeof createAgentNoteTest> | undefined;
    await catchProblem(async () => (test = createAgentNoteTest(fleet, await loadAgent(fleet, agent))));
    return test;
  });
  return async (agent, file) => (await getTest(agent))?.(file) ?? false;
}
