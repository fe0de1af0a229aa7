import { History } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Version } from '../../shared/history/version.ts';
import { count } from '../../shared/text/wording.ts';
import { useAnswer } from '../api/hooks.ts';
import { go } from '../app/route.ts';
import { ownerOf } from '../files/reach.ts';
import type { Project } from '../project/store.ts';
import { Button } from '../ui/Button.tsx';
import { Empty } from '../ui/Empty.tsx';
import { RollBackDialog } from './RollBackDialog.tsx';
import { Tally } from './Tally.tsx';
import { When } from './When.tsx';

const PAGE = 50;
const MOST_FILES = 4;

/** Every version of a folder, or of all that is open. */
export function Timeline({ project, folder, wipes }: { project: Project; folder: string; wipes: boolean }): ReactNode {
  const { root, revision } = project;
  const [most, setMost] = useState(PAGE);
  const [target, setTarget] = useState<Version>();
  const { result, problem } = useAnswer('history.list', { root, path: folder, wipes, most }, revision);
  const agent = project.kind === 'fleet' && folder ? ownerOf(project, folder)?.name : undefined;

  if (problem)
    return (
      <Empty icon={History} title="There is no history to show">
        <p>
          {problem.message} {problem.next}
        </p>
      </Empty>
    );
  if (!result) return <Empty title="Reading the history…" busy />;
  if (result.versions.length === 0)
    return (
      <Empty icon={History} title={wipes ? 'No file was ever wiped' : 'There is no version yet'}>
        {wipes && <p>A wipe is a version that lost two fifths of a file or more. A rename is none.</p>}
      </Empty>
    );
  return (
    <div className="pane">
      <header className="bar">
        <h1>{wipes ? 'Wipes' : (agent ?? (folder || 'Everything'))}</h1>
        <span className="muted grow">
          {project.kind === 'folder' && 'from this folder’s repository, which is only read'}
        </span>
      </header>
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
            {result.versions.map((version, index) => (
              <tr key={version.id}>
                <td className="muted">
                  <When time={version.time} />
                </td>
                <td className="what">
                  <strong>{version.by}</strong>
                  <p className="muted clipped" title={version.subject}>
                    {version.subject}
                  </p>
                </td>
                <td>
                  {version.files.slice(0, MOST_FILES).map((touch) => (
                    <p key={touch.path} className="cluster">
                      <button
                        type="button"
                        className="link"
                        onClick={() => go({ path: touch.path, version: version.id })}
                      >
                        {touch.path.slice(folder.length).replace(/^agents\//, '')}
                      </button>
                      <Tally touch={touch} />
                    </p>
                  ))}
                  {version.files.length > MOST_FILES && (
                    <p className="muted">and {count(version.files.length - MOST_FILES, 'more file')}</p>
                  )}
                </td>
                <td className="number">
                  {agent && index > 0 && <Button onClick={() => setTarget(version)}>Roll back to this…</Button>}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
        {result.more && <Button onClick={() => setMost(most * 4)}>Show older ones</Button>}
      </div>
      {agent && target && (
        <RollBackDialog root={root} agent={agent} version={target} onClose={() => setTarget(undefined)} />
      )}
    </div>
  );
}
