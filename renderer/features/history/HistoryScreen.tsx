import './history.css';
import type { ReactNode } from 'react';
import { SHARED_FOLDER } from '../../../shared/base/paths/fleet-layout.ts';
import { useCommand } from '../../api/hooks.ts';
import { findFileOwner, getDisplayName } from '../../state/file-preview.ts';
import type { LoadedProject, ProjectMember } from '../../state/project.ts';
import { navigate, useRoute, type Route } from '../../state/route.ts';
import { RowButton } from '../../ui/Button.tsx';
import { AgentDecisions } from './AgentDecisions.tsx';
import { FileHistory } from './FileHistory.tsx';
import { ReplacedFiles } from './ReplacedFiles.tsx';
import { ReplayView } from './ReplayView.tsx';
import { Timeline } from './Timeline.tsx';

function AllReplacedFiles({ project }: { project: LoadedProject }): ReactNode {
  return (
    <div className="pane">
      <header className="bar">
        <h1>Replaced and deleted</h1>
        <span className="muted grow clipped">copies that Steward keeps on this computer</span>
      </header>
      <div className="page file-history">
        <ReplacedFiles project={project} path="" />
      </div>
    </div>
  );
}

function renderView(project: LoadedProject, path: string, view: Route['view']): ReactNode {
  if (project.kind === 'fleet' && view === 'decisions') return <AgentDecisions fleet={project} />;
  if (project.kind === 'fleet' && view === 'replay') return <ReplayView fleet={project} />;
  if (view === 'replaced') return <AllReplacedFiles project={project} />;
  if (path !== '' && !path.endsWith('/')) return <FileHistory key={path} project={project} path={path} />;
  return <Timeline key={`${path} ${view}`} project={project} folder={path} wipes={view === 'wipes'} />;
}

export function HistoryScreen({ project }: { project: LoadedProject }): ReactNode {
  const path = useRoute((route) => route.path) ?? '';
  const view = useRoute((route) => route.view);
  const members: readonly ProjectMember[] = project.members;
  const owner = findFileOwner(project, path);
  // A fleet's git history has nearly every old text, so a fleet shows "Replaced and deleted" only if there are copies.
  const copies = useCommand('history.replaced', { root: project.root, limit: 1 }, project.revision).result?.replaced;

  const row = (target: string, label: ReactNode, rowView?: Route['view']): ReactNode => (
    <RowButton
      key={rowView ?? target}
      isCurrent={target === path && view === rowView}
      onClick={() => navigate({ path: target || undefined, view: rowView })}
    >
      <span className="wrapped">{label}</span>
    </RowButton>
  );
  // Files in subfolders, such as most notes, are too many to list. They are reached from the timeline.
  const renderFiles = (folder: string): ReactNode => (
    <div className="nested">
      {project.paths
        .filter(
          (file) =>
            file.startsWith(folder) &&
            (file === path || folder === SHARED_FOLDER || /^(?:@\w+\/)?[^/]+$/.test(file.slice(folder.length))),
        )
        .map((file) => row(file, getDisplayName(project, file)))}
    </div>
  );

  return (
    <div className="panes">
      <div className="pane list-pane history-places">
        <header className="bar">
          <h1>History</h1>
        </header>
        <nav aria-label="Histories">
          {row('', 'Everything')}
          {row('', 'Wipes', 'wipes')}
          {(project.kind === 'folder' || copies?.[0]) && row('', 'Replaced and deleted', 'replaced')}
          {project.kind === 'fleet' && row('', 'Agent decisions', 'decisions')}
          {project.kind === 'fleet' && row('', 'Replay', 'replay')}
          {project.kind === 'fleet' && row(SHARED_FOLDER, <strong>Shared</strong>)}
          {project.kind === 'fleet' && path.startsWith(SHARED_FOLDER) && renderFiles(SHARED_FOLDER)}
          {members.map((member) => (
            <div key={member.name}>
              {member.folder ? (
                row(member.folder, <strong>{member.name}</strong>)
              ) : (
                <h2 className="label row">Files</h2>
              )}
              {(member === owner || members.length === 1) && renderFiles(member.folder)}
            </div>
          ))}
        </nav>
      </div>
      {renderView(project, path, view)}
    </div>
  );
}
