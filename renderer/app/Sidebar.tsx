import { Command } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatNumber } from '../../shared/base/text/format.ts';
import { openPalette } from '../features/palette/Palette.tsx';
import { ProjectSwitcher } from '../features/project/ProjectSwitcher.tsx';
import { getActiveAlerts } from '../state/alerts.ts';
import { MODIFIER_KEY } from '../state/menu-actions.ts';
import { useMember, type LoadedProject } from '../state/project.ts';
import { useWaitingCards, type InboxCard } from '../state/review.ts';
import { navigate, useRoute, type Screen } from '../state/route.ts';
import { getScreens } from '../state/screens.ts';
import { Badge } from '../ui/Badge.tsx';
import { RowButton } from '../ui/Button.tsx';
import { TimeAgo } from '../ui/time.tsx';
import { DeployFooter } from './DeployFooter.tsx';
import { FolderFooter } from './FolderFooter.tsx';

/** The number of waiting cards and the age of the oldest change, so that the inbox cannot fill up unnoticed. */
function InboxCount({ cards, isOverdue }: { cards: readonly InboxCard[]; isOverdue: boolean }): ReactNode {
  const [oldest] = cards.flatMap(({ changes }) => changes.flatMap(({ since }) => since ?? [])).toSorted();
  if (cards.length === 0) return null;
  const count = formatNumber(cards.length);
  return (
    <>
      {isOverdue ? <Badge tone="amber">{count}</Badge> : <span className="muted inbox-count">{count}</span>}
      {oldest && (
        <span className="muted inbox-count inbox-age">
          oldest: <TimeAgo time={oldest} />
        </span>
      )}
    </>
  );
}

export function Sidebar({ project }: { project: LoadedProject }): ReactNode {
  const route = useRoute((state) => state.screen);
  const member = useMember(project);
  const cards = useWaitingCards(project);
  const isFleet = project.kind === 'fleet';
  const screens = getScreens(project);
  const current = screens.some(({ screen }) => screen === route) ? route : 'files';
  const alerts = isFleet ? getActiveAlerts(project) : [];
  const urgentCount = alerts.filter(({ tone }) => tone === 'red').length;
  const openTaskCount = isFleet ? project.board.tasks.filter(({ state }) => state !== 'done').length : 0;
  const badges: Partial<Record<Screen, ReactNode>> = {
    fleet: urgentCount > 0 && <Badge tone="red">{urgentCount}</Badge>,
    inbox: <InboxCount cards={cards} isOverdue={alerts.some(({ kind }) => kind === 'inbox-left')} />,
    tasks: openTaskCount > 0 && <span className="muted inbox-count">{openTaskCount}</span>,
  };

  return (
    <aside className="rail">
      <ProjectSwitcher project={project} />
      <nav aria-label="Screens">
        {screens.map(({ screen, icon: Icon, label }) => (
          <RowButton
            key={screen}
            aria-current={screen === current ? 'page' : undefined}
            // History also shows folders and deleted files, which no other screen can open.
            onClick={() =>
              navigate((screen === 'history') === (current === 'history') ? { screen } : { screen, path: undefined })
            }
          >
            <Icon />
            <span className="grow">{label}</span>
            {badges[screen]}
          </RowButton>
        ))}
      </nav>
      <RowButton className="muted to-palette" onClick={openPalette}>
        <Command />
        <span className="grow">Commands</span>
        <kbd>{MODIFIER_KEY} K</kbd>
      </RowButton>
      {isFleet ? <DeployFooter fleet={project} /> : member && <FolderFooter member={member} />}
    </aside>
  );
}
