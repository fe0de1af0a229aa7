// Converts a runtime's tool call to an action. Also has the `tool` matcher.
import { asRecord } from '../../base/unknown-values.ts';
import type { PlannedAction } from './action.ts';
import { compileWildcard, expandBraces } from './glob.ts';

/** The file tools of runtimes and MCP servers, in lower case and without underscores. */
const WRITE_TOOLS =
  /^(?:multiedit|notebookedit|applypatch|(?:write|edit|replace|patch)(?:file)?|(?:create|append|delete|remove|move|rename)(?:file|directory)s?)$/;
const READ_TOOLS = /^(?:read|readfile|readmanyfiles|glob|grep|grepsearch|searchfiles|ls|listdirectory)$/;

const COMMAND_KEY = /^(?:command|cmd)$/i;
const FOLDER_KEY = /^(?:cwd|workdir|working_?dir(?:ectory)?|dir_path)$/i;
const PATH_KEY = /(?:path|file|filename|dir|directory|folder)s?$|^(?:source|destination|src|dest|glob|include)$/i;
const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): *(.+)$/gm;

const MAX_DEPTH = 32;

function collectStrings(value: unknown, key = '', depth = 0): [key: string, text: string][] {
  if (typeof value === 'string' || typeof value === 'number') return [[key, String(value)]];
  if (depth > MAX_DEPTH) return [];
  if (Array.isArray(value)) return value.flatMap((item) => collectStrings(item, key, depth + 1));
  return Object.entries(asRecord(value)).flatMap(([name, item]) => collectStrings(item, name, depth + 1));
}

export const quoteShellWord = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

/** Recognizes tools by their arguments, so that an MCP server's shell or file tool is checked like a built-in one. */
export function toolCallToAction(tool: string, input: unknown): PlannedAction {
  const fields = asRecord(input);
  const strings = collectStrings(input);
  const isPatch = (text: string): boolean => text.trimStart().startsWith('*** Begin Patch');
  const commandValue = Object.entries(fields).find(([key]) => COMMAND_KEY.test(key))?.[1];
  const line = Array.isArray(commandValue)
    ? collectStrings(commandValue)
        .map(([, word]) => quoteShellWord(word))
        .join(' ')
    : commandValue;
  const command = typeof line === 'string' && !isPatch(line) ? line : undefined;
  const cwd = command === undefined ? undefined : strings.find(([key]) => FOLDER_KEY.test(key))?.[1];

  const patchedPaths = strings.flatMap(([, text]) =>
    text.includes('*** Begin Patch') ? Array.from(text.matchAll(PATCHED_FILE), ([, path = '']) => path.trim()) : [],
  );
  const name = (stripServerPrefix(tool) ?? tool).toLowerCase().replaceAll('_', '');
  // In a shell call, the description and justification do not affect what runs.
  const others =
    command === undefined
      ? strings
      : strings.filter(([key]) => !/^(?:command|cmd|description|justification)$/i.test(key));
  return {
    tool,
    command,
    cwd,
    paths: [
      ...others.flatMap(([key, text]) => (PATH_KEY.test(key) && text !== cwd && text !== '' ? [text] : [])),
      ...patchedPaths,
    ],
    effect: WRITE_TOOLS.test(name) || patchedPaths.length > 0 ? 'write' : READ_TOOLS.test(name) ? 'read' : undefined,
    texts: others.map(([, text]) => text),
  };
}

/** Runtimes name an MCP tool `mcp__server__tool`, `mcp_server_tool` or `server__tool`. */
const stripServerPrefix = (tool: string): string | undefined => /^(?:.*__|mcp_[^_]+_)(.+)$/.exec(tool)?.[1];

const normalizeToolName = (name: string): string => name.toLowerCase().replace(/_+/g, '_');

/** Every name that a constraint can use for this action's tool, whichever runtime the constraint was written for. */
export function getToolAliases({ tool, command, effect }: PlannedAction): string[] {
  const bare = tool && stripServerPrefix(tool);
  const server = tool && bare ? normalizeToolName(tool).replace(/^mcp_/, '') : undefined;
  return [
    ...(tool ? [normalizeToolName(tool)] : []),
    ...(server && bare ? [server, `mcp_${server}`, normalizeToolName(bare)] : []),
    ...(command === undefined ? [] : ['shell', 'bash']),
    ...(effect ? [effect] : []),
  ];
}

export const matchesToolName = (names: readonly string[], glob: string): boolean =>
  expandBraces(normalizeToolName(glob)).some((choice) => names.some(compileWildcard(choice)));

export const STEWARD_TOOLS = [
  'briefing',
  'search',
  'preflight',
  'remember',
  'record_decision',
  'record_attempt',
  'checkpoint',
  'tasks',
  'update_task',
  'report_status',
  'fleet_status',
] as const;

/** Steward's own tools are not checked: their arguments may describe actions, but the tools do not perform them. */
export function isStewardTool(tool: string): boolean {
  const name = /^(?:mcp__?)?steward(?:-[a-z\d-]+)?__?(.+)$/.exec(tool)?.[1];
  return STEWARD_TOOLS.some((each) => each === name);
}
