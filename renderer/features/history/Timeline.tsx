import { History } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { SHARED_FOLDER } from '../../../shared/base/paths/fleet-layout.ts';
import { pluralize } from '../../../shared/base/text/format.ts';
import { buildTimeline, type AuditEvent, type HistoryVersion } from '../../../shared/review/history/version.ts';
import { useCommand } from '../../api/hooks.ts';
import { NoteBadge } from '../../components/NoteBadge.tsx';
import { RollBackDialog } from '../../dialogs/RollBackDialog.tsx';
import { findFileOwner } from '../../state/file-preview.ts';
import { callWithUndo, type LoadedProject } from '../../state/project.ts';
import { navigate, useRoute } from '../../state/route.ts';
import { Button, LinkButton } from '../../ui/Button.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { Select } from '../../ui/Select.tsx';
import { formatLocalDateTime, Timestamp } from '../../ui/time.tsx';
import { DiffStat } from './DiffStat.tsx';

const PAGE_SIZE = 50;
const MAX_FILES_SHOWN = 4;

interface VersionRollBackDialogProps {
  readonly root: string;
  readonly agent: string;
  readonly version: HistoryVersion;
  readonly onClose: () => void;
}

function VersionRollBackDialog({ root, agent, version, onClose }: VersionRollBackDialogProps): ReactNode {
  const input = { root, agent, version: version.id };
  const [refusalCount, setRefusalCount] = useState(0);
  const plan = useCommand('history.rollBack', { ...input, dryRun: true }, String(refusalCount));
  return (
    <RollBackDialog
      agent={agent}
      to={formatLocalDateTime(version.time)}
      plan={plan}
      rollBack={() => callWithUndo('history.rollBack', { ...input, seen: plan.result?.seen }, `Rolled ${agent} back.`)}
      onOutdated={() => setRefusalCount(refusalCount + 1)}
      onClose={onClose}
    >
      The agent’s own approved files return to that version. Its notes, its undecided changes and the shared files are
      not changed.
      {plan.result?.files.length === 0 && ' There is nothing to roll back.'}
    </RollBackDialog>
  );
}

function RowHeading({ time, title, subject }: Pick<AuditEvent, 'time' | 'title' | 'subject'>): ReactNode {
  return (
    <>
      <td className="muted">
        <Timestamp time={time} />
      </td>
      <td className="what wrapped">
        <strong>{title}</strong>
        <p className="muted">{subject}</p>
      </td>
    </>
  );
}

function ChangedFiles({ version, folder }: { version: HistoryVersion; folder: string }): ReactNode {
  const { id, files, machine } = version;
  const [showsAll, setShowsAll] = useState(false);
  return (
    <td className="touches wrapped">
      {files.slice(0, showsAll ? undefined : MAX_FILES_SHOWN).map((file) => (
        <p key={file.path} className="cluster">
          <LinkButton onClick={() => navigate({ path: file.path, version: id, machine })}>
            {file.path.slice(folder.length).replace(/^agents\//, '')}
          </LinkButton>
          {file.isNote && <NoteBadge />}
          <DiffStat file={file} />
        </p>
      ))}
      {!showsAll && files.length > MAX_FILES_SHOWN && (
        <button type="button" className="muted" onClick={() => setShowsAll(true)}>
          Show {pluralize(files.length - MAX_FILES_SHOWN, 'more file')}
        </button>
      )}
    </td>
  );
}

interface Props {
  readonly project: LoadedProject;
  readonly folder: string;
  readonly wipes: boolean;
}

/** All versions of a folder, or of the whole project, with the deployments and rejections between them. */
export function Timeline({ project, folder, wipes }: Props): ReactNode {
  const { root, revision } = project;
  const [limit, setLimit] = useState(PAGE_SIZE);
  const [target, setTarget] = useState<HistoryVersion>();
  const machine = useRoute((route) => route.machine);
  const { result, problem } = useCommand('history.list', { root, path: folder, wipes, machine, limit }, revision);
  const agent = project.kind === 'fleet' && folder ? findFileOwner(project, folder)?.name : undefined;

  function body(): ReactNode {
    if (problem)
      return (
        <EmptyState icon={History} title="There is no history to show">
          <p>
            {problem.message} {problem.next}
          </p>
          {project.kind === 'folder' && (
            <Button look="primary" onClick={() => navigate({ view: 'replaced', path: undefined })}>
              See what Steward replaced or deleted
            </Button>
          )}
        </EmptyState>
      );
    if (!result) return <EmptyState title="Reading the history…" busy />;
    if (result.versions.length + result.events.length === 0)
      return (
        <EmptyState icon={History} title={wipes ? 'No wipes were found' : 'No versions yet'}>
          {wipes && (
            <p>
              A wipe removes 40% of a file or more, and leaves it smaller. Renaming a file or moving text does not
              count.
            </p>
          )}
        </EmptyState>
      );
    return (
      <div className="page">
        <table className="table timeline" aria-label="Versions">
          <thead>
            <tr>
              <th>When</th>
              <th>Who and what</th>
              <th colSpan={2}>Files</th>
            </tr>
          </thead>
          <tbody>
            {buildTimeline(result.versions, result.events).map((each, at) =>
              'files' in each ? (
                <tr key={each.id}>
                  <RowHeading {...each} title={each.by} />
                  <ChangedFiles version={each} folder={folder} />
                  <td className="number">
                    {agent && !each.machine && each !== result.versions[0] && (
                      <Button onClick={() => setTarget(each)}>Roll back to this…</Button>
                    )}
                  </td>
                </tr>
              ) : (
                <tr key={at}>
                  <RowHeading {...each} />
                  <td colSpan={2} className="muted wrapped">
                    {each.detail.map((line, index) => (
                      <p key={index}>{line}</p>
                    ))}
                  </td>
                </tr>
              ),
            )}
          </tbody>
        </table>
        {result.more && <Button onClick={() => setLimit(limit * 4)}>Show older ones</Button>}
      </div>
    );
  }

  return (
    <div className="pane">
      <header className="bar">
        <h1>
          {wipes
            ? 'Wipes'
            : (agent ?? (folder === SHARED_FOLDER && project.kind === 'fleet' ? 'Shared' : folder || 'Everything'))}
        </h1>
        <span className="muted grow clipped">
          {project.kind === 'folder'
            ? !problem && 'from this folder’s git repository, which Steward only reads'
            : wipes && !machine && 'in the fleet’s files, and on every agent’s machine'}
        </span>
        {wipes && project.kind === 'fleet' && (
          <Select
            label="Where"
            value={machine ?? ''}
            options={[
              ['', 'Everywhere'],
              ...project.members.map(({ name }) => [name, `On the machine of ${name}`] as const),
            ]}
            onChange={(name) => navigate({ view: 'wipes', machine: name || undefined })}
          />
        )}
      </header>
      {body()}
      {agent && target && (
        <VersionRollBackDialog root={root} agent={agent} version={target} onClose={() => setTarget(undefined)} />
      )}
    </div>
  );
}
