// Reads OpenClaw's record of who wrote its memory files. It drops a file that it does not trust from the prompt. Steward never writes the record.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { z } from 'zod';
import type { GuardState } from '../../../shared/sync/protocol/report.ts';
import type { Context } from '../../platform/context.ts';
import { tryOrUndefined } from '../../platform/disk/errors.ts';
import { findExecutable } from './install.ts';

/** Runs in a child process. Node 20 has no SQLite, but OpenClaw needs a Node that does, so the machine has one. */
const QUERY = `
const { DatabaseSync } = require('node:sqlite');
const rows = new DatabaseSync(process.argv[1], { readOnly: true, timeout: 2000 })
  .prepare("select value_json from plugin_state_entries where plugin_id = 'core:memory-artifact-provenance' and value_json not like '%memory/%'")
  .all();
console.log('[' + rows.map((row) => row.value_json) + ']');`;

const rowsSchema = z.array(
  z.object({
    version: z.literal(1),
    workspaceKey: z.string(),
    relativePath: z.string(),
    fileHash: z.string(),
    originClass: z.enum(['agent', 'untrusted']),
  }),
);

const sha256 = (text: string): string => createHash('sha256').update(text).digest('hex');

function readGuardRows(database: string, nodes: readonly string[]): z.infer<typeof rowsSchema> | undefined {
  // Opening an idle database normally leaves two files next to it. If the root user created them, OpenClaw could not write them.
  const address = fs.existsSync(`${database}-wal`) ? database : `${pathToFileURL(database).href}?immutable=1`;
  for (const node of new Set(nodes)) {
    const { status, stdout } = spawnSync(node, ['--no-warnings', '-e', QUERY, address], {
      encoding: 'utf8',
      env: {},
      windowsHide: true,
      timeout: 10_000,
    });
    if (status === 0) return tryOrUndefined(() => rowsSchema.parse(JSON.parse(stdout)));
  }
  return undefined;
}

/** This Node, the one on the PATH when the machine joined, and any on the PATH now. Electron is skipped: running it would open the app again. */
export const findNodePrograms = (
  { isElectron, programFolders = [] }: Context,
  enrolledNodes: readonly string[] = [],
): string[] =>
  [
    ...(isElectron ? [] : [process.execPath]),
    ...enrolledNodes,
    ...programFolders.flatMap((folder) => findExecutable('node', [folder]) ?? []),
  ].filter((node) => fs.existsSync(node));

/** Returns undefined if the record cannot be read. `nodes` are the Node programs to try. */
export function readGuardStates(
  database: string | undefined,
  workspace: string,
  files: readonly string[],
  nodes: readonly string[],
): Record<string, GuardState> | undefined {
  const rows = database && files.length > 0 && fs.existsSync(database) ? readGuardRows(database, nodes) : undefined;
  if (!rows) return undefined;
  const key = sha256(process.platform === 'win32' ? workspace.replaceAll('\\', '/').toLowerCase() : workspace);
  const isKnownHere = rows.some(({ workspaceKey }) => workspaceKey === key);
  const getState = (file: string): GuardState => {
    const text = tryOrUndefined(() => fs.readFileSync(path.join(workspace, file), 'utf8'));
    const fileRows = rows.filter(({ relativePath }) => relativePath === file);
    const row = fileRows.find(({ workspaceKey }) => workspaceKey === key);
    // In a container the runtime sees the workspace at another path, so a row with another key may belong to this file.
    if (!row) return fileRows.length === 0 || isKnownHere ? 'unwritten' : 'watched';
    if (row.originClass === 'untrusted') return 'dropped';
    return row.fileHash === sha256(text ?? '') ? 'watched' : 'at-risk';
  };
  return Object.fromEntries(files.map((file) => [file, getState(file)]));
}
