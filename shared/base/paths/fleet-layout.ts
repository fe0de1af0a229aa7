// The paths of the files and folders in a fleet.
import { findPathProblem } from './path-rules.ts';

export const CONFIG_FILE = 'steward.yaml';
export const SHARED_FOLDER = 'shared/';
export const PUBLIC_KEY_FILE = '.steward/key.pub';

/** An agent's name is also used for a folder and a git ref, so it must be valid for both on every platform. */
export const AGENT_NAME_PATTERN = /^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$/;
export const AGENT_NAME_HINT = 'Use letters, digits, - and _, starting with a letter or digit.';

export const getAgentFolder = (agent: string): string => `agents/${agent}/`;
export const RECORDS_FOLDER = '.steward/agents/';
export const getAgentRecordPath = (agent: string): string => `${RECORDS_FOLDER}${agent}/record.json`;
export const getDecisionsFolder = (agent: string): string => `${RECORDS_FOLDER}${agent}/decisions/`;

/** Whether a fleet path is a shared file or one of an agent's own files. */
export const isContentFile = (path: string): boolean => getContentFolder(path) !== '' && !findPathProblem(path);

/** `shared/` or `agents/NAME/`, whichever contains the path. Empty if neither does. */
export const getContentFolder = (path: string): string => /^(?:shared|agents\/[^/]+)\//.exec(path)?.[0] ?? '';

/** Content files and steward.yaml are the only files in a fleet that people edit. */
export const isUserEditable = (path: string): boolean => isContentFile(path) || path === CONFIG_FILE;

/** Whether Steward reads and commits this path. It leaves all other files in the fleet alone. */
export const isFleetFile = (path: string): boolean =>
  isContentFile(path) ||
  [CONFIG_FILE, PUBLIC_KEY_FILE, '.gitattributes'].includes(path) ||
  /^\.steward\/agents\/.*[^/]\.json$/.test(path);

export const CONSTRAINTS_FILE = `${SHARED_FOLDER}constraints.md`;
