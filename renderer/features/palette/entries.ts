// The entries of the command palette: actions, screens, alerts, agents, tasks and files.
import {
  ArchiveRestore,
  Bell,
  Bot,
  Check,
  CircleHelp,
  FilePlus,
  FileText,
  FlaskConical,
  Folder,
  History,
  House,
  Keyboard,
  KeyRound,
  LayoutGrid,
  Link2,
  ListChecks,
  PencilLine,
  Pin,
  Plus,
  Radar,
  RefreshCw,
  Repeat,
  Rewind,
  RotateCcw,
  Save,
  Scale,
  Scissors,
  ScrollText,
  Search,
  Send,
  Server,
  Settings,
  Shield,
  Stethoscope,
  Trash2,
  Undo2,
  type LucideIcon,
} from 'lucide-react';
import type { MenuAction } from '../../../shared/base/desktop-shell.ts';
import { CONFIG_FILE } from '../../../shared/base/paths/fleet-layout.ts';
import { EMPTY_CONSTRAINT } from '../../../shared/documents/constraints/constraint.ts';
import { isCutOrDropped } from '../../../shared/runtimes/common/boot/boot.ts';
import { openAddAgentDialog } from '../../dialogs/AddAgentDialog.tsx';
import { openAddTaskDialog } from '../../dialogs/AddTaskDialog.tsx';
import { openAlertsDialog } from '../../dialogs/AlertsDialog.tsx';
import { openCompareDialog } from '../../dialogs/CompareDialog.tsx';
import { openDeployDialog } from '../../dialogs/DeployDialog.tsx';
import { openDoctorDialog } from '../../dialogs/DoctorDialog.tsx';
import { openEvalDialog } from '../../dialogs/EvalDialog.tsx';
import { openFitDialog } from '../../dialogs/FitDialog.tsx';
import { openKeyDialog } from '../../dialogs/KeyDialog.tsx';
import { openLinkDialog } from '../../dialogs/LinkDialog.tsx';
import { getNextStep } from '../../dialogs/next-steps.tsx';
import { openRemoteDialog } from '../../dialogs/RemoteDialog.tsx';
import { openRulesDialog } from '../../dialogs/RulesDialog.tsx';
import { openSettingsDialog } from '../../dialogs/SettingsDialog.tsx';
import { getActiveAlerts } from '../../state/alerts.ts';
import { getMainBootPreview } from '../../state/boot-preview.ts';
import { startConstraint } from '../../state/constraints.ts';
import { undoLastDecision } from '../../state/decisions.ts';
import { canRunMenuAction, MODIFIER_KEY, runMenuAction, runMenuActionOnScreen } from '../../state/menu-actions.ts';
import { openSample } from '../../state/open-project.ts';
import type { FleetProject, LoadedProject, ProjectMember } from '../../state/project.ts';
import { navigate, openProject, type Route } from '../../state/route.ts';
import { getScreens } from '../../state/screens.ts';
import { pullFleet } from '../../state/sync.ts';
import { getAgentActions, PROJECT_ACTIONS } from '../../widgets/menu-entries.ts';
import { openShortcutsDialog } from './ShortcutsDialog.tsx';

export interface PaletteEntry {
  readonly icon: LucideIcon;
  readonly label: string;
  /** Tells apart entries with the same label. It is searched too. */
  readonly detail?: string | undefined;
  /** Hidden search terms, such as the name of the matching command. */
  readonly alias?: string;
  readonly keys?: string | undefined;
  /** It deletes, undoes or trusts something without asking. It is never the default entry for Enter. */
  readonly destructive?: boolean;
  readonly run: () => unknown;
}

export type PaletteGroup = readonly [title: string, entries: readonly PaletteEntry[]];

const routeEntry = (icon: LucideIcon, label: string, route: Partial<Route>, detail?: string): PaletteEntry => ({
  icon,
  label,
  detail,
  run: () => navigate(route),
});

const SCREEN_ACTIONS: readonly (Omit<PaletteEntry, 'run'> & { readonly action: MenuAction })[] = [
  { action: 'save', icon: Save, label: 'Save', keys: `${MODIFIER_KEY} S` },
  { action: 'find', icon: Search, label: 'Find in this file', keys: `${MODIFIER_KEY} F` },
  { action: 'pin', icon: Pin, label: 'Pin this line…' },
  { action: 'trace', icon: Radar, label: 'Trace this line' },
  {
    action: 'why',
    icon: ScrollText,
    label: 'Why is this line here?',
    alias: 'story blame who wrote',
    keys: `${MODIFIER_KEY} I`,
  },
  { action: 'rename', icon: PencilLine, label: 'Rename this file…' },
  { action: 'discard', icon: RotateCcw, label: 'Discard the draft', destructive: true },
  { action: 'delete', icon: Trash2, label: 'Delete this file', destructive: true },
];

function getFleetEntries(fleet: FleetProject): PaletteEntry[] {
  const { root, members } = fleet;
  const withAgents: PaletteEntry[] = [
    { icon: Send, label: 'Deploy…', run: openDeployDialog },
    { icon: RefreshCw, label: 'Check for changes from the agents', run: () => pullFleet(root) },
    { icon: ListChecks, label: 'Add a task…', run: openAddTaskDialog },
    { icon: FlaskConical, label: 'Add an eval…', run: openEvalDialog },
    routeEntry(FlaskConical, 'See the evals', { screen: 'fleet', view: 'evals' }),
    { icon: Check, label: 'See what you decided', run: () => runMenuActionOnScreen('inbox', 'decided') },
    { icon: Repeat, label: 'Standing rules…', alias: 'add revoke accept updates', run: openRulesDialog },
    { icon: Undo2, label: 'Undo your last decision', destructive: true, run: () => undoLastDecision(root) },
    routeEntry(Scale, 'See the agents’ decisions', { screen: 'history', view: 'decisions', path: undefined }),
  ];
  return [
    ...(members.length > 0 ? withAgents : []),
    { icon: Shield, label: 'Write a constraint', run: () => startConstraint(root, EMPTY_CONSTRAINT) },
    { icon: Plus, label: 'Add an agent…', run: openAddAgentDialog },
    { icon: Bell, label: 'Set up alerts…', run: openAlertsDialog },
    { icon: Server, label: 'Set the remote…', run: openRemoteDialog },
    { icon: KeyRound, label: 'Save, import or replace the key…', alias: 'export', run: openKeyDialog },
    { icon: Settings, label: 'Edit the settings…', detail: CONFIG_FILE, run: openSettingsDialog },
    { icon: Stethoscope, label: 'Check the set-up', alias: 'doctor', run: openDoctorDialog },
  ];
}

function getActionEntries(project: LoadedProject | undefined): PaletteEntry[] {
  const inProject: PaletteEntry[] = [
    { icon: FilePlus, label: 'New file…', run: () => runMenuActionOnScreen('files', 'new-file') },
    routeEntry(History, 'See the wipes', { screen: 'history', view: 'wipes', path: undefined }),
    { ...routeEntry(Radar, 'Trace a phrase', { screen: 'boot', path: undefined }), alias: 'who gets this' },
    routeEntry(ArchiveRestore, 'Restore a replaced or deleted file', {
      screen: 'history',
      view: project?.kind === 'folder' ? 'replaced' : undefined,
      path: undefined,
    }),
    { icon: House, label: 'Back to the welcome screen', run: () => openProject(undefined) },
  ];
  return [
    ...SCREEN_ACTIONS.flatMap(({ action, ...entry }) =>
      canRunMenuAction(action) ? { ...entry, run: () => runMenuAction(action) } : [],
    ),
    ...(project?.kind === 'fleet' ? getFleetEntries(project) : []),
    ...(project ? inProject : []),
    ...PROJECT_ACTIONS,
    { icon: LayoutGrid, label: 'Try the sample', run: openSample },
    { icon: Keyboard, label: 'Keyboard shortcuts', keys: `${MODIFIER_KEY} /`, run: openShortcutsDialog },
  ];
}

function getBootEntries({ name: member, bootInput }: ProjectMember): PaletteEntry[] {
  const cutFiles = getMainBootPreview(bootInput).boot.files.filter(isCutOrDropped);
  return [
    ...cutFiles.map(({ name }) => ({
      icon: Scissors,
      label: 'Make it fit…',
      detail: `${member} ${name}`,
      run: () => openFitDialog(member, name),
    })),
    routeEntry(Bot, 'See its boot', { screen: 'boot', member, path: undefined }, member),
    { icon: Scale, label: 'Compare runtime versions…', detail: member, run: () => openCompareDialog(member) },
  ];
}

function getWorkspaceEntries(workspace: ProjectMember): PaletteEntry[] {
  const { name, enrollment } = workspace;
  return [
    routeEntry(Folder, name, { screen: 'files', member: name, path: undefined }),
    ...getBootEntries(workspace),
    ...(enrollment ? [] : [{ icon: Link2, label: 'Add to a fleet…', detail: name, run: () => openLinkDialog(name) }]),
  ];
}

const getAgentEntries = ({ members }: FleetProject): PaletteEntry[] => [
  ...members.map(({ name }) => routeEntry(Bot, name, { screen: 'fleet', view: 'agent', member: name })),
  ...members.flatMap((agent) => {
    const { name: member, folder } = agent;
    return [
      ...getBootEntries(agent),
      routeEntry(Pin, 'See its pins', { screen: 'boot', member, path: undefined }, member),
      routeEntry(History, 'Roll back from its history', { screen: 'history', member, path: folder }, member),
      routeEntry(Rewind, 'Replay', { screen: 'history', view: 'replay', member, path: undefined }, member),
      ...getAgentActions(agent).map((action) => ({ ...action, detail: member })),
    ];
  }),
];

const getAlertEntries = (fleet: FleetProject): PaletteEntry[] =>
  getActiveAlerts(fleet).flatMap(({ agent, action, label: cause }) => {
    if (!action) return [];
    const [label, run] = getNextStep(fleet.root, agent ?? '', action, openDoctorDialog);
    const destructive = action.kind === 'trust' || action.kind === 'false-alarm' || action.kind === 'repair';
    return { icon: CircleHelp, label, detail: agent ? `${agent}: ${cause}` : cause, destructive, run };
  });

export function getPaletteGroups(project: LoadedProject | undefined): PaletteGroup[] {
  if (!project) return [['Actions', getActionEntries(project)]];
  const isFleet = project.kind === 'fleet';
  const screens = getScreens(project);
  const tasks = isFleet ? project.board.tasks : [];
  return [
    ['Actions', getActionEntries(project)],
    ['Screens', screens.map(({ screen, icon, label }) => routeEntry(icon, label, { screen, path: undefined }))],
    ['Needs you', isFleet ? getAlertEntries(project) : []],
    isFleet ? ['Agents', getAgentEntries(project)] : ['Workspaces', project.members.flatMap(getWorkspaceEntries)],
    ['Tasks', tasks.map(({ id, title, owner }) => routeEntry(ListChecks, title, { screen: 'tasks', task: id }, owner))],
    ['Files', project.paths.map((path) => routeEntry(FileText, path, { screen: 'files', path }))],
  ];
}
