import { useState, type ReactNode } from 'react';
import { findBootFile } from '../../../shared/runtimes/common/boot/boot.ts';
import { useCommand } from '../../api/hooks.ts';
import { NoteBadge } from '../../components/NoteBadge.tsx';
import { getMainBootPreview } from '../../state/boot-preview.ts';
import { findFileOwner, getDisplayName, getWorkspaceFileName, isSharedFile } from '../../state/file-preview.ts';
import { isNoteFile } from '../../state/note-files.ts';
import { useMember, type LoadedProject } from '../../state/project.ts';
import { useRoute } from '../../state/route.ts';
import { RowButton } from '../../ui/Button.tsx';
import { ProblemNote } from '../../ui/Note.tsx';
import { Select } from '../../ui/Select.tsx';
import { Timestamp } from '../../ui/time.tsx';
import { Blame } from './Blame.tsx';
import { DiffStat } from './DiffStat.tsx';
import { ReplacedFiles } from './ReplacedFiles.tsx';
import { SizeChart } from './SizeChart.tsx';
import { VersionDetail } from './VersionDetail.tsx';

const PAGE_SIZE = 150;

type View = 'versions' | 'lines' | 'machine' | 'replaced';

export function FileHistory({ project, path }: { project: LoadedProject; path: string }): ReactNode {
  const { root, revision } = project;
  const [chosen, setView] = useState<View>(useRoute((route) => route.machine) ? 'machine' : 'versions');
  const [limit, setLimit] = useState(PAGE_SIZE);
  const [selected, setSelected] = useState(useRoute((route) => route.version));
  const [owner, inView] = [findFileOwner(project, path), useMember(project)];
  const member = owner ?? inView;
  const preview = member && getMainBootPreview(member.bootInput);
  const file = preview && findBootFile(preview.boot, getWorkspaceFileName(project, preview.forecast, path));
  const unit = preview?.forecast.profile.unit ?? 'characters';
  const agent = project.kind === 'fleet' ? owner?.name : undefined;

  const isNote = isNoteFile(project, path);

  const machine = chosen === 'machine' ? agent : undefined;
  const { result, problem } = useCommand('history.list', { root, path, limit, unit, machine }, revision);
  const hasNoRepository = project.kind === 'folder' && problem?.kind === 'missing';
  const view = hasNoRepository ? 'replaced' : chosen;
  const listsVersions = view === 'versions' || view === 'machine';
  const versions = result?.versions ?? [];
  const current = versions.find(({ id }) => id === selected) ?? versions[0];
  if (listsVersions && current && current.id !== selected) {
    // A link may point to a version that is not loaded yet, so load more. If there are no more, select the newest
    // version explicitly, so that a later one cannot replace it on screen.
    if (selected !== undefined && result?.more) setLimit(limit * 4);
    else setSelected(current.id);
  }
  function showView(next: View): void {
    setSelected(undefined);
    setView(next);
  }
  function show(id: string): void {
    setSelected(id);
    setView('versions');
  }

  return (
    <div className="pane">
      <header className="bar">
        <span className="muted">{isSharedFile(project, path) ? 'shared /' : owner && `${owner.name} /`}</span>
        <h1>{getDisplayName(project, path)}</h1>
        {isNote && <NoteBadge />}
        <span className="grow" />
        {hasNoRepository ? (
          <span className="muted">earlier copies that Steward kept</span>
        ) : (
          <Select<View>
            label="Show"
            value={view}
            options={[
              ['versions', isNote ? 'Recorded versions' : agent ? 'Versions in the fleet' : 'Versions'],
              ['lines', 'Who wrote each line'],
              ...(agent ? [['machine', 'As it was on its machine'] as const] : []),
              ...(project.kind === 'folder' ? [['replaced', 'Replaced by Steward'] as const] : []),
            ]}
            onChange={showView}
          />
        )}
      </header>
      <div className="page file-history">
        {problem && view !== 'replaced' && <ProblemNote problem={problem} />}
        {view === 'replaced' && <ReplacedFiles project={project} path={path} />}
        {view === 'lines' && <Blame project={project} path={path} onSelect={show} />}
        {listsVersions && !problem && !current && (
          <p className="muted">{result ? 'This file has no history yet.' : 'Reading the history…'}</p>
        )}
        {listsVersions && current && (
          <>
            <SizeChart
              versions={versions}
              limit={file?.limit ?? undefined}
              unit={unit}
              current={current}
              onSelect={({ id }) => setSelected(id)}
            />
            <div className="versions">
              <nav aria-label="Versions">
                {versions.map((version) => (
                  <RowButton
                    key={version.id}
                    title={version.subject}
                    isCurrent={version === current}
                    onClick={() => setSelected(version.id)}
                  >
                    <span className="cluster">
                      <strong className="grow wrapped">{version.by}</strong>
                      {version.files[0] && <DiffStat file={version.files[0]} />}
                    </span>
                    <span className="muted clipped">
                      <Timestamp time={version.time} /> · {version.subject}
                    </span>
                  </RowButton>
                ))}
                {result?.more && (
                  <RowButton className="link" onClick={() => setLimit(limit * 4)}>
                    Show older ones
                  </RowButton>
                )}
              </nav>
              <VersionDetail
                key={current.id}
                project={project}
                path={path}
                version={current}
                versions={versions}
                onMachine={view === 'machine'}
              />
            </div>
          </>
        )}
      </div>
    </div>
  );
}
