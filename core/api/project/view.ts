// Everything that the app shows about an open folder or fleet, in one reply.
import { agentFolder, CONFIG_FILE, CONSTRAINTS_FILE, isCurated } from '../../../shared/base/paths/fleet-layout.ts';
import { editsBetween } from '../../../shared/base/paths/paths.ts';
import { byAgent, byName } from '../../../shared/base/text/order.ts';
import type { Eval } from '../../../shared/documents/evals/eval.ts';
import type { Board } from '../../../shared/documents/tasks/board.ts';
import { byUrgency, type Alert } from '../../../shared/monitoring/alerts/alert.ts';
import type { Health } from '../../../shared/monitoring/status/health.ts';
import type { Delivery } from '../../../shared/preview/deploy/delivery.ts';
import type { ON_FAILURE } from '../../../shared/sync/fleet/config.ts';
import type { AlertSettings } from '../../../shared/sync/fleet/thresholds.ts';
import type { Appraised } from '../../../shared/sync/steward/change.ts';
import { changesRules, unsentFor } from '../../../shared/sync/steward/steward.ts';
import type { Agent } from '../../fleet/agents/agent.ts';
import { overviewOf } from '../../fleet/monitoring/overview.ts';
import { Fleet } from '../../fleet/repository/fleet.ts';
import { heldKeyOf, publicKeyOf } from '../../fleet/repository/key.ts';
import { linkOf, localRecord } from '../../fleet/repository/records.ts';
import { deliveryTo } from '../../fleet/sync/deploy.ts';
import { markdownIn } from '../../host/boot/folder.ts';
import type { Context } from '../../platform/context.ts';
import { folderMembers, nameOf, type Member, type ProjectChoice } from './members.ts';

export interface AgentMember extends Member {
  readonly delivery: Delivery;
  readonly sentAt?: string;
  readonly health: Health;
  readonly linkedTo?: string;
  readonly hasRemote: boolean;
}

interface Common {
  readonly root: string;
  readonly name: string;
  /** The files that can be edited, by their paths in the project. */
  readonly paths: readonly string[];
}

export interface FolderView extends Common {
  readonly kind: 'folder';
  readonly members: readonly Member[];
}

export interface FleetView extends Common {
  readonly kind: 'fleet';
  readonly members: readonly AgentMember[];
  readonly remote?: string;
  readonly blockModes: Fleet['blockModes'];
  /** The names of its custom profiles. */
  readonly profiles: readonly string[];
  /** The text of constraints.md. `onFailure` says what happens to an action if its check fails. */
  readonly constraints: string;
  readonly onFailure: (typeof ON_FAILURE)[number];
  readonly pulledAt?: string;
  readonly changes: readonly Appraised[];
  readonly board: Board;
  readonly evals: readonly Eval[];
  readonly alerts: readonly Alert[];
  readonly thresholds: Omit<AlertSettings, 'webhook'>;
  /** Whether this computer can sign deployments. */
  readonly hasKey: boolean;
  /** `agents` counts the agents that have never had a deployment. Their files are not counted in `edits`. */
  readonly undeployed: { readonly agents: number; readonly edits: number; readonly decisions: number };
}

export type ProjectView = FolderView | FleetView;

export function folderView(context: Context, choice: ProjectChoice): FolderView {
  const { root } = choice;
  const paths = markdownIn(root);
  return {
    kind: 'folder',
    root,
    name: nameOf(root),
    paths,
    members: folderMembers(context, choice, paths).toSorted(byName),
  };
}

/** The fleet's files that the steward has edited since this agent's last deployment. Accepted changes do not count: they are in the base too. */
function editedFor(fleet: Fleet, { standing, last }: Agent): string[] {
  const { deployment, rendering } = unsentFor(standing, fleet);
  const edited = Object.keys(editsBetween(deployment.base, deployment.approved));
  const sourceOf = (file: string): string => rendering.sources[file] ?? file;
  return edited.length === 0 && changesRules(deployment, last) ? [CONFIG_FILE] : edited.map(sourceOf);
}

export async function fleetView(context: Context, root: string): Promise<FleetView> {
  const fleet = Fleet.read(context, root);
  const { agents, changes, board, alerts } = await overviewOf(fleet);
  const { webhook: _, ...thresholds } = fleet.config.alerts;
  const members = agents.map((agent): AgentMember => {
    const {
      standing: { name, config },
      subject,
      health,
      sent,
    } = agent;
    return {
      name,
      folder: agentFolder(name),
      subject,
      delivery: deliveryTo(agent),
      sentAt: sent.at(-1)?.time,
      health,
      linkedTo: linkOf(fleet, name),
      hasRemote: Boolean(config.remote ?? fleet.config.remote),
    };
  });
  return {
    kind: 'fleet',
    root: fleet.root,
    name: fleet.name,
    paths: Object.keys(fleet.files).filter(isCurated),
    members: members.toSorted(byName),
    remote: fleet.config.remote,
    blockModes: fleet.blockModes,
    profiles: Object.keys(fleet.config.profiles),
    constraints: fleet.files[CONSTRAINTS_FILE] ?? '',
    onFailure: fleet.config.constraints.onFailure ?? 'allow',
    pulledAt: localRecord(fleet).pulledAt,
    changes,
    board,
    evals: fleet.config.evals,
    alerts: alerts.toSorted((a, b) => byUrgency(a, b) || byAgent(a, b)),
    thresholds,
    hasKey: !publicKeyOf(fleet) || heldKeyOf(fleet) !== undefined,
    undeployed: {
      agents: agents.filter(({ last }) => !last).length,
      edits: new Set(agents.flatMap((agent) => (agent.last ? editedFor(fleet, agent) : []))).size,
      decisions: agents.reduce((sum, { standing }) => sum + standing.decided.changes, 0),
    },
  };
}
