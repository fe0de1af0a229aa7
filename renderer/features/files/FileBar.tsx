import type { ReactNode } from 'react';
import { getProfile } from '../../../shared/runtimes/runtimes.ts';
import { NoteBadge } from '../../components/NoteBadge.tsx';
import { FolderRuntimePicker, SessionPicker } from '../../components/pickers.tsx';
import { findFileOwner, getDisplayName, isSharedFile, type FileProps } from '../../state/file-preview.ts';
import { isNoteFile } from '../../state/note-files.ts';
import { LongName } from '../../ui/LongName.tsx';

interface Props extends FileProps {
  readonly status: ReactNode;
  readonly tools?: ReactNode;
  readonly save?: ReactNode;
}

export function FileBar({ project, member, path, status, tools, save }: Props): ReactNode {
  const owner = isSharedFile(project, path) ? 'shared' : findFileOwner(project, path)?.name;
  return (
    <header className="bar file-bar">
      {owner && <LongName className="muted" name={`${owner} /`} />}
      <h1>
        <LongName name={getDisplayName(project, path)} />
      </h1>
      {isNoteFile(project, path) && <NoteBadge />}
      <output className="muted grow">{status}</output>
      {tools}
      {member && project.kind === 'folder' && <FolderRuntimePicker project={project} member={member} />}
      {member && <SessionPicker profile={getProfile(member.bootInput.runtime)} />}
      {save}
    </header>
  );
}
