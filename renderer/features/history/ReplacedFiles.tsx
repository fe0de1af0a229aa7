import { ArchiveRestore } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { CommandResult } from '../../../core/api/commands/table.ts';
import { CURRENT_VERSION } from '../../../shared/review/history/version.ts';
import { useCommand, useLatestCommand } from '../../api/hooks.ts';
import { LineDiffView } from '../../components/FileDiffView.tsx';
import type { LoadedProject } from '../../state/project.ts';
import { Button, RowButton } from '../../ui/Button.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { LongName } from '../../ui/LongName.tsx';
import { Loading, ProblemNote } from '../../ui/Note.tsx';
import { Timestamp } from '../../ui/time.tsx';
import { useRestore } from './use-restore.ts';

const PAGE_SIZE = 100;

type Copy = CommandResult<'history.replaced'>['replaced'][number];

function CopyDetail({ project: { root, revision }, copy }: { project: LoadedProject; copy: Copy }): ReactNode {
  const { id, path } = copy;
  const { result, problem } = useCommand('history.compare', { root, path, from: CURRENT_VERSION, to: id }, revision);
  const { busy, problem: failure, restore } = useRestore(root, path);
  return (
    <div className="stack version-detail">
      <div className="cluster">
        <h2 className="grow wrapped">What restoring changes in {path}</h2>
        <Button look="primary" busy={busy} disabled={!result} onClick={() => result && restore(id, result.seen)}>
          Restore this text
        </Button>
      </div>
      {[failure, problem].map((each) => each && <ProblemNote key={each.message} problem={each} />)}
      {result && <LineDiffView lines={result.lines} />}
    </div>
  );
}

/** Copies of replaced or deleted text that is in no git history. `path` is one file, or empty for all files. */
export function ReplacedFiles({ project, path }: { project: LoadedProject; path: string }): ReactNode {
  const { root, revision } = project;
  const [limit, setLimit] = useState(PAGE_SIZE);
  const [selected, setSelected] = useState<string>();
  const { result, problem } = useLatestCommand('history.replaced', { root, path, limit }, revision);
  const current = result?.replaced.find(({ id }) => id === selected) ?? result?.replaced[0];
  // Select the first copy explicitly, so that a new copy cannot replace it on screen.
  if (current && current.id !== selected) setSelected(current.id);

  if (!result) return <Loading title="Reading the history…" problem={problem} />;
  if (!current)
    return (
      <EmptyState icon={ArchiveRestore} title="No replaced or deleted files">
        <p>When you save, rename or delete a file here, its old text is kept, and you can restore it.</p>
      </EmptyState>
    );
  return (
    <div className="versions">
      <nav aria-label="Replaced texts">
        {result.replaced.map((copy) => (
          <RowButton key={copy.id} isCurrent={copy === current} onClick={() => setSelected(copy.id)}>
            <span className="cluster">
              <strong className="grow">
                <LongName name={copy.path} />
              </strong>
              {copy.missing && <span className="muted">not on disk</span>}
            </span>
            <span className="muted clipped">
              As it was until <Timestamp time={copy.time} />
            </span>
          </RowButton>
        ))}
        {result.more && (
          <RowButton className="link" onClick={() => setLimit(limit * 4)}>
            Show older ones
          </RowButton>
        )}
      </nav>
      <CopyDetail key={current.id} project={project} copy={current} />
    </div>
  );
}
