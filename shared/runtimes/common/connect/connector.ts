import type { Table } from '../../../base/table.ts';
import type { Hindrance } from '../../../documents/preflight/enforcement.ts';
import { shellWord } from '../../../documents/preflight/tools.ts';
import type { Host } from '../boot/host.ts';
import type { Configs } from './configs.ts';

/** One workspace on its machine. */
export interface Site {
  readonly agent: string;
  readonly host: Host;
  readonly runtime: string;
  readonly version: string;
  /** The runtime's own folder, for one that has its files there. */
  readonly home: string;
  /** Node, and the script of the `steward` command. */
  readonly program: readonly string[];
  readonly stateFolder: string;
}

/** How Steward's hook and MCP server get into one runtime's config. */
export interface Connector {
  /** Doing it again changes nothing. */
  connect(configs: Configs, site: Site): void;
  disconnect(configs: Configs, site: Site): void;
  /** Why the runtime would not run the hook, as its configs are. */
  hindrance(configs: Configs, site: Site): Hindrance | undefined;
  seesPrompts?(configs: Configs, site: Site): boolean;
  /** What makes the runtime take up a new config. */
  readonly restart: string;
}

export const HOOK_SECONDS = 20;

/** Single quotes mean nothing to Windows, and a backslash is a part of its paths. */
const quotedWord = (word: string): string =>
  /^[a-z]:[\\/]/i.test(word) ? `"${word.replaceAll('\\', '/')}"` : shellWord(word);

/** It names all that it needs, since a runtime gives its hooks an environment and a folder of its own choosing. */
export const hookLine = ({ program, runtime, host, stateFolder }: Site): string =>
  [...program, 'hook', runtime, '--workspace', host.workspace, '--state', stateFolder].map(quotedWord).join(' ');

/** The MCP server's name in a config, and how it is started. */
export const SERVER = 'steward';

export const serverFor = ({ program: [command, ...script], host, stateFolder }: Site): Table => ({
  command,
  args: [...script, 'mcp', '--workspace', host.workspace, '--state', stateFolder],
});

/** Whichever copy of Steward it starts. One runtime folder serves one agent. */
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
