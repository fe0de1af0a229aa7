import { ChevronDown, ChevronRight, Clock, Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { groupBy } from '../../../shared/base/group-by.ts';
import { SHARED_FOLDER } from '../../../shared/base/paths/fleet-layout.ts';
import { naturally } from '../../../shared/base/text/order.ts';
import { count } from '../../../shared/base/text/wording.ts';
import { isWanted } from '../../../shared/runtimes/common/boot/boot.ts';
import { rootOf } from '../../../shared/runtimes/common/boot/host.ts';
import { FOUNDATION } from '../../../shared/sync/boot-block/block.ts';
import { overallStatus, StatusBadge, statusOf } from '../../components/file-status.tsx';
import { useBoot } from '../../state/boot.ts';
import { outlookOf, type Outlook } from '../../state/outlook.ts';
import type { Member, Project } from '../../state/project.ts';
import { isShared, nameIn, ownerOf } from '../../state/reach.ts';
import { go } from '../../state/route.ts';
import { Button, RowButton } from '../../ui/Button.tsx';
import { LongName } from '../../ui/LongName.tsx';
import { useShown } from '../../ui/use-shown.tsx';

const FIRST_SHOWN = 100;
const WAITS = 'Your edit waits for the agent';

const isFoundation = (path: string): boolean => path === SHARED_FOLDER + FOUNDATION;

interface Props {
  readonly project: Project;
  readonly member: Member | undefined;
  /** The project's files, and those that live on only as drafts. */
  readonly paths: readonly string[];
  readonly unsaved: readonly string[];
  readonly current: string | undefined;
  readonly onNew: (folder: string) => void;
}

/** A member's own files, in the order in which its runtime loads them, and then the rest by name. */
export function inLoadOrder(
  project: Project,
  member: Member,
  paths: readonly string[],
  { boot, forecast }: Outlook,
): string[] {
  const loadable = boot.files.filter((file) => isWanted(file) || forecast.profile.bootFiles.includes(file.name));
  const ranks = new Map(loadable.map((file, index) => [forecast.sources[file.name], index]));
  const rankOf = (path: string): number => ranks.get(path) ?? loadable.length;
  return paths
    .filter((path) => ownerOf(project, path) === member)
    .toSorted((a, b) => rankOf(a) - rankOf(b) || naturally(a, b));
}

interface RowsProps {
  readonly paths: readonly string[];
  readonly current: string | undefined;
  readonly row: (path: string) => ReactNode;
}

function Rows({ paths, current, row }: RowsProps): ReactNode {
  const [shown, more] = useShown(paths, FIRST_SHOWN, paths.indexOf(current ?? ''));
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
          {name} · {count(paths.length, 'file')}
        </span>
        {isOpen ? <ChevronDown /> : <ChevronRight />}
      </RowButton>
      {isOpen && (
        <div className="nested">
          {/* Logs are named by date, and the newest matter most. */}
          <Rows paths={paths.toSorted((a, b) => naturally(b, a))} current={current} row={row} />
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
        {onNew && <Button look="quiet" icon={Plus} aria-label={`New file: ${label}`} onClick={onNew} />}
      </header>
      {children}
    </section>
  );
}

export function FileList({ project, member, paths, unsaved, current, onNew }: Props): ReactNode {
  const session = useBoot((state) => state.session);
  const outlook = member && outlookOf(member.subject, session);
  const names = new Map(Object.entries(outlook?.forecast.sources ?? {}).map(([name, path]) => [path, name]));

  const row =
    (skip: number, hasBadge: boolean) =>
    (path: string): ReactNode => {
      const name = nameIn(project, path);
      const root = skip === 0 ? rootOf(name) : undefined;
      return (
        <RowButton
          key={path}
          title={path}
          isCurrent={path === current}
          onClick={() => go({ path, member: member?.name })}
        >
          <LongName name={name.slice(root ? root.length + 1 : skip)} />
          <span className="grow muted root">{root}</span>
          {outlook?.forecast.owed.includes(names.get(path) ?? '') && (
            <Clock className="waits" role="img" aria-label={WAITS}>
              <title>{WAITS}</title>
            </Clock>
          )}
          {unsaved.includes(path) && (
            <span className="unsaved" role="img" aria-label="Unsaved draft" title="Unsaved draft" />
          )}
          {hasBadge && outlook && names.has(path) && (
            <StatusBadge compact status={statusOf(outlook, names.get(path) ?? name)} />
          )}
        </RowButton>
      );
    };

  /** Files that some session loads stand in the list itself, and the rest fold into their folders. */
  function rows(some: readonly string[]): ReactNode {
    const loaded = new Set(
      outlook?.boot.files.filter((file) => isWanted(file)).map((file) => outlook.forecast.sources[file.name]),
    );
    const folderOf = (path: string): string => {
      const name = nameIn(project, path);
      return loaded.has(path) || /^@home\/[^/]+$/.test(name) || isShared(project, path)
        ? ''
        : name.slice(0, name.indexOf('/') + 1);
    };
    return [...groupBy(some, folderOf)]
      .toSorted(([a], [b]) => naturally(a, b))
      .map(([folder, inside]) => {
        return folder === '' ? (
          <Rows key={`${member?.name} ${folder}`} paths={inside} current={current} row={row(0, true)} />
        ) : (
          <Folder
            key={`${member?.name} ${folder}`}
            name={folder}
            paths={inside}
            current={current}
            row={row(folder.length, false)}
          />
        );
      });
  }

  const others = project.members.filter((other) => other !== member);
  const loose = paths.filter((path) => !isShared(project, path) && !ownerOf(project, path)).toSorted(naturally);
  return (
    <nav className="file-list" aria-label="Files">
      {project.kind === 'fleet' && (
        <Group title="Shared with every agent" onNew={() => onNew(SHARED_FOLDER)}>
          {rows(
            paths
              .filter((path) => isShared(project, path))
              .toSorted((a, b) => Number(isFoundation(b)) - Number(isFoundation(a)) || naturally(a, b)),
          )}
        </Group>
      )}
      {member && outlook && (
        <Group title={member.name} order="in load order" onNew={() => onNew(member.folder)}>
          {rows(inLoadOrder(project, member, paths, outlook))}
        </Group>
      )}
      {others.length > 0 && (
        <Group title={project.kind === 'fleet' ? 'Other agents' : 'Other workspaces'}>
          {others.map((other) => (
            <RowButton key={other.name} onClick={() => go({ member: other.name, path: undefined })}>
              <LongName className="grow" name={other.name} />
              <StatusBadge compact status={overallStatus(outlookOf(other.subject, session).boot)} />
            </RowButton>
          ))}
        </Group>
      )}
      {loose.length > 0 && (
        <Group title={project.kind === 'fleet' ? 'Of no agent' : 'Outside any workspace'}>{rows(loose)}</Group>
      )}
    </nav>
  );
}
