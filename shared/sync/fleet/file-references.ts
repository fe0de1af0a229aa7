// Checks that the files named in settings exist.
import type { Files } from '../../base/paths/files.ts';
import { CONFIG_FILE, SHARED_FOLDER } from '../../base/paths/fleet-layout.ts';
import { foldCase } from '../../base/paths/path-rules.ts';
import { SOUL } from '../boot-block/block.ts';
import type { AgentConfig, FleetConfig } from './config.ts';
import { createPolicyMatcher, createUnsearchedFilter } from './policies.ts';
import { getFolderFiles, getSharedName } from './render.ts';

/** The exact match in `names`, or else the only name that matches `given` if upper and lower case are ignored. */
export function resolveNameCase(names: readonly string[], given: string): string | undefined {
  const matches = names.filter((name) => foldCase(name) === foldCase(given));
  return matches.includes(given) ? given : matches.length === 1 ? matches[0] : undefined;
}

/** The files that the boot block can include. */
export const listBlockFiles = (files: Files): string[] => [SOUL, ...Object.keys(getFolderFiles(files, SHARED_FOLDER))];

const formatMissingFile = (setting: string, name: string, owner: string): string =>
  `${CONFIG_FILE}: ${setting} refers to ${name}, but ${owner} has no such file.`;

export const findUnmatchedFleetSettings = (files: Files, { boot }: FleetConfig): string[] =>
  Object.keys(boot)
    .filter((name) => !listBlockFiles(files).includes(getSharedName(name)))
    .map((name) => formatMissingFile('boot', name, SHARED_FOLDER));

/** `names` are the workspace paths of the agent's files. */
export const findUnmatchedAgentSettings = (
  agent: string,
  { policies, unsearched = [] }: AgentConfig,
  names: readonly string[],
): string[] => [
  ...Object.keys(policies).flatMap((glob) =>
    names.some(createPolicyMatcher(glob)) ? [] : formatMissingFile('policies', glob, agent),
  ),
  ...unsearched.flatMap((glob) =>
    names.some(createUnsearchedFilter([glob])) ? [] : formatMissingFile('unsearched', glob, agent),
  ),
];
