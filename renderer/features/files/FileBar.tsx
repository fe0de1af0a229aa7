import type { ReactNode } from 'react';
import { profileFor } from '../../../shared/runtimes/runtimes.ts';
import { FolderRuntimePicker, SessionPicker } from '../../components/pickers.tsx';
import type { Member, Project } from '../../state/project.ts';
import { isShared, nameIn, ownerOf } from '../../state/reach.ts';
import { LongName } from '../../ui/LongName.tsx';

interface Props {
  readonly project: Project;
  readonly member: Member | undefined;
  readonly path: string;
  readonly status: ReactNode;
  readonly tools?: ReactNode;
  readonly save?: ReactNode;
}

export function FileBar({ project, member, path, status, tools, save }: Props): ReactNode {
  const owner = isShared(project, path) ? 'shared' : ownerOf(project, path)?.name;
  return (
    <header className="bar file-bar">
      {owner && <LongName className="muted" name={`${owner} /`} />}
      <h1>
        <LongName name={nameIn(project, path)} />
      </h1>
      <output className="muted grow">{status}</output>
      {tools}
      {member && project.kind === 'folder' && <FolderRuntimePicker project={project} member={member} />}
      {member && <SessionPicker profile={profileFor(member.subject.runtime)} />}
      {save}
    </header>
  );
}
