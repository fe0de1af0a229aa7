import { Command } from 'lucide-react';
import type { ReactNode } from 'react';
import { DeployCorner } from '../features/deploy/DeployCorner.tsx';
import { FolderCorner } from '../features/fleet/FolderCorner.tsx';
import { InboxCount } from '../features/inbox/InboxCount.tsx';
import { ProjectSwitcher } from '../features/project/ProjectSwitcher.tsx';
import { MODIFIER } from '../state/actions.ts';
import { awakeIn } from '../state/alerts.ts';
import { openDialog } from '../state/app.ts';
import { useMember, type Project } from '../state/project.ts';
import { useUndecided } from '../state/review.ts';
import { go, useRoute, type Screen } from '../state/route.ts';
import { screensOf } from '../state/screens.ts';
import { Badge } from '../ui/Badge.tsx';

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
