import { FileText, Gauge, History, Inbox, LayoutGrid, ListChecks, Search, Shield, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { awakeIn } from '../alerts/store.ts';
import { FolderCorner } from '../fleet/FolderCorner.tsx';
import { ProjectSwitcher } from '../project/ProjectSwitcher.tsx';
import { useMember, type Project } from '../project/store.ts';
import { InboxCount } from '../review/InboxCount.tsx';
import { useUndecided } from '../review/store.ts';
import { DeployCorner } from '../sync/DeployCorner.tsx';
import { Badge } from '../ui/Badge.tsx';
import { go, useRoute, type Screen } from './route.ts';

function Place({
  screen,
  icon: Icon,
  label,
  current,
  children,
}: {
  screen: Screen;
  icon: LucideIcon;
  label: string;
  current: Screen;
  children?: ReactNode;
}): ReactNode {
  return (
    <button
      type="button"
      className="row"
      aria-current={screen === current ? 'page' : undefined}
      // History also shows folders and deleted files, which no other screen can open.
      onClick={() => go((screen === 'history') === (current === 'history') ? { screen } : { screen, path: undefined })}
    >
      <Icon />
      <span className="grow">{label}</span>
      {children}
    </button>
  );
}

export function Rail({ project }: { project: Project }): ReactNode {
  const route = useRoute((state) => state.screen);
  const member = useMember(project);
  const undecided = useUndecided(project);
  const isFleet = project.kind === 'fleet';
  const current = isFleet || route === 'boot' || route === 'history' ? route : 'files';
  const alerts = isFleet ? awakeIn(project) : [];
  const urgent = alerts.filter(({ tone }) => tone === 'red').length;
  const open = isFleet ? project.board.tasks.filter(({ state }) => state !== 'done').length : 0;

  return (
    <aside className="rail">
      <ProjectSwitcher project={project} />
      <nav aria-label="Screens">
        {isFleet && <Place screen="search" icon={Search} label="Search" current={current} />}
        {isFleet && (
          <Place screen="fleet" icon={LayoutGrid} label="Fleet" current={current}>
            {urgent > 0 && <Badge tone="red">{urgent}</Badge>}
          </Place>
        )}
        <Place screen="files" icon={FileText} label="Files" current={current} />
        <Place screen="boot" icon={Gauge} label="Boot" current={current} />
        {isFleet && (
          <Place screen="inbox" icon={Inbox} label="Inbox" current={current}>
            <InboxCount changes={undecided} isLeft={alerts.some(({ kind }) => kind === 'inbox-left')} />
          </Place>
        )}
        {isFleet && <Place screen="constraints" icon={Shield} label="Constraints" current={current} />}
        {isFleet && (
          <Place screen="tasks" icon={ListChecks} label="Tasks" current={current}>
            {open > 0 && <span className="muted inbox-count">{open}</span>}
          </Place>
        )}
        <Place screen="history" icon={History} label="History" current={current} />
      </nav>
      {isFleet ? <DeployCorner fleet={project} /> : member && <FolderCorner member={member} />}
    </aside>
  );
}
