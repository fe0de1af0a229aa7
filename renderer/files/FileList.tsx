import { ChevronDown, ChevronRight, Plus } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import { FOUNDATION } from '../../shared/boot/block.ts';
import { isTried } from '../../shared/boot/boot.ts';
import { bootOf, forecastOf } from '../../shared/boot/forecast.ts';
import { rootOf } from '../../shared/boot/host.ts';
import { SHARED_FOLDER } from '../../shared/fleet/layout.ts';
import { count } from '../../shared/text/wording.ts';
import { go } from '../app/route.ts';
import { mainBootOf, type Outlook } from '../boot/outlook.ts';
import { overallStatus, StatusBadge, statusOf } from '../boot/status.tsx';
import { sessionFor, useBoot } from '../boot/store.ts';
import type { Member, Project } from '../project/store.ts';
import { Button } from '../ui/Button.tsx';
import { isShared, nameIn, ownerOf } from './reach.ts';

const FIRST_SHOWN = 200;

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

/** A member's own files, in the order in which its runtime loads them. */
export function inLoadOrder(
  project: Project,
  member: Member,
  paths: readonly string[],
  { boot, forecast }: Outlook,
): string[] {
  const ranks = new Map(boot.files.map((file, index) => [forecast.sources[file.name], index]));
  return paths
    .filter((path) => ownerOf(project, path) === member)
    .toSorted((a, b) => (ranks.get(a) ?? ranks.size) - (ranks.get(b) ?? ranks.size));
}

function Folder({
  name,
  paths,
  current,
  row,
}: {
  name: string;
  paths: readonly string[];
  current: string | undefined;
  row: (path: string) => ReactNode;
}): ReactNode {
  const [toggled, setToggled] = useState<boolean>();
  const [shown, setShown] = useState(FIRST_SHOWN);
  const isOpen = toggled ?? paths.includes(current ?? '');
  return (
    <>
      <button type="button" className="row muted" aria-expanded={isOpen} onClick={() => setToggled(!isOpen)}>
        <span className="grow clipped">
          {name} · {count(paths.length, 'file')}
        </span>
        {isOpen ? <ChevronDown /> : <ChevronRight />}
      </button>
      {isOpen && (
        <div className="nested">
          {/* Logs are named by date, and the newest matter most. */}
          {paths.toSorted().toReversed().slice(0, shown).map(row)}
          {paths.length > shown && (
            <button type="button" className="row link" onClick={() => setShown(shown * 5)}>
              Show more
            </button>
          )}
        </div>
      )}
    </>
  );
}

function Group({ title, onNew, children }: { title: string; onNew?: () => void; children: ReactNode }): ReactNode {
  return (
    <section aria-label={title}>
      <header className="cluster">
        <h2 className="label grow clipped">{title}</h2>
        {onNew && <Button look="quiet" icon={Plus} aria-label={`New file: ${title}`} onClick={onNew} />}
      </header>
      {children}
    </section>
  );
}

export function FileList({ project, member, paths, unsaved, current, onNew }: Props): ReactNode {
  const session = useBoot((state) => state.session);
  const outlook = useMemo(() => {
    const forecast = member && forecastOf(member.subject, { owedMade: true });
    return forecast && { forecast, boot: bootOf(forecast, sessionFor(forecast.profile, session)) };
  }, [member, session]);
  const names = new Map(Object.entries(outlook?.forecast.sources ?? {}).map(([name, path]) => [path, name]));

  const row =
    (skip: number, hasBadge: boolean) =>
    (path: string): ReactNode => {
      const name = nameIn(project, path);
      const root = skip === 0 ? rootOf(name) : undefined;
      return (
        <button
          key={path}
          type="button"
          className="row"
          title={path}
          aria-current={path === current ? 'true' : undefined}
          onClick={() => go({ path, member: member?.name })}
        >
          <span className="grow clipped">
            {name.slice(root ? root.length + 1 : skip)}
            {root && <span className="muted"> {root}</span>}
          </span>
          {unsaved.includes(path) && (
            <span className="unsaved" role="img" aria-label="Unsaved draft" title="Unsaved draft" />
          )}
          {hasBadge && outlook && names.has(path) && (
            <StatusBadge compact status={statusOf(outlook, names.get(path) ?? name)} />
          )}
        </button>
      );
    };

  /** Files that some session loads stand in the list itself, and the rest fold into their folders. */
  function rows(some: readonly string[]): ReactNode {
    const loaded = new Set(
      outlook?.boot.files.filter((file) => isTried(file)).map((file) => outlook.forecast.sources[file.name]),
    );
    const folderOf = (path: string): string => {
      const name = nameIn(project, path);
      return loaded.has(path) || /^@home\/[^/]+$/.test(name) || isShared(project, path)
        ? ''
        : name.slice(0, name.indexOf('/') + 1);
    };
    return [...new Set(some.map(folderOf))].toSorted().map((folder) => {
      const inside = some.filter((path) => folderOf(path) === folder);
      return folder === '' ? (
        inside.map(row(0, true))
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
  const loose = paths.filter((path) => !isShared(project, path) && !ownerOf(project, path));
  return (
    <nav className="file-list" aria-label="Files">
      {project.kind === 'fleet' && (
        <Group title="Shared with every agent" onNew={() => onNew(SHARED_FOLDER)}>
          {rows(
            paths
              .filter((path) => isShared(project, path))
              .toSorted((a, b) => Number(isFoundation(b)) - Number(isFoundation(a))),
          )}
        </Group>
      )}
      {member && outlook && (
        <Group title={`${member.name} · in load order`} onNew={() => onNew(member.folder)}>
          {rows(inLoadOrder(project, member, paths, outlook))}
        </Group>
      )}
      {others.length > 0 && (
        <Group title={project.kind === 'fleet' ? 'Other agents' : 'Other workspaces'}>
          {others.map((other) => (
            <button
              key={other.name}
              type="button"
              className="row"
              onClick={() => go({ member: other.name, path: undefined })}
            >
              <span className="grow clipped">{other.name}</span>
              <StatusBadge compact status={overallStatus(mainBootOf(other.subject).boot)} />
            </button>
          ))}
        </Group>
      )}
      {loose.length > 0 && (
        <Group title={project.kind === 'fleet' ? 'Of no agent' : 'Outside any workspace'}>{rows(loose)}</Group>
      )}
    </nav>
  );
}
