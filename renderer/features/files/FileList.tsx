import { ChevronDown, ChevronRight, Clock, Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { groupBy } from '../../../shared/base/collections.ts';
import { SHARED_FOLDER } from '../../../shared/base/paths/fleet-layout.ts';
import { pluralize } from '../../../shared/base/text/format.ts';
import { compareNatural } from '../../../shared/base/text/sort.ts';
import { isAttemptedOrUnknown } from '../../../shared/runtimes/common/boot/boot.ts';
import { getRuntimeRoot } from '../../../shared/runtimes/common/boot/host.ts';
import { FOUNDATION } from '../../../shared/sync/boot-block/block.ts';
import { getBootStatus, getFileStatus, StatusBadge } from '../../components/file-status.tsx';
import { getBootPreview, type BootPreview } from '../../state/boot-preview.ts';
import { useBoot } from '../../state/boot.ts';
import { findFileOwner, getDisplayName, isSharedFile } from '../../state/file-preview.ts';
import type { LoadedProject, ProjectMember } from '../../state/project.ts';
import { navigate } from '../../state/route.ts';
import { IconButton, RowButton } from '../../ui/Button.tsx';
import { LongName } from '../../ui/LongName.tsx';
import { useShowMore } from '../../ui/use-show-more.tsx';

const INITIAL_ROWS = 100;
const REQUESTED_EDIT_LABEL = 'Waiting for the agent to make your edit';

const isFoundation = (path: string): boolean => path === SHARED_FOLDER + FOUNDATION;

interface Props {
  readonly project: LoadedProject;
  readonly member: ProjectMember | undefined;
  /** The project's files, and deleted files that still have a draft. */
  readonly paths: readonly string[];
  readonly unsaved: readonly string[];
  readonly current: string | undefined;
  readonly onNew: (folder: string) => void;
}

/** A member's own files, in the order in which its runtime loads them, and then the rest by name. */
export function listFilesInLoadOrder(
  project: LoadedProject,
  member: ProjectMember,
  paths: readonly string[],
  { boot, forecast }: BootPreview,
): string[] {
  const loadable = boot.files.filter(
    (file) => isAttemptedOrUnknown(file) || forecast.profile.bootFiles.includes(file.name),
  );
  const ranks = new Map(loadable.map((file, index) => [forecast.sources[file.name], index]));
  const getRank = (path: string): number => ranks.get(path) ?? loadable.length;
  return paths
    .filter((path) => findFileOwner(project, path) === member)
    .toSorted((a, b) => getRank(a) - getRank(b) || compareNatural(a, b));
}

interface RowsProps {
  readonly paths: readonly string[];
  readonly current: string | undefined;
  readonly row: (path: string) => ReactNode;
}

function Rows({ paths, current, row }: RowsProps): ReactNode {
  const [shown, more] = useShowMore(paths, INITIAL_ROWS, paths.indexOf(current ?? ''));
  return (
    <>
      {shown.map(row)}
      {more}
    </>
  );
}

function Folder({ name, paths, current, row }: RowsProps & { name: string }): ReactNode {
  const [toggled, setToggled] = useState<boolean>();
  const isOpen = toggled ?? paths.includes(current ?? '');
  return (
    <>
      <RowButton className="muted" aria-expanded={isOpen} onClick={() => setToggled(!isOpen)}>
        <span className="grow clipped">
          {name} · {pluralize(paths.length, 'file')}
        </span>
        {isOpen ? <ChevronDown /> : <ChevronRight />}
      </RowButton>
      {isOpen && (
        <div className="nested">
          {/* Logs are named by date, and the newest matter most. */}
          <Rows paths={paths.toSorted((a, b) => compareNatural(b, a))} current={current} row={row} />
        </div>
      )}
    </>
  );
}

interface GroupProps {
  readonly title: string;
  readonly order?: string;
  readonly onNew?: () => void;
  readonly children: ReactNode;
}

function Group({ title, order, onNew, children }: GroupProps): ReactNode {
  const label = order ? `${title} · ${order}` : title;
  return (
    <section aria-label={label}>
      <header className="cluster">
        <h2 className="label grow">
          <LongName name={title} />
          {order && <span>&nbsp;· {order}</span>}
        </h2>
        {onNew && <IconButton icon={Plus} label={`New file: ${label}`} onClick={onNew} />}
      </header>
      {children}
    </section>
  );
}

export function FileList({ project, member, paths, unsaved, current, onNew }: Props): ReactNode {
  const session = useBoot((state) => state.session);
  const preview = member && getBootPreview(member.bootInput, session);
  const names = new Map(Object.entries(preview?.forecast.sources ?? {}).map(([name, path]) => [path, name]));

  const row =
    (prefixLength: number, hasBadge: boolean) =>
    (path: string): ReactNode => {
      const name = getDisplayName(project, path);
      const root = prefixLength === 0 ? getRuntimeRoot(name) : undefined;
      return (
        <RowButton
          key={path}
          title={path}
          isCurrent={path === current}
          onClick={() => navigate({ path, member: member?.name })}
        >
          <LongName name={name.slice(root ? root.length + 1 : prefixLength)} />
          <span className="grow muted root">{root}</span>
          {preview?.forecast.requested.includes(names.get(path) ?? '') && (
            <Clock className="waits" role="img" aria-label={REQUESTED_EDIT_LABEL}>
              <title>{REQUESTED_EDIT_LABEL}</title>
            </Clock>
          )}
          {unsaved.includes(path) && (
            <span className="unsaved" role="img" aria-label="Unsaved draft" title="Unsaved draft" />
          )}
          {hasBadge && preview && names.has(path) && (
            <StatusBadge compact status={getFileStatus(preview, names.get(path) ?? name)} />
          )}
        </RowButton>
      );
    };

  /** Files that load are listed directly. The others are grouped in collapsible folders. */
  function rows(groupPaths: readonly string[]): ReactNode {
    const loadedFiles = preview?.boot.files.filter(isAttemptedOrUnknown);
    const loaded = new Set(loadedFiles?.map((file) => preview?.forecast.sources[file.name]));
    const getFolder = (path: string): string => {
      const name = getDisplayName(project, path);
      return loaded.has(path) || /^@home\/[^/]+$/.test(name) || isSharedFile(project, path)
        ? ''
        : name.slice(0, name.indexOf('/') + 1);
    };
    return [...groupBy(groupPaths, getFolder)]
      .toSorted(([a], [b]) => compareNatural(a, b))
      .map(([folder, inside]) => {
        const key = `${member?.name} ${folder}`;
        if (folder === '') return <Rows key={key} paths={inside} current={current} row={row(0, true)} />;
        return <Folder key={key} name={folder} paths={inside} current={current} row={row(folder.length, false)} />;
      });
  }

  const others = project.members.filter((other) => other !== member);
  const unownedPaths = paths
    .filter((path) => !isSharedFile(project, path) && !findFileOwner(project, path))
    .toSorted(compareNatural);
  return (
    <nav className="file-list" aria-label="Files">
      {project.kind === 'fleet' && (
        <Group title="Shared with every agent" onNew={() => onNew(SHARED_FOLDER)}>
          {rows(
            paths
              .filter((path) => isSharedFile(project, path))
              .toSorted((a, b) => Number(isFoundation(b)) - Number(isFoundation(a)) || compareNatural(a, b)),
          )}
        </Group>
      )}
      {member && preview && (
        <Group title={member.name} order="in load order" onNew={() => onNew(member.folder)}>
          {rows(listFilesInLoadOrder(project, member, paths, preview))}
        </Group>
      )}
      {others.length > 0 && (
        <Group title={project.kind === 'fleet' ? 'Other agents' : 'Other workspaces'}>
          {others.map((other) => (
            <RowButton key={other.name} onClick={() => navigate({ member: other.name, path: undefined })}>
              <LongName className="grow" name={other.name} />
              <StatusBadge compact status={getBootStatus(getBootPreview(other.bootInput, session).boot)} />
            </RowButton>
          ))}
        </Group>
      )}
      {unownedPaths.length > 0 && (
        <Group title={project.kind === 'fleet' ? 'Other files' : 'Outside any workspace'}>{rows(unownedPaths)}</Group>
      )}
    </nav>
  );
}
