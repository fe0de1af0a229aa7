// Checks that the files named in settings exist.
import { CONFIG_FILE, SHARED_FOLDER } from '../../base/paths/fleet-layout.ts';
import { folded } from '../../base/paths/names.ts';
import { pathsUnder, type Files } from '../../base/paths/paths.ts';
import { SOUL } from '../boot-block/block.ts';
import type { AgentConfig, FleetConfig } from './config.ts';
import { leftOutBy, namedBy } from './policies.ts';
import { sharedNameOf } from './render.ts';

/** The exact match in `names`, or else the only name that differs from `given` just in case. */
export function spelledAsIn(names: readonly string[], given: string): string | undefined {
  const alike = names.filter((name) => folded(name) === folded(given));
  return alike.includes(given) ? given : alike.length === 1 ? alike[0] : undefined;
}

/** The files that the boot block can include. */
export const blockFilesIn = (files: Files): string[] => [
  SOUL,
  ...pathsUnder(files, SHARED_FOLDER).map((path) => path.slice(SHARED_FOLDER.length)),
];

const noFile = (setting: string, name: string, owner: string): string =>
  `${CONFIG_FILE}: ${setting} names ${name}, and ${owner} has no such file.`;

export const unmatchedInFleet = (files: Files, { boot }: FleetConfig): string[] =>
  Object.keys(boot)
    .filter((name) => !blockFilesIn(files).includes(sharedNameOf(name)))
    .map((name) => noFile('boot', name, SHARED_FOLDER));

/** `names` are the workspace paths of the agent's files. */
export const unmatchedInAgent = (
  agent: string,
  { policies, unsearched = [] }: AgentConfig,
  names: readonly string[],
): string[] => [
  ...Object.keys(policies).flatMap((glob) => (names.some(namedBy(glob)) ? [] : noFile('policies', glob, agent))),
  ...unsearched.flatMap((glob) => (names.some(leftOutBy([glob])) ? [] : noFile('unsearched', glob, agent))),
];
