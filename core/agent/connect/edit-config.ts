// Edits a runtime's config to add or remove Steward's hook and MCP server.
import fs from 'node:fs';
import { StewardError } from '../../../shared/base/errors.ts';
import { shortHash } from '../../../shared/base/text/hash.ts';
import type { HookProblem } from '../../../shared/documents/preflight/hook-report.ts';
import { ConfigEditor } from '../../../shared/runtimes/common/connect/config-editor.ts';
import { CONNECTORS } from '../../../shared/runtimes/connectors.ts';
import { getProfile } from '../../../shared/runtimes/runtimes.ts';
import { createFirstSnapshot, getSnapshotRuntime } from '../../../shared/sync/protocol/snapshot.ts';
import { buildFileDifference, type FileDifference } from '../../../shared/sync/steward/difference.ts';
import type { Context } from '../../platform/context.ts';
import { commitStagedFile, stageFile } from '../../platform/disk/atomic.ts';
import { encodeText } from '../../platform/disk/codec.ts';
import { tryOrUndefined } from '../../platform/disk/errors.ts';
import { updateRecord } from '../../platform/disk/json.ts';
import { maskSecrets } from '../../platform/secrets/scan.ts';
import { MachineState } from '../workspace/machine-state.ts';
import { getEnrolledHost } from '../workspace/runtime-setup.ts';
import { openJoinedWorkspace } from '../workspace/workspace-state.ts';
import {
  checkConnection,
  createNoHookProblem,
  getConnectTarget,
  readConnection,
  type HookConnection,
} from './connection.ts';

export interface ConnectResult {
  readonly agent: string;
  readonly runtime: string;
  readonly id: string;
  readonly files: readonly FileDifference[];
  readonly restart: string;
  /** What still prevents the hook from running. */
  readonly hookProblem?: HookProblem | undefined;
}

/** Stages all files before it replaces any. A config that is a symbolic link, as is common with dotfiles, stays a link. */
function writeConfigs(edits: readonly (readonly [file: string, text: string | null])[]): void {
  const staged: [staged: string, file: string][] = [];
  try {
    for (const [file, text] of edits) {
      const realFile = tryOrUndefined(() => fs.realpathSync(file));
      if (realFile) fs.accessSync(realFile, fs.constants.W_OK);
      if (text !== null) staged.push([stageFile(realFile ?? file, encodeText(text)), realFile ?? file]);
    }
    // A config must never name a plugin whose files are missing. So those files are written first, and deleted last.
    for (const [from, to] of staged.toReversed()) commitStagedFile(from, to);
  } finally {
    for (const [file] of staged) fs.rmSync(file, { force: true });
  }
  for (const [file, text] of edits) if (text === null) fs.rmSync(file, { force: true });
}

export function editRuntimeConfig(
  context: Context,
  { workspace, dryRun, shown: reviewedId }: { workspace: string; dryRun?: boolean; shown?: string },
  action: 'connect' | 'disconnect',
): Promise<ConnectResult> {
  const { workspaceState, enrollment } = openJoinedWorkspace(context, workspace);
  const { spool } = workspaceState;
  return workspaceState.locked(async () => {
    const state = await MachineState.load(workspaceState, enrollment.agent);
    const snapshot = state.snapshot ?? createFirstSnapshot({}, enrollment.runtime);
    const profile = getProfile(getSnapshotRuntime(snapshot));
    const connector = CONNECTORS.get(profile.runtime);
    if (!connector) throw StewardError.from({ ...createNoHookProblem(profile), kind: 'refused' });
    const { program = [], stateFolder } = context;
    if (action === 'connect' && program.length === 0)
      throw new StewardError(
        'refused',
        'A hook needs the `steward` command. The desktop app cannot run as a hook.',
        'Install the command, and run `steward agent connect` in the workspace.',
      );

    const host = getEnrolledHost(context, enrollment);
    const configs = new ConfigEditor(host, new Set(tryOrUndefined(() => readConnection(spool))?.wereEmpty));
    connector[action](configs, getConnectTarget(host, enrollment, profile, { program: [...program], stateFolder }));
    const edits = [...configs.edits];
    const id = shortHash(edits);
    if (reviewedId !== undefined && reviewedId !== id)
      throw new StewardError(
        'outdated',
        'The config has changed since the edit was shown.',
        'Review the new edit. Nothing was changed.',
      );

    const files: FileDifference[] = [];
    for (const [file, text] of edits) {
      const [before, after] = await maskSecrets([host.read(file), text ?? undefined]);
      files.push(buildFileDifference(file, before, after, false));
    }
    const result = { agent: enrollment.agent, runtime: profile.title, id, files, restart: connector.restartHint };
    if (dryRun) return result;

    writeConfigs(edits);
    const record: HookConnection = { program: [...program], stateFolder, wereEmpty: [...configs.wereEmpty] };
    updateRecord(spool.getPath('connection.json'), action === 'connect' ? record : undefined);
    // A record that the old hook has run does not show that the new hook works.
    if (edits.length > 0) updateRecord(spool.getPath('fired.json'), undefined);
    if (action === 'disconnect') return result;
    return { ...result, hookProblem: checkConnection(spool, host, enrollment, profile).problem };
  });
}
