import { useState, type ReactNode } from 'react';
import { CURRENT_VERSION, type HistoryVersion } from '../../../shared/review/history/version.ts';
import { useCommand } from '../../api/hooks.ts';
import { LineDiffView } from '../../components/FileDiffView.tsx';
import type { LoadedProject } from '../../state/project.ts';
import { Button } from '../../ui/Button.tsx';
import { Note, ProblemNote } from '../../ui/Note.tsx';
import { Select } from '../../ui/Select.tsx';
import { useRestore } from './use-restore.ts';

const BEFORE = 'before';

interface Props {
  readonly project: LoadedProject;
  readonly path: string;
  readonly version: HistoryVersion;
  readonly versions: readonly HistoryVersion[];
  readonly onMachine: boolean;
}

export function VersionDetail({ project: { root, revision }, path, version, versions, onMachine }: Props): ReactNode {
  const [other, setOther] = useState(BEFORE);
  const { busy, problem: failure, restore } = useRestore(root, path, () => setOther(CURRENT_VERSION));
  const [file] = version.files;
  const isOlder = other === BEFORE || versions.findIndex(({ id }) => id === other) > versions.indexOf(version);
  const sides = isOlder
    ? { from: other === BEFORE ? (file?.previous ?? null) : other, to: version.id }
    : { from: version.id, to: other };
  const { result, problem } = useCommand('history.compare', { root, path, ...sides }, revision);

  // The file's state when this version was opened. A later change counts as seen only if the comparison shows it.
  const [seen, setSeen] = useState<string>();
  if (result && result.seen !== seen && (seen === undefined || other === CURRENT_VERSION)) setSeen(result.seen);
  const versionBeforeLoss = (file?.wipe ?? file?.kind === 'delete') ? file?.previous : undefined;

  return (
    <div className="stack version-detail">
      <div className="cluster">
        <Select
          label="Compare with"
          value={other}
          options={[
            [BEFORE, 'What it changed'],
            [CURRENT_VERSION, 'Compared with the current file'],
            ...versions
              .filter((each) => each !== version)
              .map(({ id, time }) => [id, `Compared with ${new Date(time).toLocaleString()}`] as const),
          ]}
          onChange={setOther}
        />
        <span className="grow" />
        {versionBeforeLoss && (
          <Button look="primary" busy={busy} disabled={!seen} onClick={() => seen && restore(versionBeforeLoss, seen)}>
            Restore the text before it
          </Button>
        )}
        {file?.kind !== 'delete' && (
          <Button busy={busy} disabled={!seen} onClick={() => seen && restore(version.id, seen)}>
            Restore this version
          </Button>
        )}
      </div>
      {onMachine && !file?.isNote && (
        <Note tone="grey">
          This version may contain text that you have not accepted. Restoring it approves all of it.
        </Note>
      )}
      {[failure, problem].map((each) => each && <ProblemNote key={each.message} problem={each} />)}
      {result && <LineDiffView lines={result.lines} />}
    </div>
  );
}
