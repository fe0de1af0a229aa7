import './project.css';
import { ChevronsUpDown, Folder, House, LayoutGrid } from 'lucide-react';
import type { ReactNode } from 'react';
import { useCommand } from '../../api/hooks.ts';
import type { LoadedProject } from '../../state/project.ts';
import { openProject } from '../../state/route.ts';
import { RowButton } from '../../ui/Button.tsx';
import { Menu } from '../../ui/Menu.tsx';
import { PROJECT_ACTIONS } from '../../widgets/menu-entries.ts';

export function ProjectSwitcher({ project }: { project: LoadedProject }): ReactNode {
  const others =
    useCommand('project.start', {}, project.root).result?.recent.filter(({ root }) => root !== project.root) ?? [];
  const trigger = (
    <RowButton className="switcher" title={`${project.name}, in ${project.root}`}>
      <span className="grow wrapped">{project.name}</span>
      <ChevronsUpDown className="muted" />
    </RowButton>
  );
  const entries = others.map(({ root, name, kind }) => ({
    icon: kind === 'fleet' ? LayoutGrid : Folder,
    label: name,
    title: root,
    run: () => openProject(root),
  }));
  const start = { icon: House, label: 'Back to the welcome screen', run: () => openProject(undefined) };
  return (
    <Menu
      trigger={trigger}
      align="start"
      entries={[...entries, others.length > 0 && 'separator', ...PROJECT_ACTIONS, start]}
    />
  );
}
