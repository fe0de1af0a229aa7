// What `openclaw doctor --fix` does to a workspace from before TOOLS.md and HEARTBEAT.md were retired.
import { pickByKey, type Files } from '../../base/paths/files.ts';
import { formatNumber } from '../../base/text/format.ts';
import { RAW_BYTE, replaceRawBytes, utf8Length } from '../../base/text/raw-bytes.ts';
import type { WorkspaceMigration } from '../common/boot/boot.ts';
import { isVersionAtLeast } from './releases.ts';
import { TOOLS_RETIRED_VERSION } from './rules.ts';
import { hasOwnNotes, withoutToolsReferences, withToolsNotes } from './tools-merge.ts';

const MAX_HEARTBEAT_BYTES = 262_144;

const withoutFile = (files: Files, name: string): Files => pickByKey(files, (path) => path !== name);

function migrateTools(files: Files, unread: readonly string[]): WorkspaceMigration {
  const source = files['TOOLS.md'];
  const unreadName = ['TOOLS.md', ...(source === undefined ? [] : ['AGENTS.md'])].find((name) => unread.includes(name));
  if (unreadName) {
    const doubt = `TOOLS.md is merged into AGENTS.md, and the result is unknown, because Steward cannot see ${unreadName}`;
    return { files: withoutFile(files, 'TOOLS.md'), steps: [`${doubt}.`], doubt };
  }
  if (source === undefined) return { files, steps: [] };
  const tools = replaceRawBytes(source);
  const before = replaceRawBytes(files['AGENTS.md'] ?? '');
  const reworded = withoutToolsReferences(before);
  const after = hasOwnNotes(tools) ? withToolsNotes(reworded, tools) : reworded;

  const steps: string[] = [];
  if (reworded !== before) steps.push('The stock lines in AGENTS.md that point to TOOLS.md are reworded.');
  if (after !== reworded) {
    steps.push(
      `TOOLS.md is merged into the Tools section of AGENTS.md, which goes from ${formatNumber(before.trimEnd().length)} to ${formatNumber(after.trimEnd().length)} characters.`,
    );
  }
  steps.push(
    after === reworded
      ? 'TOOLS.md is removed. It has no notes that are missing from AGENTS.md.'
      : "TOOLS.md is removed, and a copy is kept in OpenClaw's backups folder.",
  );
  return { files: { ...withoutFile(files, 'TOOLS.md'), ...(after === before ? {} : { 'AGENTS.md': after }) }, steps };
}

function migrateHeartbeat(files: Files): WorkspaceMigration {
  const text = files['HEARTBEAT.md'];
  if (text === undefined) return { files, steps: [] };
  if (RAW_BYTE.test(text) || utf8Length(text) > MAX_HEARTBEAT_BYTES) {
    const problem = RAW_BYTE.test(text) ? 'not valid UTF-8' : 'over 256 KB';
    return { files, steps: [`HEARTBEAT.md is ${problem}, so it stays where it is and is no longer read.`] };
  }
  return {
    files: withoutFile(files, 'HEARTBEAT.md'),
    steps: [
      "HEARTBEAT.md moves into OpenClaw's database, where only heartbeat runs get it. If this agent has no heartbeat, the file stays and is no longer read.",
    ],
  };
}

export function migrateWorkspace(
  files: Files,
  from: string,
  to: string,
  unread: readonly string[] = [],
): WorkspaceMigration {
  if (isVersionAtLeast(from, TOOLS_RETIRED_VERSION) || !isVersionAtLeast(to, TOOLS_RETIRED_VERSION))
    return { files, steps: [] };
  const tools = migrateTools(files, unread);
  const heartbeat = migrateHeartbeat(tools.files);
  const steps = [...tools.steps, ...heartbeat.steps];
  // The merged text contains an archive's name, which includes the time of the run. So it cannot be predicted exactly.
  if ('MEMORY.md' in files && 'memory.md' in files)
    steps.push(
      'memory.md is archived and, if it differs, added to the end of MEMORY.md. This preview leaves that out.',
    );
  return { files: heartbeat.files, steps, doubt: tools.doubt };
}
