import type { Table } from '../../../base/table.ts';
import type { Hindrance } from '../../../documents/preflight/enforcement.ts';
import { shellWord } from '../../../documents/preflight/tools.ts';
import type { Host } from '../boot/host.ts';
import type { Configs } from './configs.ts';

/** The workspace to connect, on its machine. */
export interface Site {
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
  connect(configs: Configs, site: Site): void;
  disconnect(configs: Configs, site: Site): void;
  /** Why the runtime would not run the hook with its current configs. */
  hindrance(configs: Configs, site: Site): Hindrance | undefined;
  seesPrompts?(configs: Configs, site: Site): boolean;
  /** Tells the user how to make the runtime read its new config. */
  readonly restart: string;
}

export const HOOK_SECONDS = 20;

/** Windows does not support single quotes, and its paths contain backslashes. */
const quotedWord = (word: string): string =>
  /^[a-z]:[\\/]/i.test(word) ? `"${word.replaceAll('\\', '/')}"` : shellWord(word);

/** All paths are explicit, because the runtime chooses the hook's environment and working folder. */
export const hookLine = ({ program, runtime, host, stateFolder }: Site): string =>
  [...program, 'hook', runtime, '--workspace', host.workspace, '--state', stateFolder].map(quotedWord).join(' ');

export const SERVER = 'steward';

export const serverFor = ({ program: [command, ...script], host, stateFolder }: Site): Table => ({
  command,
  args: [...script, 'mcp', '--workspace', host.workspace, '--state', stateFolder],
});

/** Matches the hook of any copy of Steward, because one runtime folder serves only one agent. */
export const isHookLine = (line: unknown, { runtime }: Site): boolean =>
  typeof line === 'string' && line.includes(` hook ${runtime} --workspace `) && line.includes(' --state ');

export const AGAIN = { next: 'Run `steward agent connect` on its machine again.', connects: true };

export const takenOut = (file: string): Hindrance => ({
  kind: 'broken',
  message: `Steward’s entry in ${file} was changed or taken out.`,
  ...AGAIN,
});

export const switchedOff = (file: string, setting: string): Hindrance => ({
  kind: 'disabled',
  message: `${file} switches the hook off, with ${setting}.`,
  next: 'Take that setting out.',
});
