import { Command } from 'lucide-react';
import type { ReactNode } from 'react';
import { awakeIn } from '../alerts/store.ts';
import { FolderCorner } from '../fleet/FolderCorner.tsx';
import { ProjectSwitcher } from '../project/ProjectSwitcher.tsx';
import { useMember, type Project } from '../project/store.ts';
import { InboxCount } from '../review/InboxCount.tsx';
import { useUndecided } from '../review/store.ts';
import { DeployCorner } from '../sync/DeployCorner.tsx';
import { Badge } from '../ui/Badge.tsx';
import { MODIFIER } from './actions.ts';
import { go, useRoute, type Screen } from './route.ts';
import { screensOf } from './screens.ts';
import { openDialog } from './store.ts';

export function Rail({ project }: { project: Project }): ReactNode {
  const route = useRoute((state) => state.screen);
  const member = useMember(project);
  const undecided = useUndecided(project);
  const isFleet = project.kind === 'fleet';
  const places = screensOf(project);
  const current = places.some(({ screen }) => screen === route) ? route : 'files';
  const alerts = isFleet ? awakeIn(project) : [];
  const urgent = alerts.filter(({ tone }) => tone === 'red').length;
  const open = isFleet ? project.board.tasks.filter(({ state }) => state !== 'done').length : 0;
  const badges: Partial<Record<Screen, ReactNode>> = {
    fleet: urgent > 0 && <Badge tone="red">{urgent}</Badge>,
    inbox: <InboxCount changes={undecided} isLeft={alerts.some(({ kind }) => kind === 'inbox-left')} />,
    tasks: open > 0 && <span className="muted inbox-count">{open}</span>,
  };

  return (
    <aside className="rail">
      <ProjectSwitcher project={project} />
      <nav aria-label="Screens">
        {places.map(({ screen, icon: Icon, label }) => (
          <button
            key={screen}
            type="button"
            className="row"
            aria-current={screen === current ? 'page' : undefined}
            // History also shows folders and deleted files, which no other screen can open.
            onClick={() =>
              go((screen === 'history') === (current === 'history') ? { screen } : { screen, path: undefined })
            }
          >
            <Icon />
            <span className="grow">{label}</span>
            {badges[screen]}
          </button>
        ))}
      </nav>
      <button type="button" className="row muted to-palette" onClick={() => openDialog({ kind: 'palette' })}>
        <Command />
        <span className="grow">Commands</span>
        <kbd>{MODIFIER} K</kbd>
      </button>
      {isFleet ? <DeployCorner fleet={project} /> : member && <FolderCorner member={member} />}
    </aside>
  );
}
