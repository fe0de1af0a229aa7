import { Command } from 'lucide-react';
import type { ReactNode } from 'react';
import { ageOf, durationWords, MINUTE_MS } from '../../shared/base/text/time.ts';
import { count, number } from '../../shared/base/text/wording.ts';
import type { Appraised } from '../../shared/sync/steward/change.ts';
import { openPalette } from '../features/palette/Palette.tsx';
import { ProjectSwitcher } from '../features/project/ProjectSwitcher.tsx';
import { MODIFIER } from '../state/actions.ts';
import { awakeIn } from '../state/alerts.ts';
import { useMember, type Project } from '../state/project.ts';
import { useUndecided } from '../state/review.ts';
import { go, useRoute, type Screen } from '../state/route.ts';
import { screensOf } from '../state/screens.ts';
import { useNow } from '../ui/Ago.tsx';
import { Badge } from '../ui/Badge.tsx';
import { RowButton } from '../ui/Button.tsx';
import { DeployCorner } from './DeployCorner.tsx';
import { FolderCorner } from './FolderCorner.tsx';

/** How many changes wait, and for how long the oldest has. A queue fails by filling up unseen. */
function InboxCount({ changes, isLeft }: { changes: readonly Appraised[]; isLeft: boolean }): ReactNode {
  const [oldest] = changes.flatMap(({ since }) => since ?? []).toSorted();
  const now = useNow();
  if (changes.length === 0) return null;
  const age = durationWords(Math.max(MINUTE_MS, oldest ? ageOf(oldest, now) : 0));
  const title = `${count(changes.length, 'change')}${oldest ? `, the oldest waiting for ${age}` : ''}`;
  const text = `${number(changes.length)}${oldest ? ` · ${age.replace(/ days$/, ' d')}` : ''}`;
  return isLeft ? (
    <Badge tone="amber" title={title}>
      {text}
    </Badge>
  ) : (
    <span className="muted inbox-count" title={title}>
      {text}
    </span>
  );
}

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
          <RowButton
            key={screen}
            aria-current={screen === current ? 'page' : undefined}
            // History also shows folders and deleted files, which no other screen can open.
            onClick={() =>
              go((screen === 'history') === (current === 'history') ? { screen } : { screen, path: undefined })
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
        <kbd>{MODIFIER} K</kbd>
      </RowButton>
      {isFleet ? <DeployCorner fleet={project} /> : member && <FolderCorner member={member} />}
    </aside>
  );
}
