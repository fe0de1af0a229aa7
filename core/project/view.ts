// All that the app shows of an open folder or fleet, in one answer.
import { agentSubject } from '../../shared/boot/subject.ts';
import type { Problem } from '../../shared/errors.ts';
import { editsBetween } from '../../shared/files/paths.ts';
import type { ON_FAILURE } from '../../shared/fleet/config.ts';
import { agentFolder, CONFIG_FILE, CONSTRAINTS_FILE, isCurated } from '../../shared/fleet/layout.ts';
import type { Appraised } from '../../shared/review/change.ts';
import { skippedNote, type Delivery } from '../../shared/sync/delivery.ts';
import { changesRules, unsentFor } from '../../shared/sync/steward.ts';
import { markdownIn } from '../boot/folder.ts';
import { todayOf, type Context } from '../context.ts';
import { Fleet } from '../fleet/fleet.ts';
import { pushedProblem, pushedTo } from '../fleet/pushed.ts';
import { linkOf, localRecord } from '../fleet/records.ts';
import { ledgerAlert } from '../ledger/witness.ts';
import { readInbox } from '../review/inbox.ts';
import { heldSecrets, type HeldSecret } from '../secrets/commands.ts';
import { loadAgents, type Agent } from '../sync/agent.ts';
import { deliveryTo } from '../sync/deploy.ts';
import { distrustOf } from '../sync/pull.ts';
import { folderMembers, nameOf, type Member, type ProjectChoice } from './members.ts';

export interface AgentMember extends Member {
  readonly delivery: Delivery;
  readonly sentAt?: string;
  readonly heardAt?: string;
  readonly linkedTo?: string;
  readonly hasRemote: boolean;
  readonly hasNewMachine: boolean;
  readonly notes: readonly string[];
  readonly configProblem: string | undefined;
  readonly ledgerAlert: string | undefined;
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
  /** The text of constraints.md, and what becomes of an action whose check breaks. */
  readonly constraints: string;
  readonly onFailure: (typeof ON_FAILURE)[number];
  readonly pulledAt?: string;
  readonly changes: readonly Appraised[];
  readonly secrets: readonly HeldSecret[];
  /** Edits on the remote that the fleet's key does not vouch for. */
  readonly pushed?: Problem | undefined;
  readonly undeployed: { readonly edits: number; readonly decisions: number };
}

export type ProjectView = FolderView | FleetView;

export function folderView(context: Context, choice: ProjectChoice): FolderView {
  const { root } = choice;
  const paths = markdownIn(root);
  return { kind: 'folder', root, name: nameOf(root), paths, members: folderMembers(context, choice, paths) };
}

/** The fleet's files that the steward has edited since this agent's last deployment. Accepted changes are in its base too. */
function editedFor(fleet: Fleet, { standing, last }: Agent): string[] {
  const { deployment, rendering } = unsentFor(standing, fleet);
  const edited = Object.keys(editsBetween(deployment.base, deployment.approved));
  const sourceOf = (file: string): string => rendering.sources[file] ?? file;
  return edited.length === 0 && changesRules(deployment, last) ? [CONFIG_FILE] : edited.map(sourceOf);
}

export async function fleetView(context: Context, root: string): Promise<FleetView> {
  const fleet = Fleet.read(context, root);
  const agents = await loadAgents(fleet);
  const pushed = await pushedTo(fleet);
  const members: AgentMember[] = [];
  for (const agent of agents) {
    const { standing, reported, sent } = agent;
    const distrust = await distrustOf(fleet, standing.name);
    members.push({
      name: standing.name,
      folder: agentFolder(standing.name),
      subject: agentSubject(standing, fleet, todayOf(context)),
      problem: distrust,
      delivery: deliveryTo(agent),
      sentAt: sent.at(-1)?.time,
      heardAt: reported?.manifest.time,
      linkedTo: linkOf(fleet, standing.name),
      hasRemote: Boolean(standing.config.remote ?? fleet.config.remote),
      hasNewMachine: distrust?.newMachine !== undefined,
      notes: Object.entries(reported?.snapshot.skipped ?? {}).map(([file, oddity]) => skippedNote(file, oddity)),
      ledgerAlert: ledgerAlert(fleet, standing.name),
      configProblem: reported?.snapshot.machine?.problem,
    });
  }
  return {
    kind: 'fleet',
    root: fleet.root,
    name: fleet.name,
    paths: Object.keys(fleet.files).filter(isCurated),
    members,
    remote: fleet.config.remote,
    blockModes: fleet.blockModes,
    profiles: Object.keys(fleet.config.profiles),
    constraints: fleet.files[CONSTRAINTS_FILE] ?? '',
    onFailure: fleet.config.constraints.onFailure ?? 'allow',
    pulledAt: localRecord(fleet).pulledAt,
    changes: await readInbox(fleet, agents),
    secrets: await heldSecrets(fleet, agents),
    pushed: pushed && pushedProblem(pushed),
    undeployed: {
      edits: new Set(agents.flatMap((agent) => editedFor(fleet, agent))).size,
      decisions: agents.reduce((sum, { standing }) => sum + standing.decided.changes, 0),
    },
  };
}
