import { FileText, Gauge, History, Inbox, LayoutGrid, ListChecks, Search, Shield, type LucideIcon } from 'lucide-react';
import type { LoadedProject } from './project.ts';
import type { Screen } from './route.ts';

export interface ScreenEntry {
  readonly screen: Screen;
  readonly icon: LucideIcon;
  readonly label: string;
  readonly needsFleet?: true;
}

const SCREEN_ENTRIES: readonly ScreenEntry[] = [
  { screen: 'search', icon: Search, label: 'Search', needsFleet: true },
  { screen: 'fleet', icon: LayoutGrid, label: 'Fleet', needsFleet: true },
  { screen: 'files', icon: FileText, label: 'Files' },
  { screen: 'boot', icon: Gauge, label: 'Boot' },
  { screen: 'inbox', icon: Inbox, label: 'Inbox', needsFleet: true },
  { screen: 'constraints', icon: Shield, label: 'Constraints', needsFleet: true },
  { screen: 'tasks', icon: ListChecks, label: 'Tasks', needsFleet: true },
  { screen: 'history', icon: History, label: 'History' },
];

export const getScreens = ({ kind }: LoadedProject): ScreenEntry[] =>
  SCREEN_ENTRIES.filter(({ needsFleet }) => kind === 'fleet' || !needsFleet);
