import { assertDefined } from '../../base/errors.ts';
import { listPathsInFolder, pickByKey } from '../../base/paths/files.ts';
import { getAgentFolder, SHARED_FOLDER } from '../../base/paths/fleet-layout.ts';
import type { BootSource } from '../../runtimes/common/boot/boot.ts';
import { getProfile, type RuntimeSpec } from '../../runtimes/runtimes.ts';
import type { FleetFiles } from '../../sync/fleet/render.ts';
import { getAgentRuntime, type AgentSyncState } from '../../sync/steward/next-deployment.ts';

/** Everything needed to calculate a boot again after a keystroke. */
export type BootInput = FolderBootInput | AgentBootInput;

export interface FolderBootInput {
  readonly kind: 'folder';
  readonly runtime: RuntimeSpec;
  /** The workspace's path in the open folder, ending in `/`. Empty if the workspace is the open folder itself. */
  readonly folder: string;
  readonly source: BootSource;
  /** Whether the limits come from the runtime's config. */
  readonly configured: boolean;
  /** A note on how the runtime's version was chosen, if the user did not name one. */
  readonly guess?: string;
  readonly assumptions: readonly string[];
}

export interface AgentBootInput {
  readonly kind: 'agent';
  /** The runtime that the agent really uses, which may differ from steward.yaml. */
  readonly runtime: RuntimeSpec;
  readonly syncState: AgentSyncState;
  readonly fleet: FleetFiles;
  /** The paths of the workspace's other files, whose text no session loads. */
  readonly unread: readonly string[];
  readonly today: string;
}

/** Leaves out texts that no boot can load, such as years of logs, unless `isNeeded` asks for them. */
export function buildAgentBootInput(
  syncState: AgentSyncState,
  fleet: FleetFiles,
  today: string,
  isNeeded: (path: string) => boolean = () => false,
): AgentBootInput {
  const { name, config, expected, pendingEffects } = syncState;
  const runtime = getAgentRuntime(syncState);
  const profile = getProfile(runtime);
  const isRelevant = (path: string): boolean =>
    profile.mayLoad(path, expected.machine?.settings ?? {}) ||
    SHARED_FOLDER + path in fleet.files ||
    config.pins.some((pin) => pin.file === path) ||
    isNeeded(path);
  const agentFolder = getAgentFolder(name);
  const ownPaths = listPathsInFolder(fleet.files, agentFolder).map((path) => path.slice(agentFolder.length));
  const shared = listPathsInFolder(fleet.files, SHARED_FOLDER);
  const fleetPaths = [...ownPaths.filter(isRelevant).map((path) => agentFolder + path), ...shared];
  const created = Object.keys(expected.files).filter((path) => !(path in pendingEffects.base));
  return {
    kind: 'agent',
    runtime,
    syncState: {
      ...syncState,
      expected: {
        ...expected,
        files: pickByKey(expected.files, isRelevant),
        found: pickByKey(expected.found, isRelevant),
        holds: expected.holds.filter((hold) => isRelevant(hold.path)),
      },
      pendingEffects: {
        ...pendingEffects,
        base: pickByKey(pendingEffects.base, isRelevant),
        rejections: pendingEffects.rejections.filter((verdict) => isRelevant(verdict.path)),
        reopened: [],
      },
    },
    fleet: {
      blockModes: fleet.blockModes,
      files: Object.fromEntries(fleetPaths.map((path) => [path, assertDefined(fleet.files[path])])),
    },
    unread: [...new Set([...ownPaths, ...created])].filter((path) => !isRelevant(path)),
    today,
  };
}
