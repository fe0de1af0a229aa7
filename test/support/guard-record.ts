// OpenClaw's record, in a real SQLite database with its real table. `npm run conformance` has the real runtime write it.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';

export const NODE = Number.parseInt(process.versions.node, 10) >= 24 ? process.execPath : process.env.STEWARD_NODE24;
const sha256 = (text) => createHash('sha256').update(text).digest('hex');

const WRITE = `
const db = new (require('node:sqlite').DatabaseSync)(process.argv[1]);
db.exec('pragma journal_mode = wal; drop table if exists plugin_state_entries');
db.exec('create table plugin_state_entries (plugin_id TEXT NOT NULL, namespace TEXT NOT NULL, entry_key TEXT NOT NULL, value_json TEXT NOT NULL, created_at INTEGER NOT NULL, expires_at INTEGER, PRIMARY KEY (plugin_id, namespace, entry_key)) STRICT');
db.prepare("insert into plugin_state_entries values ('core:memory-artifact-provenance', 'workspace-files', 'key', ?, 0, null)").run(process.argv[2]);
db.close();`;

export function writeGuardRecord(database, workspace, relativePath, text, originClass) {
  const row = { version: 1, workspaceKey: sha256(workspace), relativePath, fileHash: sha256(text), originClass };
  execFileSync(NODE, ['--no-warnings', '-e', WRITE, database, JSON.stringify(row)]);
}
