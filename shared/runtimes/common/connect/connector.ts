import type { UnknownRecord } from '../../../base/unknown-values.ts';
import type { HookProblem } from '../../../documents/preflight/hook-report.ts';
import { quoteShellWord } from '../../../documents/preflight/tools.ts';
import type { Host } from '../boot/host.ts';
import type { ConfigEditor } from './config-editor.ts';

/** The workspace to connect, on its machine. */
export interface ConnectTarget {
  readonly agent: string;
  readonly host: Host;
  readonly runtime: string;
  readonly version: string;
  /** The runtime's own folder, if it keeps its files there. */
  readonly home: string;
  /** Node, and the script of the `steward` command. */
  readonly program: readonly string[];
  readonly stateFolder: string;
}

/** Adds Steward's hook and MCP server to one runtime's config, and removes them. */
export interface Connector {
  /** Calling it a second time changes nothing. */
  connect(configs: ConfigEditor, target: ConnectTarget): void;
  disconnect(configs: ConfigEditor, target: ConnectTarget): void;
  /** Why the runtime would not run the hook with its current configs. */
  findProblem(configs: ConfigEditor, target: ConnectTarget): HookProblem | undefined;
  seesPrompts?(configs: ConfigEditor, target: ConnectTarget): boolean; // whether the runtime shows its prompts to the hook
  /** Whether the hook can give the model a text in a private session. */
  addsContext?(configs: ConfigEditor, target: ConnectTarget): boolean;
  /** Tells the user how to make the runtime read its new config. */
  readonly restartHint: string;
}

export const HOOK_TIMEOUT_SECONDS = 20;

/** Windows does not support single quotes, and its paths contain backslashes. */
const quoteArgument = (word: string): string =>
  /^[a-z]:[\\/]/i.test(word) ? `"${word.replaceAll('\\', '/')}"` : quoteShellWord(word);

/** All paths are explicit, because the runtime chooses the hook's environment and working folder. */
export const formatHookCommand = ({ program, runtime, host, stateFolder }: ConnectTarget): string =>
  [...program, 'hook', runtime, '--workspace', host.workspace, '--state', stateFolder].map(quoteArgument).join(' ');

export const MCP_SERVER_NAME = 'steward';

export function createMcpServerEntry({ program, host, stateFolder }: ConnectTarget): UnknownRecord {
  const [command, ...script] = program;
  return { command, args: [...script, 'mcp', '--workspace', host.workspace, '--state', stateFolder] };
}

/** Matches the hook of any install of Steward, for any workspace, because one runtime folder serves only one agent. */
export const isStewardHookCommand = (line: unknown, { runtime }: ConnectTarget): boolean =>
  typeof line === 'string' && line.includes(` hook ${runtime} --workspace `) && line.includes(' --state ');

export const RECONNECT_HINT = { next: 'Run `steward agent connect` on its machine again.', connects: true };

export const describeMissingHook = (file: string): HookProblem => ({
  kind: 'broken',
  message: `Steward’s entry in ${file} was changed or removed.`,
  ...RECONNECT_HINT,
});

export const describeDisabledHook = (file: string, setting: string): HookProblem => ({
  kind: 'disabled',
  message: `${file} disables the hook with ${setting}.`,
  next: 'Remove that setting.',
});
