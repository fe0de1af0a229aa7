// Tells which of a fleet's files are notes, so that History never calls them approved.
import { memoize } from '../../../shared/base/memoize.ts';
import { getAgentFolder, getContentFolder } from '../../../shared/base/paths/fleet-layout.ts';
import { createReachLookup } from '../../../shared/preview/boot/reach.ts';
import { getProfile } from '../../../shared/runtimes/runtimes.ts';
import { renderWorkspace } from '../../../shared/sync/fleet/render.ts';
import { getToday } from '../../platform/context.ts';
import { loadAgent, type LoadedAgent } from '../agents/agent.ts';
import type { Fleet } from '../repository/fleet.ts';

export interface AgentFiles {
  /** Maps each path in the workspace to its file in the fleet. */
  readonly sources: Readonly<Record<string, string>>;
  /** These take a path in the fleet. The file need not exist any more. */
  readonly getWorkspacePath: (file: string) => string;
  readonly isNote: (file: string) => boolean;
}

export function mapAgentFiles(fleet: Fleet, { syncState }: LoadedAgent): AgentFiles {
  const { name, config } = syncState;
  const getReach = createReachLookup(syncState, fleet, getToday(fleet.context));
  const { sources } = renderWorkspace(name, fleet, getProfile(config.runtime));
  const paths = new Map(Object.entries(sources).map(([path, source]) => [source, path]));
  const getWorkspacePath = (file: string): string => paths.get(file) ?? file.slice(getContentFolder(file).length);
  const isNote = (file: string): boolean => file.startsWith(getAgentFolder(name)) && getReach(getWorkspacePath(file)).isNote;
  return { sources, getWorkspacePath, isNote };
}

/** Loads an agent only when one of its files is asked for. An agent that is retired or cannot be read has no notes. */
export function createNoteTest(fleet: Fleet): (agent: string, file: string) => Promise<boolean> {
  const getFiles = memoize((agent: string) =>
    loadAgent(fleet, agent)
      .then((loaded) => mapAgentFiles(fleet, loaded))
      .catch(() => undefined),
  );
  return async (agent, file) => (await getFiles(agent))?.isNote(file) ?? false;
}
