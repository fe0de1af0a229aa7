import './files.css';
import { FileText } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { SHARED_FOLDER } from '../../../shared/base/paths/fleet-layout.ts';
import { isCutOrDropped } from '../../../shared/runtimes/common/boot/boot.ts';
import { getMainBootPreview } from '../../state/boot-preview.ts';
import { findFileOwner, isSharedFile } from '../../state/file-preview.ts';
import { useUnsavedPaths } from '../../state/files.ts';
import { useMenuAction } from '../../state/menu-actions.ts';
import { useMember, type LoadedProject, type ProjectMember } from '../../state/project.ts';
import { navigate, useRoute } from '../../state/route.ts';
import { Button } from '../../ui/Button.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { ProblemNote } from '../../ui/Note.tsx';
import { FileList, listFilesInLoadOrder } from './FileList.tsx';
import { NewFileDialog } from './NewFileDialog.tsx';
import { OpenFile } from './OpenFile.tsx';

const MAX_OPEN_FILES = 4;

/** Prefers the first file that is cut, because that is what users come to see. */
function chooseInitialFile(project: LoadedProject, member: ProjectMember | undefined): string | undefined {
  if (!member) return project.paths.find((path) => path.endsWith('foundation.md')) ?? project.paths[0];
  const preview = getMainBootPreview(member.bootInput);
  const cut = preview.boot.files.filter(isCutOrDropped).map((file) => preview.forecast.sources[file.name]);
  return cut.find(Boolean) ?? listFilesInLoadOrder(project, member, project.paths, preview)[0];
}

export function FilesScreen({ project }: { project: LoadedProject }): ReactNode {
  const path = useRoute((route) => route.path);
  const chosen = useMember(project);
  const owner = path === undefined ? undefined : findFileOwner(project, path);
  const member = owner ?? chosen;
  const unsaved = useUnsavedPaths(project.root);
  const [newIn, setNewIn] = useState<string>();
  useMenuAction('new-file', () => setNewIn(member?.folder ?? SHARED_FOLDER));

  // Edited files stay open in the background, so that switching between them keeps the caret and the undo history.
  const [edited, setEdited] = useState<readonly string[]>([]);
  if (path !== undefined && unsaved.includes(path) && !edited.includes(path))
    setEdited([...edited.slice(1 - MAX_OPEN_FILES), path]);
  const open = new Set([
    ...edited.filter((file) => project.paths.includes(file)),
    ...(path === undefined ? [] : [path]),
  ]);

  // Store the choice in the route. Otherwise fixing this file's cut would switch to the next cut file.
  const first = path === undefined ? chooseInitialFile(project, member) : undefined;
  useEffect(() => {
    if (first) navigate({ path: first, member: member?.name, at: 'cut' }, 'replaceState');
  }, [first, member]);

  return (
    <>
      {member?.problem && <ProblemNote problem={member.problem} banner />}
      <div className="panes">
        <FileList
          project={project}
          member={member}
          paths={[...new Set([...project.paths, ...unsaved])]}
          unsaved={unsaved}
          current={path}
          onNew={setNewIn}
        />
        {[...open].toSorted().map((file) => (
          <div key={file} className="pane" hidden={file !== path}>
            <OpenFile
              project={project}
              member={isSharedFile(project, file) ? member : findFileOwner(project, file)}
              path={file}
              active={file === path}
            />
          </div>
        ))}
        {path === undefined && !first && (
          <EmptyState icon={FileText} title={`${member?.name ?? project.name} has no files yet`}>
            <p>An agent starts each session knowing only what its files say. SOUL.md is a good first file.</p>
            <Button look="primary" onClick={() => setNewIn(member?.folder ?? SHARED_FOLDER)}>
              New file…
            </Button>
          </EmptyState>
        )}
      </div>
      {newIn !== undefined && (
        <NewFileDialog project={project} member={member} folder={newIn} onClose={() => setNewIn(undefined)} />
      )}
    </>
  );
}
