// All that the app shows of an open folder or fleet, in one answer.
import path from 'node:path';
import { agentSubject, type Subject } from '../../shared/boot/subject.ts';
import type { Problem } from '../../shared/errors.ts';
import { editsBetween } from '../../shared/files/paths.ts';
import { agentFolder, CONFIG_FILE, isCurated } from '../../shared/fleet/layout.ts';
import type { Change } from '../../shared/review/change.ts';
import { changesOf, inboxOf } from '../../shared/review/inbox.ts';
import { skippedNote, type Delivery } from '../../shared/sync/delivery.ts';
import { changesRules, unsentFor } from '../../shared/sync/steward.ts';
import { folderSubject, markdownIn, workspacesAmong } from '../boot/folder.ts';
import { todayOf, type Context } from '../context.ts';
import { Fleet } from '../fleet/fleet.ts';
import { linkOf, localRecord } from '../fleet/records.ts';
import { loadAgents, type Agent } from '../sync/agent.ts';
import { deliveryTo } from '../sync/deploy.ts';
import { Membership, type Joined } from '../sync/membership.ts';
import { distrustOf } from '../sync/pull.ts';

/** An agent of a fleet, or a workspace in a plain folder. */
export interface Member {
  readonly name: string;
  /** Where its own files are in the project, ending in `/` unless that is the top. */
  readonly folder: string;
  readonly subject: Subject;
  readonly problem?: Problem;
  /** For a workspace in a plain folder, the agent that it syncs as on this computer. */
  readonly joined?: Pick<Joined, 'agent' | 'fleet'>;
}

export interface AgentMember extends Member {
  readonly delivery: Delivery;
  readonly sentAt?: string;
  readonly heardAt?: string;
  readonly linkedTo?: string;
  readonly hasRemote: boolean;
  readonly hasNewMachine: boolean;
  readonly notes: readonly string[];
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
  readonly pulledAt?: string;
  readonly changes: readonly Change[];
  readonly undeployed: { readonly edits: number; readonly decisions: number };
}

export type ProjectView = FolderView | FleetView;

/** OpenClaw's own layout calls every agent's folder `workspace`. */
function nameOf(folder: string): string {
  const name = path.basename(folder);
  return name === 'workspace' ? path.basename(path.dirname(folder)).replace(/^\./, '') || name : name;
}

export function folderView(context: Context, root: string): FolderView {
  const paths = markdownIn(root);
  const found = workspacesAmong(paths);
  const folders = found.length > 0 ? found : [''];
  const names = folders.map((folder) => nameOf(path.resolve(root, folder)));
  const members = folders.map((folder, index): Member => {
    const own = paths
      .filter((file) => folders.findLast((each) => file.startsWith(each)) === folder)
      .map((file) => file.slice(folder.length));
    const name = names[index] ?? folder;
    const isUnique = names.indexOf(name) === names.lastIndexOf(name);
    const { joined } = new Membership(context, path.resolve(root, folder));
    return {
      joined: joined && { agent: joined.agent, fleet: joined.fleet },
      name: isUnique ? name : folder.slice(0, -1) || '.',
      folder,
      ...folderSubject(context, root, folder, own),
    };
  });
  return { kind: 'folder', root, name: nameOf(root), paths, members };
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
    pulledAt: localRecord(fleet).pulledAt,
    changes: changesOf(agents.flatMap(({ standing }) => inboxOf(standing, fleet))),
    undeployed: {
      edits: new Set(agents.flatMap((agent) => editedFor(fleet, agent))).size,
      decisions: agents.reduce((sum, { standing }) => sum + standing.decided.changes, 0),
    },
  };
}
