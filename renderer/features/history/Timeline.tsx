import { History } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { SHARED_FOLDER } from '../../../shared/base/paths/fleet-layout.ts';
import { count } from '../../../shared/base/text/wording.ts';
import { timelineOf, type Deed, type Version } from '../../../shared/review/history/version.ts';
import { useAnswer } from '../../api/hooks.ts';
import { RollBackDialog } from '../../dialogs/RollBackDialog.tsx';
import { callWithUndo, type Project } from '../../state/project.ts';
import { ownerOf } from '../../state/reach.ts';
import { go, useRoute } from '../../state/route.ts';
import { momentOf, When } from '../../ui/Ago.tsx';
import { Button, LinkButton } from '../../ui/Button.tsx';
import { Empty } from '../../ui/Empty.tsx';
import { Select } from '../../ui/Select.tsx';
import { Tally } from './Tally.tsx';

const PAGE = 50;
const MOST_FILES = 4;

function RollBackTo({
  root,
  agent,
  version,
  onClose,
}: {
  root: string;
  agent: string;
  version: Version;
  onClose: () => void;
}): ReactNode {
  const question = { root, agent, version: version.id };
  const [refusals, setRefusals] = useState(0);
  const plan = useAnswer('history.rollBack', { ...question, dryRun: true }, String(refusals));
  return (
    <RollBackDialog
      agent={agent}
      to={momentOf(version.time)}
      plan={plan}
      rollBack={() =>
        callWithUndo('history.rollBack', { ...question, seen: plan.result?.seen }, `Rolled ${agent} back.`)
      }
      onOutdated={() => setRefusals(refusals + 1)}
      onClose={onClose}
    >
      Its own approved files go back to how they were then. Its logs, its undecided changes and the shared files stay.
      {plan.result?.files.length === 0 && ' They are so already.'}
    </RollBackDialog>
  );
}

function Heading({ time, title, subject }: Pick<Deed, 'time' | 'title' | 'subject'>): ReactNode {
  return (
    <>
      <td className="muted">
        <When time={time} />
      </td>
      <td className="what wrapped">
        <strong>{title}</strong>
        <p className="muted">{subject}</p>
      </td>
    </>
  );
}

function DeedRow({ deed }: { deed: Deed }): ReactNode {
  return (
    <tr>
      <Heading {...deed} />
      <td colSpan={2} className="muted wrapped">
        {deed.detail.map((line, at) => (
          <p key={at}>{line}</p>
        ))}
      </td>
    </tr>
  );
}

function Touches({ version: { id, files, machine }, folder }: { version: Version; folder: string }): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  return (
    <td className="touches wrapped">
      {files.slice(0, showsAll ? undefined : MOST_FILES).map((touch) => (
        <p key={touch.path} className="cluster">
          <LinkButton onClick={() => go({ path: touch.path, version: id, machine })}>
            {touch.path.slice(folder.length).replace(/^agents\//, '')}
          </LinkButton>
          <Tally touch={touch} />
        </p>
      ))}
      {!showsAll && files.length > MOST_FILES && (
        <button type="button" className="muted" onClick={() => setShowsAll(true)}>
          Show {count(files.length - MOST_FILES, 'more file')}
        </button>
      )}
    </td>
  );
}

/** Every version of a folder, or of all that is open, with the deployments and rejections between them. */
export function Timeline({ project, folder, wipes }: { project: Project; folder: string; wipes: boolean }): ReactNode {
  const { root, revision } = project;
  const [most, setMost] = useState(PAGE);
  const [target, setTarget] = useState<Version>();
  const machine = useRoute((route) => route.machine);
  const { result, problem } = useAnswer('history.list', { root, path: folder, wipes, machine, most }, revision);
  const agent = project.kind === 'fleet' && folder ? ownerOf(project, folder)?.name : undefined;

  function body(): ReactNode {
    if (problem)
      return (
        <Empty icon={History} title="There is no history to show">
          <p>
            {problem.message} {problem.next}
          </p>
          {project.kind === 'folder' && (
            <Button look="primary" onClick={() => go({ view: 'replaced', path: undefined })}>
              See what Steward replaced or deleted
            </Button>
          )}
        </Empty>
      );
    if (!result) return <Empty title="Reading the history…" busy />;
    if (result.versions.length + result.deeds.length === 0)
      return (
        <Empty icon={History} title={wipes ? 'No wipe was found' : 'There is no version yet'}>
          {wipes && (
            <p>
              A wipe is a version that lost two fifths of a file or more. A rename or a move to another file is none.
            </p>
          )}
        </Empty>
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
            {timelineOf(result.versions, result.deeds).map((each, at) =>
              'files' in each ? (
                <tr key={each.id}>
                  <Heading {...each} title={each.by} />
                  <Touches version={each} folder={folder} />
                  <td className="number">
                    {agent && !each.machine && each !== result.versions[0] && (
                      <Button onClick={() => setTarget(each)}>Roll back to this…</Button>
                    )}
                  </td>
                </tr>
              ) : (
                <DeedRow key={at} deed={each} />
              ),
            )}
          </tbody>
        </table>
        {result.more && <Button onClick={() => setMost(most * 4)}>Show older ones</Button>}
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
            ? !problem && 'from this folder’s repository, which is only read'
            : wipes && !machine && 'in the approved files, and on every agent’s machine'}
        </span>
        {wipes && project.kind === 'fleet' && (
          <Select
            label="Where"
            value={machine ?? ''}
            options={[
              ['', 'Everywhere'],
              ...project.members.map(({ name }) => [name, `On the machine of ${name}`] as const),
            ]}
            onChange={(name) => go({ view: 'wipes', machine: name || undefined })}
          />
        )}
      </header>
      {body()}
      {agent && target && (
        <RollBackTo root={root} agent={agent} version={target} onClose={() => setTarget(undefined)} />
      )}
    </div>
  );
}
