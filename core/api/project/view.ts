// Everything that the app shows about an open folder or fleet, in one reply.
import { diffFiles } from '../../../shared/base/paths/files.ts';
import {
  CONFIG_FILE,
  CONSTRAINTS_FILE,
  getAgentFolder,
  isContentFile,
} from '../../../shared/base/paths/fleet-layout.ts';
import { byAgent, byName } from '../../../shared/base/text/sort.ts';
import type { Eval } from '../../../shared/documents/evals/eval.ts';
import type { TaskBoard } from '../../../shared/documents/tasks/board.ts';
import { compareByUrgency, type Alert } from '../../../shared/monitoring/alerts/alert.ts';
import type { AgentHealth } from '../../../shared/monitoring/status/health.ts';
import type { Delivery } from '../../../shared/preview/deploy/delivery.ts';
import type { Inbox } from '../../../shared/review/inbox/cards.ts';
import type { ON_FAILURE_MODES } from '../../../shared/sync/fleet/config.ts';
import type { AlertSettings } from '../../../shared/sync/fleet/thresholds.ts';
import { buildNextDeployment, changesSettings } from '../../../shared/sync/steward/next-deployment.ts';
import type { LoadedAgent } from '../../fleet/agents/agent.ts';
import { readFleetOverview } from '../../fleet/monitoring/overview.ts';
import { Fleet } from '../../fleet/repository/fleet.ts';
import { getLinkedFolder, readLocalRecord } from '../../fleet/repository/records.ts';
import { getFleetPublicKey, tryLoadSigningKey } from '../../fleet/repository/signing.ts';
import { getAgentDelivery } from '../../fleet/sync/deploy.ts';
import { listMarkdownFiles } from '../../host/boot/folder.ts';
import type { Context } from '../../platform/context.ts';
import { getFolderDisplayName, readFolderMembers, type BootableMember, type ProjectChoice } from './members.ts';

export interface AgentMember extends BootableMember {
  readonly delivery: Delivery;
  readonly sentAt?: string;
  readonly health: AgentHealth;
  readonly linkedTo?: string;
  readonly hasRemote: boolean;
}

interface BaseView {
  readonly root: string;
  readonly name: string;
  /** The files that can be edited, by their paths in the project. */
  readonly paths: readonly string[];
}

export interface FolderView extends BaseView {
  readonly kind: 'folder';
  readonly members: readonly BootableMember[];
}

export interface FleetView extends BaseView, Inbox {
  readonly kind: 'fleet';
  readonly members: readonly AgentMember[];
  readonly remote?: string;
  readonly blockModes: Fleet['blockModes'];
  /** The names of the custom profiles in steward.yaml. */
  readonly profiles: readonly string[];
  /** The text of constraints.md. */
  readonly constraints: string;
  readonly onFailure: (typeof ON_FAILURE_MODES)[number];
  readonly pulledAt?: string;
  readonly board: TaskBoard;
  readonly evals: readonly Eval[];
  readonly alerts: readonly Alert[];
  readonly thresholds: Omit<AlertSettings, 'webhook'>;
  /** Whether this computer can sign deployments. */
  readonly hasKey: boolean;
  /** `agents` counts the agents that have never had a deployment. Their files are not counted in `edits`. */
  readonly undeployed: { readonly agents: number; readonly edits: number; readonly decisions: number };
}

export type ProjectView = FolderView | FleetView;

export function readFolderView(context: Context, choice: ProjectChoice): FolderView {
  const { root } = choice;
  const paths = listMarkdownFiles(root);
  const members = readFolderMembers(context, choice, paths).toSorted(byName);
  return { kind: 'folder', root, name: getFolderDisplayName(root), paths, members };
}

/** The fleet's files that the steward has edited since this agent's last deployment. Accepted changes do not count as edits. */
function listUndeployedEdits(fleet: Fleet, { syncState, last }: LoadedAgent): string[] {
  const { deployment, rendering } = buildNextDeployment(syncState, fleet);
  const edited = Object.keys(diffFiles(deployment.base, deployment.approved));
  const getSource = (file: string): string => rendering.sources[file] ?? file;
  return edited.length === 0 && changesSettings(deployment, last) ? [CONFIG_FILE] : edited.map(getSource);
}

export async function readFleetView(context: Context, root: string): Promise<FleetView> {
  const fleet = Fleet.read(context, root);
  const { agents, changes, groups, board, alerts } = await readFleetOverview(fleet);
  const { webhook: _, ...thresholds } = fleet.config.alerts;
  const members = agents.map((agent): AgentMember => ({
    name: agent.syncState.name,
    folder: getAgentFolder(agent.syncState.name),
    bootInput: agent.bootInput,
    delivery: getAgentDelivery(agent),
    sentAt: agent.sent.at(-1)?.time,
    health: agent.health,
    linkedTo: getLinkedFolder(fleet, agent.syncState.name),
    hasRemote: Boolean(agent.syncState.config.remote ?? fleet.config.remote),
  }));
  return {
    kind: 'fleet',
    root: fleet.root,
    name: fleet.name,
    paths: Object.keys(fleet.files).filter(isContentFile),
    members: members.toSorted(byName),
    remote: fleet.config.remote,
    blockModes: fleet.blockModes,
    profiles: Object.keys(fleet.config.profiles),
    constraints: fleet.files[CONSTRAINTS_FILE] ?? '',
    onFailure: fleet.config.constraints.onFailure ?? 'allow',
    pulledAt: readLocalRecord(fleet).pulledAt,
    changes,
    groups,
    board,
    evals: fleet.config.evals,
    alerts: alerts.toSorted((a, b) => compareByUrgency(a, b) || byAgent(a, b)),
    thresholds,
    hasKey: !getFleetPublicKey(fleet) || tryLoadSigningKey(fleet) !== undefined,
    undeployed: {
      agents: agents.filter(({ last }) => !last).length,
      edits: new Set(agents.flatMap((agent) => (agent.last ? listUndeployedEdits(fleet, agent) : []))).size,
      decisions: agents.reduce((sum, { syncState }) => sum + syncState.pendingEffects.changes, 0),
    },
  };
}
