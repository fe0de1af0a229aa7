import './history.css';
import { useState, type ReactNode } from 'react';
import { SHARED_FOLDER } from '../../shared/fleet/layout.ts';
import { go, useRoute } from '../app/route.ts';
import { nameIn, ownerOf } from '../files/reach.ts';
import type { Member, Project } from '../project/store.ts';
import { FileHistory } from './FileHistory.tsx';
import { Timeline } from './Timeline.tsx';

export function HistoryScreen({ project }: { project: Project }): ReactNode {
  const path = useRoute((route) => route.path) ?? '';
  const [wipes, setWipes] = useState(false);
  const members: readonly Member[] = project.members;
  const owner = ownerOf(project, path);

  const row = (target: string, label: ReactNode, onlyWipes = false): ReactNode => (
    <button
      key={target}
      type="button"
      className="row"
      aria-current={target === path && wipes === onlyWipes ? 'true' : undefined}
      onClick={() => {
        setWipes(onlyWipes);
        go({ path: target || undefined });
      }}
    >
      <span className="clipped">{label}</span>
    </button>
  );
  // Logs are many, and are reached from their folder's timeline.
  const filesIn = (folder: string): ReactNode => (
    <div className="nested">
      {project.paths
        .filter(
          (file) =>
            file.startsWith(folder) &&
            (file === path || folder === SHARED_FOLDER || /^(?:@\w+\/)?[^/]+$/.test(file.slice(folder.length))),
        )
        .map((file) => row(file, nameIn(project, file)))}
    </div>
  );

  return (
    <div className="panes">
      <div className="pane history-places">
        <header className="bar">
          <h1>History</h1>
        </header>
        <nav aria-label="Histories">
          {row('', 'Everything')}
          {row('', 'Wipes', true)}
          {members.map((member) => (
            <div key={member.name}>
              {member.folder ? (
                row(member.folder, <strong>{member.name}</strong>)
              ) : (
                <h2 className="label row">Files</h2>
              )}
              {(member === owner || members.length === 1) && filesIn(member.folder)}
            </div>
          ))}
          {project.kind === 'fleet' && row(SHARED_FOLDER, <strong>Shared</strong>)}
          {project.kind === 'fleet' && path.startsWith(SHARED_FOLDER) && filesIn(SHARED_FOLDER)}
        </nav>
      </div>
      {path === '' || path.endsWith('/') ? (
        <Timeline key={`${path} ${wipes}`} project={project} folder={path} wipes={wipes && path === ''} />
      ) : (
        <FileHistory key={path} project={project} path={path} />
      )}
    </div>
  );
}
