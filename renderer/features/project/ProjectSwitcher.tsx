import './project.css';
import { ChevronsUpDown, CloudDownload, Folder, FolderOpen, House, LayoutGrid, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { useCommand } from '../../api/hooks.ts';
import { openCloneDialog } from '../../dialogs/CloneDialog.tsx';
import { openNewFleetDialog } from '../../dialogs/NewFleetDialog.tsx';
import { openFolder } from '../../state/open-project.ts';
import type { LoadedProject } from '../../state/project.ts';
import { openProject } from '../../state/route.ts';
import { RowButton } from '../../ui/Button.tsx';
import { Menu, MenuItem } from '../../ui/Menu.tsx';

export function ProjectSwitcher({ project }: { project: LoadedProject }): ReactNode {
  const others =
    useCommand('project.start', {}, project.root).result?.recent.filter(({ root }) => root !== project.root) ?? [];
  const trigger = (
    <RowButton className="switcher" title={`${project.name}, in ${project.root}`}>
      <span className="grow wrapped">{project.name}</span>
      <ChevronsUpDown className="muted" />
    </RowButton>
  );
  return (
    <Menu trigger={trigger} align="start">
      {others.map(({ root, name, kind }) => (
        <MenuItem
          key={root}
          icon={kind === 'fleet' ? LayoutGrid : Folder}
          title={root}
          onSelect={() => openProject(root)}
        >
          {name}
        </MenuItem>
      ))}
      {others.length > 0 && <hr />}
      <MenuItem icon={FolderOpen} onSelect={openFolder}>
        Open a folder…
      </MenuItem>
      <MenuItem icon={Plus} onSelect={openNewFleetDialog}>
        New fleet…
      </MenuItem>
      <MenuItem icon={CloudDownload} onSelect={openCloneDialog}>
        Open a fleet from its remote…
      </MenuItem>
      <MenuItem icon={House} onSelect={() => openProject(undefined)}>
        Back to the start
      </MenuItem>
    </Menu>
  );
}
