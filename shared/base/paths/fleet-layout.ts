// Where things stand in a fleet's folder.
import { pathFault } from './names.ts';

export const CONFIG_FILE = 'steward.yaml';
export const SHARED_FOLDER = 'shared/';
export const PUBLIC_KEY_FILE = '.steward/key.pub';

/** A name is also a folder's and a git ref's, on every platform. */
export const AGENT_NAME = /^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$/;
export const NAME_RULE = 'Use letters, digits, - and _, starting with a letter or digit.';

export const agentFolder = (agent: string): string => `agents/${agent}/`;
export const RECORDS_FOLDER = '.steward/agents/';
export const recordFile = (agent: string): string => `${RECORDS_FOLDER}${agent}/record.json`;
export const decisionsFolder = (agent: string): string => `${RECORDS_FOLDER}${agent}/decisions/`;

/** Whether a path is that of a shared file or of an agent's own. */
export const isCurated = (path: string): boolean => curatedFolderOf(path) !== '' && !pathFault(path);

/** The shared folder or the agent's own, for a curated path. */
export const curatedFolderOf = (path: string): string => /^(?:shared|agents\/[^/]+)\//.exec(path)?.[0] ?? '';

/** The curated files and the settings: all that people write in a fleet. */
export const isEdited = (path: string): boolean => isCurated(path) || path === CONFIG_FILE;

/** Whether Steward reads and commits this path. Whatever else people keep in the fleet is left as it is. */
export const isFleetFile = (path: string): boolean =>
  isCurated(path) ||
  [CONFIG_FILE, PUBLIC_KEY_FILE, '.gitattributes'].includes(path) ||
  /^\.steward\/agents\/.*[^/]\.json$/.test(path);

export const CONSTRAINTS_FILE = `${SHARED_FOLDER}constraints.md`;
